// The calls that most tests never make. A document gets this script with the first of them, and it shares all that it
// imports with `main.ts` (scripts/split-injected.ts).
import type { PageApi, StartMethod } from "../model/page-api.ts";
import { dropFiles, dropSigns, watchDrop } from "./input/drops.ts";
import { describe, lookalikes } from "./targets/describe.ts";
import { durableTarget } from "./targets/durable.ts";
import { identify, list } from "./reading/listing.ts";
import { dialogInFront, news } from "./reading/news.ts";
import { onElement } from "./dom/nodes.ts";
import { outline } from "./reading/outline.ts";
import { fieldValues, metrics, pose, unpose } from "./pictures/pose.ts";
import { dropDownOptions, pointedAt } from "./targets/pointing.ts";
import { boxes, holds } from "./targets/relations.ts";
import { sightedLike } from "./targets/sighting.ts";
import { html } from "./reading/reading.ts";
import { recordDocument } from "./trace/record.ts";
import { aimAtFrame, frameInertness, frameRect } from "./input/frames.ts";
import { isAtScrollEnd, scrollerHeight, scrollIntoView } from "./input/scrolling.ts";
import { fileInput, popupOf, selection, selectOptions, setPicker } from "./input/choices.ts";
import { choiceSigns, dragSigns } from "./input/effects.ts";
import { offerCalls } from "./entry.ts";

const calls: Omit<PageApi, StartMethod> = {
  sightedLike,
  holds,
  boxes,
  pointedAt,
  dropDownOptions,
  lookalikes,
  describe: onElement(describe),
  identify: onElement(identify),
  list,
  outline: (node, masked) =>
    node === null ? outline(document.body ?? document.documentElement, masked) : onElement(outline)(node, masked),
  html,
  recordDocument,
  news,
  dialogInFront,
  durableTarget: onElement(durableTarget),
  isAtScrollEnd,
  scrollerHeight: onElement(scrollerHeight),
  aimAtFrame,
  scrollIntoView,
  frameRect,
  frameInertness,
  setPicker,
  selectOptions,
  selection,
  choiceSigns,
  dragSigns,
  popupOf,
  fileInput,
  watchDrop,
  dropSigns,
  dropFiles,
  metrics,
  fieldValues,
  pose,
  unpose,
};

offerCalls(calls);
