// Tabs and dialogs.
import { poll, quote, SnaprefError, Unmet } from "../../base/index.ts";
import { type BrowserContext, deliver, type Page, unlessDialog } from "../../browser/index.ts";
import { defineVerb } from "../step/verb.ts";
import { LONG_TIMEOUT_MS } from "./common-fields.ts";
import { open, URL_FIELD } from "./navigation.ts";

/** A tab's title changes with no event for us. */
const TITLE_POLL_MS = 50;

function findPage(pages: Page[], titles: Map<Page, string>, wanted: string): Page | undefined {
  if (/^\d{1,3}$/.test(wanted)) return pages[Number(wanted)];
  return pages.findLast((page) => page.url.includes(wanted) || titles.get(page)?.includes(wanted));
}

function noSuchTab(browser: BrowserContext, titles: Map<Page, string>, wanted: string): SnaprefError {
  const candidates = browser.pages.map(
    (open, index) => `${index}: ${quote(browser.show(titles.get(open) ?? ""))} ${browser.showUrl(open.url)}`,
  );
  return new SnaprefError("timeout", `no tab matches ${quote(wanted)}; these are open`, { candidates });
}

export const selectPage = defineVerb({
  name: "select_page",
  summary: "Switch to another tab or popup, waiting for it to open.",
  notes:
    "Of several matches the newest wins. When the current tab closes, its opener becomes the current one. The value is the tab's URL.",
  fields: { page: { type: "string", description: "An index from 0, or a part of the tab's URL or title." } },
  required: ["page"],
  valueName: "url",
  effect: "navigation",
  examples: ['- click: link "Help"\n- select_page: about.html\n- assert_title: About'],
  async run({ page: wanted }, context) {
    const [browser, { deadline }] = [await context.browser(), context];
    if (browser.pages.length === 0) await context.page();
    const tab = `the tab ${quote(wanted)}`;
    const page = await poll(deadline, tab, { pausesMs: [TITLE_POLL_MS], changes: browser.changes }, async () => {
      const titles = await browser.titles();
      return findPage(browser.pages, titles, wanted) ?? new Unmet(() => noSuchTab(browser, titles, wanted));
    });
    deadline.waitingFor(`${tab} to load`);
    browser.select(page);
    await browser.dialogs
      .unblocked(() => page.prepared)
      .then(() => page.parsed(page.main, deadline))
      .catch(unlessDialog);
    return page.url;
  },
});

export const newPage = defineVerb({
  name: "new_page",
  summary: "Open a new tab and switch to it.",
  fields: { url: URL_FIELD },
  timeoutMs: LONG_TIMEOUT_MS,
  valueName: "url",
  effect: "navigation",
  examples: ["- new_page: /about.html\n- assert_title: About"],
  async run({ url }, context) {
    const page = await (await context.browser()).newPage(context.deadline);
    return url === undefined ? page.url : (await open(context, page, url)).url;
  },
});

export const closePage = defineVerb({
  name: "close_page",
  summary: "Close the current tab and return to its opener, or to the newest tab left.",
  hasValue: false,
  fields: {},
  effect: "navigation",
  examples: ["- new_page: /about.html\n- close_page\n- assert_title: Verbs"],
  run: async (_, context) => (await context.page()).close(context.deadline),
});

export const dialog = defineVerb({
  name: "dialog",
  summary: "Answer an alert, confirm, prompt or beforeunload dialog, waiting for it to open.",
  waitsForWork: false,
  notes:
    "The value is the dialog's message. The step that opens a dialog returns at once; while it is open, any other step on the page fails.",
  fields: {
    action: { type: "string", enum: ["accept", "dismiss"], description: "How to answer." },
    text: { type: "string", kind: "typed", description: "What to enter in a prompt." },
  },
  required: ["action"],
  matchAs: "page-text",
  valueName: "message",
  skipsQueue: true,
  examples: ['- click: button "Delete"\n- dialog: accept\n  equals: Delete the note?\n- wait_text: Deleted'],
  async run({ action, text }, context) {
    const [browser, { deadline }] = [await context.browser(), context];
    const hint =
      "this step answers only alert(), confirm(), prompt() and beforeunload; for a dialog that is a part of the page, click its button";
    deadline.waitingFor("a dialog", () => new SnaprefError("timeout", "no dialog opened", { hint }));
    const open = await browser.changes.until(deadline, () => {
      if (browser.broken) throw browser.broken;
      return browser.dialogs.current;
    });
    await browser.dialogs.answer(open, action === "accept", text);
    // The script that was waiting goes on, and may navigate or open the next dialog.
    await deliver(open.page, deadline, () => Promise.resolve()).catch(unlessDialog);
    return open.message;
  },
});
