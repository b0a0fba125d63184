// Tells of each failed request once, in the first reply after it failed.
import { quote } from "../../base/index.ts";
import { type BrowserContext, isFailedRequest, type LoggedRequest } from "../../browser/index.ts";

const told = new WeakSet<LoggedRequest>();

/** The browser asks for this by itself, and many applications have none. */
const isFavicon = ({ url, type }: LoggedRequest): boolean => type === "Other" && url.endsWith("/favicon.ico");

/** With no body, which needs a grant that the reader may not have. */
function lineFor(context: BrowserContext, { refusal, status = 0, failure = "", method, url }: LoggedRequest): string {
  if (refusal) return `refused ${quote(context.show(refusal.message, 300))}`;
  const outcome = status >= 400 ? status : quote(context.show(failure));
  return `failed request ${outcome} ${quote(`${method} ${context.showUrl(url)}`)}`;
}

/** One line for each request that has failed since the last call. The page's own calls come before its files. */
export function takeFailedRequests(context: BrowserContext): string[] {
  const fresh = context.requests.entries.filter((entry) => isFailedRequest(entry) && !told.has(entry));
  for (const entry of fresh) told.add(entry);
  const isCall = ({ type }: LoggedRequest): number => Number(["Fetch", "XHR", "Document"].includes(type));
  return fresh
    .filter((entry) => !isFavicon(entry))
    .sort((a, b) => isCall(b) - isCall(a))
    .map((entry) => lineFor(context, entry));
}
