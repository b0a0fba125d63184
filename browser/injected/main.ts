// Runs in an isolated world at the start of every document: the page can neither see it nor patch what it uses.
import { appeared } from "./work/appeared.ts";
import { listenForScripts } from "./work/scripts.ts";
import { pendingWork } from "./work/work.ts";
import { ENTRY_NAME, isNotReady, type PageApi } from "../model/page-api.ts";
import {
  aim,
  aimAtFrame,
  frameInertness,
  frameRect,
  isAtScrollEnd,
  scrollerHeight,
  scrollIntoView,
} from "./input/aim.ts";
import { isCopying } from "./clipboard/copying.ts";
import { answerRead, hasPasted, offerPaste } from "./clipboard/pasting.ts";
import { dropFiles, dropSigns, watchDrop } from "./input/drops.ts";
import { concealFocused, concealSecrets, endConcealing } from "./pictures/conceal.ts";
import { describe, lookalikes } from "./targets/describe.ts";
import { durableTarget } from "./targets/durable.ts";
import { answered, choiceSigns, dragSigns } from "./input/effects.ts";
import {
  beginTyping,
  editorDrawing,
  fileInput,
  focus,
  focused,
  laterValue,
  paste,
  popupOf,
  selection,
  selectOptions,
  setPicker,
} from "./input/fields.ts";
import { endGuard, guard, insertText, listenForInput } from "./input/guard.ts";
import { followSecret, reportHeldSecrets } from "./input/held-secrets.ts";
import { identify, list } from "./reading/listing.ts";
import { noteListeners } from "./reading/operable.ts";
import { finishAnimationsAtOnce, hurry } from "./dom/hurry.ts";
import { newLook } from "./dom/look.ts";
import { scrollEnded, watchForMotion } from "./dom/motion.ts";
import { dialogInFront, news } from "./reading/news.ts";
import { attachedElement, DETACHED, frameOwner, idOf, knownElement, linkFrame, onElement } from "./dom/nodes.ts";
import { outline } from "./reading/outline.ts";
import { fieldValues, hideResizes, listenForResizes, metrics, pose, unpose } from "./pictures/pose.ts";
import { dropDownOptions, pointedAt } from "./targets/pointing.ts";
import { runQuery } from "./targets/query.ts";
import { boxes, holds } from "./targets/relations.ts";
import { sighted, sightedLike } from "./targets/sighting.ts";
import { useTestIdAttribute } from "./targets/test-id.ts";
import { attribute, html, lastState, readers } from "./reading/reading.ts";
import { recordDocument } from "./trace/record.ts";
import { changed, drawn, isAnimating, loaded, nextFrame } from "./dom/waits.ts";

const api: PageApi = {
  query(query, scopes, { sights, call } = {}) {
    hurry();
    const items = runQuery(query, scopes);
    const [match, other] = Array.isArray(items) ? items.filter((item) => "node" in item) : [];
    const element = match && !other && knownElement(match.node);
    if (!element) return items;
    if (sights) match.sighting = sighted(element).sighting;
    if (!call) return items;
    const [method, ...rest] = call;
    return whenThere(Reflect.apply(api[method], undefined, [match.node, ...rest]), (answer) => {
      match.answer = answer;
      return items;
    });
  },
  sighted: onElement(sighted),
  sightedLike,
  holds,
  boxes,
  pointedAt,
  dropDownOptions,
  lookalikes,
  describe: onElement(describe),
  identify: onElement(identify),
  ...readers,
  attribute,
  lastState,
  list,
  outline: (node, masked) =>
    node === null ? outline(document.body ?? document.documentElement, masked) : onElement(outline)(node, masked),
  document: () => ({ url: location.href, title: document.title }),
  html,
  recordDocument,
  news,
  dialogInFront,
  durableTarget: onElement(durableTarget),
  frameElement(frame) {
    const owner = frameOwner(frame);
    return owner ? { node: idOf(owner) } : DETACHED;
  },
  loaded,
  changed,
  pendingWork,
  appeared: onElement(appeared),
  isAnimating,
  nextFrame,
  drawn,
  scrollEnded,
  isAtScrollEnd,
  scrollerHeight: onElement(scrollerHeight),
  async aim(node, request) {
    const result = await aim(node, request);
    if (isNotReady(result)) return result;
    if (request.guard) guard(request.guard, result.face);
    // The focus can open a dialog and so end the step, and by then Node must know that its text is a secret.
    if (request.typing && !result.secret && (result.kind === "text" || result.kind === "rich"))
      result.typing = await beginTyping(result.node, request.typing.append);
    return result;
  },
  aimAtFrame,
  scrollIntoView,
  frameRect,
  frameInertness,
  guard,
  endGuard,
  focus,
  beginTyping,
  editorDrawing,
  laterValue,
  insertText,
  paste,
  followSecret,
  focused,
  setPicker,
  selectOptions,
  selection,
  answered,
  choiceSigns,
  dragSigns,
  popupOf,
  fileInput,
  watchDrop,
  dropSigns,
  dropFiles,
  isCopying,
  offerPaste,
  hasPasted,
  answerRead,
  metrics,
  fieldValues,
  pose,
  unpose,
  hideResizes,
  concealSecrets,
  concealFocused,
  endConcealing,
};

/** A result that is there already is not made to wait for a promise. */
function whenThere<T>(result: unknown, use: (value: unknown) => T): T | Promise<T> {
  return result instanceof Promise ? result.then(use) : use(result);
}

/** One JSON text crosses the protocol much faster than a tree of values. */
function toJson(result: unknown): string {
  newLook();
  reportHeldSecrets();
  return JSON.stringify(result ?? null);
}

function call(method: keyof PageApi, json: string): string | Promise<string> {
  newLook();
  return whenThere(Reflect.apply(api[method], undefined, JSON.parse(json) as unknown[]), toJson);
}

if (!Object.hasOwn(globalThis, ENTRY_NAME)) {
  // These are called directly: two pass elements by reference, and two run as the script starts.
  Reflect.set(
    globalThis,
    ENTRY_NAME,
    Object.assign(call, { linkFrame, element: attachedElement, useTestIdAttribute, finishAnimationsAtOnce }),
  );

  listenForInput();
  listenForResizes();
  listenForScripts();
  watchForMotion();
  noteListeners();
}
