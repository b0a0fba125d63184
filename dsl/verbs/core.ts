import type { Verb } from "../step/verb.ts";
import { assertAccessible } from "./accessibility.ts";
import * as assertions from "./assertions.ts";
import { clock, viewport } from "./environment.ts";
import { download, downloadRelease, upload } from "./files.ts";
import { assertThat, include, retry, set } from "./flow.ts";
import { check, fill, focus, press, select, type, uncheck } from "./forms.ts";
import { assertScreenshot, assertSnapshot } from "./looks.ts";
import { back, fetchPage, forward, navigate, reload } from "./navigation.ts";
import { assertRequest, mock, offline, request } from "./network.ts";
import { screenshot } from "./pictures.ts";
import { click, clickText, clickXpath, drag, hover, scroll, tap } from "./pointer.ts";
import { consoleEntries, evalJs, find, snapshot, text, wait, waitText, waitXpath } from "./reading.ts";
import { closePage, dialog, newPage, selectPage } from "./tabs.ts";

/** In the order of the reference. */
export const CORE_VERBS = [
  navigate,
  back,
  forward,
  reload,
  fetchPage,
  click,
  clickText,
  clickXpath,
  hover,
  tap,
  scroll,
  drag,
  focus,
  fill,
  type,
  press,
  check,
  uncheck,
  select,
  upload,
  download,
  downloadRelease,
  dialog,
  selectPage,
  newPage,
  closePage,
  wait,
  waitText,
  waitXpath,
  text,
  find,
  snapshot,
  evalJs,
  consoleEntries,
  screenshot,
  assertions.assertVisible,
  assertions.assertHidden,
  assertions.assertText,
  assertions.assertValue,
  assertions.assertCount,
  assertions.assertAttribute,
  assertions.assertState,
  assertions.assertUrl,
  assertions.assertTitle,
  assertThat,
  assertRequest,
  assertScreenshot,
  assertSnapshot,
  assertAccessible,
  request,
  mock,
  offline,
  viewport,
  clock,
  set,
  include,
  retry,
] as const satisfies readonly Verb[];
