import type { Verb } from "../step/verb.ts";
import { assertAccessible } from "./accessibility.ts";
import * as assertions from "./assertions.ts";
import { clock, emulate, initScript, viewport } from "./environment.ts";
import { assertClipboard, paste } from "./clipboard.ts";
import { assertCss, assertState, assertTexts } from "./element-checks.ts";
import { evalJs } from "./evaluate.ts";
import { download, downloadRelease, drop, upload } from "./files.ts";
import { assertThat, include, retry, set } from "./flow.ts";
import { check, fill, focus, select, type, uncheck } from "./forms.ts";
import { keyDown, keyUp, press } from "./keys.ts";
import { assertScreenshot, assertSnapshot } from "./looks.ts";
import { back, fetchPage, forward, navigate, reload } from "./navigation.ts";
import { assertRequest } from "./network/assert-request.ts";
import { clearCookies, cookies, setCookie } from "./network/cookies.ts";
import { mock, offline, unmock } from "./network/mock.ts";
import { request } from "./network/request.ts";
import { requests } from "./network/requests.ts";
import { screenshot } from "./pictures.ts";
import { click, clickText, clickXpath, drag, hover, mouse, scroll, tap } from "./pointer.ts";
import { consoleEntries, find, snapshot, targetFor, text, wait, waitText, waitXpath } from "./reading.ts";
import { closePage, dialog, newPage, selectPage } from "./tabs.ts";
import { totp } from "./totp.ts";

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
  mouse,
  focus,
  fill,
  type,
  paste,
  press,
  keyDown,
  keyUp,
  check,
  uncheck,
  select,
  upload,
  drop,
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
  targetFor,
  snapshot,
  evalJs,
  consoleEntries,
  screenshot,
  assertions.assertVisible,
  assertions.assertHidden,
  assertions.assertText,
  assertTexts,
  assertions.assertValue,
  assertions.assertCount,
  assertions.assertAttribute,
  assertCss,
  assertState,
  assertions.assertUrl,
  assertions.assertTitle,
  assertClipboard,
  assertThat,
  assertRequest,
  assertScreenshot,
  assertSnapshot,
  assertAccessible,
  request,
  requests,
  mock,
  unmock,
  offline,
  cookies,
  setCookie,
  clearCookies,
  viewport,
  emulate,
  clock,
  initScript,
  totp,
  set,
  include,
  retry,
] as const satisfies readonly Verb[];
