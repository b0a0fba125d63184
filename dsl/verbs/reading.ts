// Steps that wait for the page or read from it.
import { collapseSpace, SnaprefError, textOf } from "../../base/index.ts";
import {
  type ConsoleEntry,
  type DurableTarget,
  durableTarget,
  evaluate,
  isNotReady,
  LONGEST_SHOWN_URL,
  reload,
  shortenedTexts,
  summarize,
  takeSnapshot,
  waitUntilHidden,
  waitUntilVisible,
  withAnswer,
  withElement,
} from "../../browser/index.ts";
import { hasLoadedNothing } from "../checks/absence-on-page.ts";
import { defineVerb } from "../step/verb.ts";
import { writeTarget } from "../targets/write.ts";
import type { Cut } from "../variables/cuts.ts";
import { LONG_TIMEOUT_MS, TARGET } from "./common-fields.ts";
import { open, URL_FIELD } from "./navigation.ts";

const WAITING = { grant: "read", timeoutMs: LONG_TIMEOUT_MS } as const;

export const wait = defineVerb({
  name: "wait",
  summary: "Wait until any match of a target is visible, or none is.",
  hasValue: false,
  absence: ({ state }) => state === "hidden",
  fields: {
    target: TARGET,
    state: { type: "string", enum: ["visible", "hidden"], description: "What to wait for; visible by default." },
  },
  required: ["target"],
  ...WAITING,
  examples: ['- wait: text "Loading"\n  state: hidden'],
  async run({ target, state }, context) {
    await (state === "hidden" ? waitUntilHidden : waitUntilVisible)(
      await context.page(),
      target,
      context.deadline,
      "timeout",
    );
  },
});

export const waitText = defineVerb({
  name: "wait_text",
  summary: "Wait until a text is a part of what the page shows.",
  hasValue: false,
  fields: { text: { type: "string", description: "The text, or a part of it." } },
  required: ["text"],
  warning: ({ text }) =>
    collapseSpace(textOf(text)) === "" ? "the text of wait_text is empty, so every page shows it" : undefined,
  ...WAITING,
  examples: ["- wait_text: Ready"],
  async run({ text }, context) {
    await waitUntilVisible(await context.page(), { text, textIsPart: true }, context.deadline, "timeout");
  },
});

export const waitXpath = defineVerb({
  name: "wait_xpath",
  summary: "Wait until a match of an XPath is visible.",
  hasValue: false,
  fields: { selector: { type: "string", kind: "xpath", description: "An XPath." } },
  required: ["selector"],
  ...WAITING,
  examples: ["- wait_xpath: //h1"],
  async run({ selector }, context) {
    await waitUntilVisible(await context.page(), { xpath: selector }, context.deadline, "timeout");
  },
});

export const text = defineVerb({
  name: "text",
  summary: "Read an element's rendered text.",
  notes:
    "The value keeps the lines and indentation of a `<pre>`, and of other text whose white space the page preserves.",
  fields: { target: TARGET },
  required: ["target"],
  grant: "read",
  matchAs: "page-text",
  valueName: "text",
  examples: ["- text: h1\n  capture: title\n- assert_that: ${title}\n  equals: Verbs"],
  async run({ target }, context) {
    const need = { waitingTo: "to be visible" };
    return withAnswer(await context.page(), target, context.deadline, need, ["text"], ({ read }) => read);
  },
});

export const find = defineVerb({
  name: "find",
  summary: "Get the ref of a target's one element.",
  notes: "It ends no other refs.",
  fields: { target: TARGET },
  required: ["target"],
  grant: "read",
  valueName: "ref",
  examples: ['- find: button "Save"\n  capture: save\n- click: ${save}\n- wait_text: Saved'],
  async run({ target }, context) {
    const page = await context.page();
    return withElement(page, target, context.deadline, { waitingTo: "to be visible" }, async (element) => {
      const found = await page.context.refs.found(element);
      if (isNotReady(found)) return found;
      context.note({ element: { ...summarize(element, found), ref: found.ref } });
      return found.ref;
    });
  },
});

export const targetFor = defineVerb({
  name: "target_for",
  summary: "Get a target for a ref's element that a playbook can keep.",
  notes:
    "The value is the target that an export would write, in the text form or the map form. The step warns if only its position tells the element from others.",
  fields: { target: { ...TARGET, description: "A ref, or any other target." } },
  required: ["target"],
  grant: "read",
  matchAs: "json",
  valueName: "target",
  examples: ["- target_for: '#save'\n  capture: save\n  contains: Save\n- click: ${save}\n- wait_text: Saved"],
  async run({ target }, context) {
    const [page, { deadline }] = [await context.page(), context];
    // A ref must still be what its snapshot showed, as for an action.
    const need = { waitingTo: "to be visible", acting: true };
    const { query, positional } = await withElement<DurableTarget>(page, target, deadline, need, async (element) => {
      return (await durableTarget(element, deadline)) ?? { notReady: "has no target that finds it alone" };
    });
    if (positional) context.warn("only its position tells this element from others: give it a name or a test id");
    return writeTarget(query);
  },
});

function snapshotCuts(taken: Awaited<ReturnType<typeof takeSnapshot>>, textOnly: boolean): Cut[] {
  const { truncated, returned, matched } = taken.snapshot;
  const hint = "use assert_hidden or assert_text, which see the whole page";
  const paths = shortenedTexts(taken.snapshot);
  const cuts = paths.map((at) => ({ at, why: `the snapshot's ${at} is over its length limit`, hint }));
  if (truncated) {
    const why = `the snapshot stops at its limit, with ${returned} of ${matched} elements`;
    cuts.unshift({ at: "elements", why, hint: `raise max, or ${hint}` });
  }
  if (taken.isTextCut && (textOnly || taken.snapshot.texts))
    cuts.push({ at: "texts", why: "the snapshot's headings and messages are over their limit", hint });
  else if (truncated && taken.snapshot.texts)
    cuts.push({ at: "texts", why: "the snapshot's text ends at its last element", hint: `raise max, or ${hint}` });
  return textOnly ? cuts.map((cut) => ({ ...cut, at: "" })) : cuts;
}

export const snapshot = defineVerb({
  name: "snapshot",
  summary: "List what can be operated, each with a ref.",
  notes: "See [Snapshots and refs](../guide/targets.md#snapshots-and-refs).",
  fields: {
    max: { type: "integer", minimum: 0, description: "The limit; 200 by default." },
    roles: { type: "array", items: { type: "string" }, description: "Only these roles." },
    filter: { type: "string", description: "Part of a name, value or id." },
    within: { kind: "target", description: "Only inside this." },
    include_hidden: { type: "boolean", description: "Hidden ones too." },
    include_rect: { type: "boolean", description: "Add boxes." },
    wait_for_selector: { kind: "target", description: "Wait for this first." },
    settle: { kind: "duration", description: "Wait for two equal readings this far apart." },
    format: { type: "string", enum: ["json", "text"], description: "`text` gives one line per element." },
    include_text: { type: "boolean", description: "Add text and cells." },
  },
  short: "fields",
  grant: "read",
  jsonInStarlark: true,
  valueName: "text",
  examples: [
    "- snapshot: { roles: [button], filter: Save }\n  pick: elements.0.ref\n  capture: save\n- click: ${save}\n- wait_text: Saved",
  ],
  async run(
    {
      include_hidden: includeHidden,
      include_rect: includeRect,
      include_text: includeText,
      wait_for_selector: waitFor,
      settle: settleMs,
      format,
      ...view
    },
    context,
  ) {
    const textOnly = format === "text";
    const taken = await takeSnapshot(
      await context.page(),
      { ...view, includeHidden, includeRect, includeText, waitFor, settleMs, textOnly },
      context.deadline,
    );
    for (const cut of snapshotCuts(taken, textOnly)) context.noteCut(cut);
    return taken.text ?? taken.snapshot;
  },
});

const LONGEST_MESSAGE = 2000;
const LEVELS = ["debug", "log", "info", "warning", "error"] as const;
const severity = (level: string): number =>
  LEVELS.indexOf(level === "warn" ? "warning" : level === "info" ? "log" : (level as ConsoleEntry["level"]));
const isOfKind = (entry: ConsoleEntry, kind: string): boolean =>
  kind === "js" ? entry.kind !== "log" : kind === "all" || entry.kind === kind;

export const consoleEntries = defineVerb({
  name: "console",
  summary: "Read console messages and uncaught errors.",
  waitsForWork: true,
  notes:
    "The value is a list of `{kind, level, text, url, line}`: all so far, or with `navigate`, `reload` or `eval`, those that it brings about.",
  fields: {
    navigate: { ...URL_FIELD, description: "Open this URL first." },
    reload: { type: "boolean", description: "Reload first." },
    eval: { type: "string", kind: "code", description: "Run this JavaScript first." },
    window: { kind: "duration", description: "Listen for this long." },
    level: { type: "string", enum: [...LEVELS, "warn", "all"], description: "Only this level and graver ones." },
    kind: {
      type: "string",
      enum: ["console", "exception", "log", "js", "all"],
      description: "Console calls, uncaught errors, or the browser's own messages; js is the first two.",
    },
    fail_on_error: { type: "boolean", description: "Fail if any entry is an error." },
  },
  short: "fields",
  grant: (fields) => (fields.navigate !== undefined || fields.reload || fields.eval !== undefined ? "drive" : "read"),
  jsonInStarlark: true,
  valueName: "entries",
  effect: "navigation",
  examples: ["- console: { reload: true, level: warning }\n  contains: prices are examples"],
  async run(
    { navigate, reload: reloads, eval: js, window, level = "all", kind = "all", fail_on_error: failOnError },
    context,
  ) {
    const [page, { deadline }] = [await context.page(), context];
    const log = page.context.console;
    const from = navigate !== undefined || reloads || js !== undefined ? log.total : 0;
    if (navigate !== undefined) await open(context, page, navigate);
    if (reloads) await reload(page, deadline);
    if (js !== undefined) await evaluate(page, js, undefined, deadline);
    deadline.waitingFor("the console's window to pass");
    if (window) await deadline.sleep(window);
    await page.context.settle(deadline);
    const entries = log
      .since(from)
      .filter((entry) => (level === "all" || severity(entry.level) >= severity(level)) && isOfKind(entry, kind))
      .map((entry) => ({
        ...entry,
        text: page.context.show(entry.text, LONGEST_MESSAGE),
        url: page.context.showUrl(entry.url),
      }));
    const hint = "narrow the entries with level or kind, or with reload or eval";
    if (log.lostSince(from, level === "error" || kind === "exception"))
      context.noteCut({ at: "", why: "the console went over its limit and dropped older entries", hint });
    for (const [index, entry] of entries.entries()) {
      const why = `entry ${index} is over its length limit`;
      if (entry.text.length > LONGEST_MESSAGE) context.noteCut({ at: `${index}.text`, why, hint });
      if (entry.url.length > LONGEST_SHOWN_URL) context.noteCut({ at: `${index}.url`, why, hint });
    }
    const errors = entries.filter((entry) => entry.level === "error");
    if (failOnError && errors.length > 0)
      throw new SnaprefError(
        "product",
        `the console has ${errors.length === 1 ? "an error" : `${errors.length} errors, first`}: ${errors[0]?.text}`,
      );
    // The console is that of all tabs.
    const isUnused = log.total === 0 && page.context.pages.length === 1 && page.context.requests.entries.length === 0;
    if (failOnError && js === undefined && isUnused && (await hasLoadedNothing(context)))
      context.warn(
        'this tab has loaded nothing, so fail_on_error has nothing to check: put a step such as "navigate: /" before it',
      );
    return entries;
  },
});
