import { isUtf8 } from "node:buffer";
import { collapseSpace, cut, fieldsIn, jsonIn, learnCredentials, Redactor } from "../../base/index.ts";
import { headerOf } from "../network/headers.ts";
import type { LoggedRequest } from "../network/request-log.ts";

const LONGEST_ANSWER = 300;
/** Markup and styles may fill this much before an error page says anything. */
const LONGEST_READ = 64 * 1024;
const LONGEST_MASKED = 4000;
const MARKUP = /<(script|style)\b[^]*?(?:<\/\1>|$)|<[^<>]*>/gi;

/** How an answer begins, masked and on one line. Of a page, it is the words. Undefined if it has no text. */
export function answerStart(request: LoggedRequest, redactor: Redactor): string | undefined {
  const { errorBody: body, answerHeaders: headers = {}, body: sent = "" } = request;
  if (!body) return undefined;
  const type = headerOf({ headers }, "content-type") ?? "";
  if (!isUtf8(body) && !type.startsWith("text/")) return undefined;
  const text = body.toString();
  const json = /^\s*[[{]/.test(text) ? jsonIn(text) : undefined;
  // A redactor that knows no secrets masks by name alone, which is quick however long the answer is.
  const start = cut(json === undefined ? text : JSON.stringify(new Redactor().value(json)), LONGEST_READ);
  const words = type.includes("html") && json === undefined ? start.replace(MARKUP, " ") : start;
  // An error often repeats the request, with credentials that only the page knew.
  const pages = new Redactor();
  learnCredentials(pages, [request.headers, fieldsIn(sent)]);
  const masked = pages.text(redactor.text(cut(collapseSpace(words), LONGEST_MASKED)));
  return cut(collapseSpace(masked), LONGEST_ANSWER) || undefined;
}
