// What an action changed, read without a snapshot, so that the caller's refs stay good.
import { type Deadline, quote, withoutIcons } from "../../base/index.ts";
import { type BrowserContext, isFailedRequest, isNotReady, type Page, type PageNews } from "../../browser/index.ts";

/** If the page stays busy for longer, its changes are left out, so that the reply is not held up. */
const PATIENCE_MS = 1000;
const MOST_OF_A_KIND = 5;

async function newsOf(page: Page | undefined, deadline: Deadline): Promise<PageNews | undefined> {
  if (!page || page.ended || page.main.pending || page.context.dialogs.current) return undefined;
  const news = await deadline.atMost(PATIENCE_MS, page.main.call("news")).catch(() => undefined);
  return isNotReady(news) ? undefined : news;
}

export function few(lines: string[]): string[] {
  const distinct = [...new Set(lines)];
  const left = distinct.length - MOST_OF_A_KIND;
  return left > 0 ? [...distinct.slice(0, MOST_OF_A_KIND), `… ${left} more`] : distinct;
}

/** A dialog element must not read like the browser's own dialog, which the `dialog` step answers. */
const noticeLine = (role: string, text: string): string =>
  role.endsWith("dialog") ? `the page shows a panel ${text}: take a snapshot for its controls` : `${role} ${text}`;

/** Call before the action; the function it returns gives one line for each change since. Page text is always quoted. */
export async function watchChanges(
  current: () => BrowserContext | undefined,
  deadline: Deadline,
): Promise<() => Promise<string[]>> {
  const start = current();
  const before = {
    page: start?.currentPage,
    url: start?.currentPage?.url ?? "about:blank",
    document: start?.currentPage?.main.documentId,
    pages: [...(start?.pages ?? [])],
    console: start?.console.total ?? 0,
    downloads: start?.downloads.total ?? 0,
    news: await newsOf(start?.currentPage, deadline),
  };
  return async () => {
    const context = current();
    if (!context) return [];
    const page = context.currentPage;
    const news = await newsOf(page, deadline);
    const show = (text: string): string => quote(context.show(withoutIcons(text).trim(), 300));
    const isNewDocument = page !== before.page || page?.main.documentId !== before.document;
    const known = new Set(isNewDocument ? [] : before.news?.notices.map(({ text }) => text));
    const dialog = context.dialogs.current;
    const failed = new Set(context.requests.entries.filter(isFailedRequest).map(({ url }) => url));
    // The browser logs each failed request, which has a line of its own.
    const errors = context.console
      .since(before.console)
      .filter(
        ({ level, kind, url, text }) =>
          level === "error" &&
          !(kind === "log" && failed.has(url?.replace(/#.*/s, "")) && text.startsWith("Failed to load")),
      );
    const opened = before.page ? context.pages.filter((other) => !before.pages.includes(other)) : [];
    const closed = before.pages.filter((other) => !context.pages.includes(other));
    return [
      page && page.url !== before.url && `url ${quote(context.showUrl(page.url))}`,
      news?.title && news.title !== before.news?.title && `title ${show(news.title)}`,
      isNewDocument && before.url !== "about:blank" && "this is a new page: take a snapshot for its refs",
      dialog &&
        `${dialog.type} dialog ${show(dialog.message)} is open: answer it with the step dialog: accept or dismiss`,
      ...few(
        opened.map((tab) => {
          const url = quote(context.showUrl(tab.main.pending?.url ?? tab.url));
          const index = context.pages.indexOf(tab);
          return `new tab ${index} ${url}${tab === page ? "" : `: go there with the step select_page: ${index}`}`;
        }),
      ),
      ...few(closed.map((tab) => `closed tab ${quote(context.showUrl(tab.url))}`)),
      ...few(context.downloads.namesSince(before.downloads).map((name) => `download ${show(name)}`)),
      ...few((news?.notices ?? []).flatMap(({ role, text }) => (known.has(text) ? [] : noticeLine(role, show(text))))),
      ...few(errors.map(({ text }) => `console error ${show(text)}`)),
    ].filter((line): line is string => Boolean(line));
  };
}
