import { adoptVerb, VerbRegistry } from "../dsl/step/registry.ts";
import type { Verb } from "../dsl/step/verb.ts";
import { assertAccessible } from "../dsl/verbs/accessibility.ts";
import * as assertions from "../dsl/verbs/assertions.ts";
import { clock, viewport } from "../dsl/verbs/environment.ts";
import { download, downloadRelease, upload } from "../dsl/verbs/files.ts";
import { assertThat, include, set } from "../dsl/verbs/flow.ts";
import { check, fill, focus, press, select, type, uncheck } from "../dsl/verbs/forms.ts";
import { assertScreenshot, assertSnapshot } from "../dsl/verbs/looks.ts";
import { back, fetchPage, forward, navigate, reload } from "../dsl/verbs/navigation.ts";
import { assertRequest, mock, offline, request } from "../dsl/verbs/network.ts";
import { screenshot } from "../dsl/verbs/pictures.ts";
import { click, clickText, clickXpath, drag, hover, scroll, tap } from "../dsl/verbs/pointer.ts";
import { consoleEntries, evalJs, find, snapshot, text, wait, waitText, waitXpath } from "../dsl/verbs/reading.ts";
import { closePage, dialog, newPage, selectPage } from "../dsl/verbs/tabs.ts";
import { record, shot } from "../packs/verbs.ts";
import { jobPosting, skill } from "../skills/verbs.ts";

/** In the order of the reference. */
export const BUILT_IN_VERBS = [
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
  shot,
  record,
  skill,
  jobPosting,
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
] as const satisfies readonly Verb[];

/** The built-in verbs and the user's own. Throws a `usage` error for a faulty definition. */
export function createRegistry(userVerbs: readonly Verb[] = []): VerbRegistry {
  return new VerbRegistry([...BUILT_IN_VERBS, ...userVerbs.map(adoptVerb)]);
}
