import { SnaprefError, Unmet } from "../../base/index.ts";
import { isNotReady, type Page, retry, tab } from "../../browser/index.ts";
import type { StepContext } from "../step/context.ts";
import { defineVerb } from "../step/verb.ts";
import { LONG_TIMEOUT_MS, STATUS } from "./common-fields.ts";
import { statusError } from "./expecting.ts";

export const URL_FIELD = { type: "string", kind: "url", description: "Whole, or relative to the base URL." } as const;

/** The current tab; a crashed one is replaced, so that a long-lived session can go on. */
async function usablePage(context: StepContext): Promise<Page> {
  const page = await context.page();
  if (!page.ended || page.context.broken) return page;
  await page.close(context.deadline);
  return page.context.newPage(context.deadline);
}

/** Navigates; an answer that is a file is saved. */
export async function open(
  context: StepContext,
  page: Page,
  url: string,
  { waitUntil, status }: { waitUntil?: tab.WaitUntil; status?: number[] } = {},
): Promise<tab.Arrival> {
  const { downloads } = page.context;
  const before = downloads.total;
  const arrival = await tab.navigate(page, url, context.deadline, waitUntil);
  if (arrival.download)
    context.note({ attachments: [{ role: "download", path: (await downloads.next(before, context.deadline)).path }] });
  if (!status && (arrival.status === 204 || arrival.status === 205)) {
    const [asked, current] = [url, arrival.url].map((address) => page.context.showUrl(address));
    context.warn(
      `${asked} answered with status ${arrival.status}, so the tab stays at ${current}: if that is intended, add status: ${arrival.status} to a navigate step`,
    );
  }
  return arrival;
}

export const OPTIONAL_URL = { ...URL_FIELD, description: "Opened first. By default, the current page." } as const;

/** The tab for a verb with an `OPTIONAL_URL`. An error page is worked on too, with a warning. */
export async function pageAt(context: StepContext, url: string | undefined): Promise<Page> {
  const page = await usablePage(context);
  if (url === undefined) return page;
  const { downloads } = page.context;
  const before = downloads.total;
  // As a step of its own, so that an embedding host is asked about the navigation too.
  await context.step({ verb: "navigate", url });
  const [shown, status] = [page.context.showUrl(url), page.main.request?.status ?? 0];
  if (downloads.total > before) throw new SnaprefError("product", `${shown} is a file to download, not a page`);
  if (status >= 400) context.note({ warnings: [`${shown} answered with status ${status}`] });
  return page;
}

export const navigate = defineVerb({
  name: "navigate",
  summary: "Open a URL in the current tab.",
  notes:
    "The value is the final URL. A network error fails the step; an HTTP error does so only if `status` expects another. A URL that answers with a file is saved as by `download`.",
  fields: {
    url: URL_FIELD,
    reload: { type: "boolean", description: "Load the page anew even if the tab is already there." },
    bypass_cache: { type: "boolean", description: "Load everything from the server." },
    status: STATUS,
    wait_until: {
      type: "string",
      enum: ["load", "domcontentloaded", "commit"],
      description: "How far the page must have loaded.",
    },
  },
  timeoutMs: LONG_TIMEOUT_MS,
  valueName: "url",
  validate: (fields) => ("url" in fields || fields.reload ? undefined : "navigate needs a url"),
  effect: "navigation",
  examples: ["- navigate: /about.html\n  status: 200\n- assert_title: About"],
  async run({ url, reload, bypass_cache: bypassCache, status, wait_until: waitUntil }, context) {
    const page = await usablePage(context);
    const document = page.main.documentId;
    if (bypassCache) page.bypassCache(true);
    try {
      let arrival = url === undefined ? undefined : await open(context, page, url, { waitUntil, status });
      if (!arrival || (reload && page.main.documentId === document && !arrival.download))
        arrival = await tab.reload(page, context.deadline, { bypassCache, waitUntil });
      const blocked = page.context.dialogs.current !== undefined && arrival.status === undefined;
      if (status && !blocked && !status.includes(arrival.status ?? 0))
        throw statusError(page.context.showUrl(arrival.url), arrival.status, status);
      return arrival.url;
    } finally {
      if (bypassCache) page.bypassCache(false);
    }
  },
});

const traversal = <Name extends string>(
  name: Name,
  direction: -1 | 1,
  example: string,
): ReturnType<typeof defineVerb<Name, {}, never, string>> =>
  defineVerb({
    name,
    summary: `Go ${name} one page in the tab's history.`,
    fields: {},
    valueName: "url",
    effect: "navigation",
    examples: [example],
    run: async (_, context) => (await tab.traverse(await context.page(), direction, context.deadline)).url,
  });

export const back = traversal("back", -1, '- click: link "About"\n- back\n- assert_title: Verbs');
export const forward = traversal("forward", 1, '- click: link "About"\n- back\n- forward\n- assert_title: About');

export const reload = defineVerb({
  name: "reload",
  summary: "Load the current page again.",
  fields: {},
  valueName: "url",
  effect: "reload",
  examples: ['- click: button "Save"\n- reload\n- assert_hidden: text "Saved"'],
  run: async (_, context) => (await tab.reload(await context.page(), context.deadline)).url,
});

export const fetchPage = defineVerb({
  name: "fetch",
  summary: "Open a URL in the current tab and return the page's HTML.",
  notes: "The HTML is the page after it has loaded, scripts and all. For an API, use `request`.",
  fields: { url: URL_FIELD },
  required: ["url"],
  timeoutMs: LONG_TIMEOUT_MS,
  valueName: "html",
  effect: "navigation",
  examples: ["- fetch: /about.html\n  contains: <h1>About</h1>"],
  async run({ url }, context) {
    const page = await usablePage(context);
    await open(context, page, url);
    return retry(page, context.deadline, "the page's HTML", async () => {
      const html = await page.main.call("html");
      return isNotReady(html) ? new Unmet(() => new SnaprefError("timeout", "the page kept navigating")) : html;
    });
  },
});
