import { type Deadline, SnaprefError } from "../../base/index.ts";
import type { FailureKind, NetworkFailure } from "../driver/network.ts";
import type { NavigationStart } from "../driver/tab.ts";
import { CERTIFICATE_HINT } from "../network/http-access.ts";
import { isRefusal, type LoadFailure, originError } from "../network/origins.ts";
import { unlessDialog } from "./dialogs.ts";
import { isNotReady, type LoadState } from "./page-api.ts";
import type { Page } from "./page.ts";
import { awaitReadyTarget } from "./retry.ts";

export type WaitUntil = LoadState | "commit";

export interface Arrival {
  url: string;
  /** Undefined when no HTTP response was involved, or a dialog opened first. */
  status?: number;
  /** The URL answered with a file to save. */
  download?: boolean;
}

const HINTS: Partial<Record<FailureKind, string>> = {
  "no-listener": "nothing listens there: start the app, or let webServer in snapref.config.ts start it",
  "unknown-host": "check the host name, and --base-url",
  certificate: CERTIFICATE_HINT,
  proxy: "check http.proxy",
};
const ERROR_PAGE: NetworkFailure = { kind: "other", message: "the browser showed its error page" };

function loadError(page: Page, url: string, reported: LoadFailure): SnaprefError {
  const { context } = page;
  const refusal = reported.kind === "blocked" ? context.interceptor.lastRefusal : undefined;
  // After a redirect, it is the last hop that failed.
  const hop = context.requests.entries.findLast(({ frameId, type }) => frameId === page.id && type === "Document");
  const failure = refusal ?? context.requests.realFailure(hop?.url ?? url, reported);
  if (isRefusal(failure)) return originError(failure);
  return new SnaprefError("transport", `cannot load ${context.showUrl(url)}: ${failure.message}`, {
    hint: HINTS[failure.kind],
  });
}

/** Follows the tab through any redirects by script to the document that it stays on. */
async function arrive(page: Page, waitUntil: WaitUntil, deadline: Deadline): Promise<Arrival> {
  const { main, context } = page;
  for (;;) {
    await page.navigationSettled(main, deadline);
    page.throwIfUnusable();
    if (waitUntil === "commit") break;
    deadline.waitingFor(`the ${waitUntil} event of ${context.showUrl(main.url)}`, () => stillLoading(page));
    const world = await deadline.race(main.world());
    // Firefox's error page has no load event.
    const state = world
      ? await deadline.race(world.call("loaded", main.unreachable ? "domcontentloaded" : waitUntil))
      : await deadline.sleep(10).then(() => undefined);
    if (state && !isNotReady(state) && world?.isCurrent && !main.pending) break;
  }
  main.fresh = false;
  const request = main.request;
  if (main.unreachable && request?.cause?.kind !== "error-status")
    throw loadError(page, main.url, request?.cause ?? ERROR_PAGE);
  if (waitUntil === "load") await awaitReadyTarget(page, deadline);
  return { url: main.url, status: request?.status };
}

function stillLoading({ context, url }: Page): SnaprefError {
  const open = context.requests.entries.filter(({ ended }) => !ended).slice(-5);
  return new SnaprefError("timeout", `${context.showUrl(url)} did not finish loading`, {
    candidates: open.map((request) => `no answer yet: ${request.method} ${context.showUrl(request.url)}`),
    hint: "if the page is usable before it has loaded, add `wait_until: domcontentloaded`",
  });
}

/** Runs a navigation. One that opens a dialog is done; one that runs out of time is stopped, or it would block the tab. */
async function navigation(page: Page, deadline: Deadline, work: () => Promise<Arrival>): Promise<Arrival> {
  page.throwIfUnusable();
  await page.context.requests.finishReadingBodies(deadline);
  deadline.throwIfEnded();
  const { main } = page;
  const before = main.navigations;
  // Time may run out before the browser has said that the navigation began.
  const stopWatching = deadline.onEnd(() => (main.pending || main.navigations === before) && page.driver.stopLoading());
  try {
    return (await work().catch(unlessDialog)) ?? { url: page.url };
  } finally {
    stopWatching();
  }
}

export function navigate(page: Page, url: string, deadline: Deadline, waitUntil: WaitUntil = "load"): Promise<Arrival> {
  const { context, main } = page;
  return navigation(page, deadline, async () => {
    const shown = context.showUrl(url);
    deadline.waitingFor(`an answer from ${shown}`, () => new SnaprefError("timeout", `${shown} did not answer`));
    const before = main.navigations;
    const send = (): Promise<NavigationStart> =>
      deadline.race(context.dialogs.unblocked(() => page.driver.navigate(url)));
    let result = await send();
    // A navigation that the old page was just starting can cancel ours before its request is sent.
    if (
      result.failure?.kind === "cancelled" &&
      !result.isDownload &&
      context.requests.ofDocument(result.documentId)?.status === undefined &&
      (main.pending || main.navigations !== before)
    ) {
      result = await send();
    }
    const { documentId, failure, isDownload } = result;
    if (isDownload) return { url, download: true };
    if (failure?.kind === "cancelled") {
      await deadline.race(main.call("document"));
      const status = context.requests.ofDocument(documentId)?.status;
      // "No content" leaves the tab where it is.
      if (status === 204 || status === 205) return { url: main.url, status };
    }
    if (failure && failure.kind !== "error-status") throw loadError(page, url, failure);
    await page.until(
      deadline,
      () => main.navigations !== before && (documentId === undefined || main.documentIds.includes(documentId)),
    );
    return arrive(page, waitUntil, deadline);
  });
}

export function reload(
  page: Page,
  deadline: Deadline,
  options: { bypassCache?: boolean; waitUntil?: WaitUntil } = {},
): Promise<Arrival> {
  return navigation(page, deadline, async () => {
    await page.navigationSettled(page.main, deadline);
    const before = page.main.documentId;
    deadline.waitingFor(`an answer from ${page.context.showUrl(page.url)}`);
    await deadline.race(page.context.dialogs.unblocked(() => page.driver.reload(options)));
    await page.until(deadline, () => page.main.documentId !== before);
    return arrive(page, options.waitUntil ?? "load", deadline);
  });
}

/** Goes back (-1) or forward (1) in the tab's history. */
export function traverse(page: Page, direction: -1 | 1, deadline: Deadline): Promise<Arrival> {
  return navigation(page, deadline, async () => {
    await page.navigationSettled(page.main, deadline);
    // The entry may belong to a frame.
    const before = new Map(page.frames.all().map((frame) => [frame, frame.navigations]));
    const entry = await deadline.race(page.driver.traverse(direction));
    const which = direction < 0 ? "earlier" : "later";
    if (!entry) throw new SnaprefError("product", `the tab has no ${which} page in its history`);
    deadline.waitingFor(`the navigation to ${entry.url ? page.context.showUrl(entry.url) : `the ${which} page`}`);
    await page.until(deadline, () => [...before].some(([frame, navigations]) => frame.navigations !== navigations));
    return arrive(page, "load", deadline);
  });
}
