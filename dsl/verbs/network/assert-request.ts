import { count, jsonIn, learnCredentials, poll, SnaprefError, textOf, unlikeness, Unmet } from "../../../base/index.ts";
import {
  type BrowserContext,
  headersFor,
  holdsPart,
  type LoggedRequest,
  lowerCased,
  urlGlob,
} from "../../../browser/index.ts";
import type { StepContext } from "../../step/context.ts";
import { defineVerb } from "../../step/verb.ts";
import { MATCH, METHOD, URL_GLOB } from "../common-fields.ts";

/** A request that has no answer by then is judged without its status. */
const ANSWER_PATIENCE_MS = 2000;
/** The same for the rest of an answer that has begun. A stream never ends. */
const BODY_PATIENCE_MS = 500;

const NO_ANSWER = "the answer has not ended, or the browser did not keep it";

export interface RequestValue {
  url: string;
  method: string;
  body: string | null;
  json: unknown;
  status: number | null;
  headers: Record<string, string>;
  response: { headers: Record<string, string>; body: string | null; json: unknown } | null;
}

interface Wanted {
  glob: string;
  /** In words. */
  what: string;
  times: number | undefined;
  /** How many more requests would match, had they come after the last action. */
  older: number;
}

function nearestRequests(browser: BrowserContext, glob: string): string[] {
  const lines = new Set(
    browser.requests.entries.slice(-500).map(({ method, url }) => `${method} ${browser.showUrl(url)}`),
  );
  const tail = glob.replaceAll("*", "");
  const score = (line: string): number =>
    line.includes(tail) ? 0 : unlikeness(tail, line.replace(/\?.*/, "").slice(-tail.length));
  return [...lines].sort((a, b) => score(a) - score(b)).slice(0, 5);
}

async function withPart(
  { requests }: BrowserContext,
  entries: LoggedRequest[],
  part: unknown,
): Promise<LoggedRequest[]> {
  const bodies = await Promise.all(entries.map((entry) => requests.bodyOf(entry)));
  return entries.filter((_, index) => holdsPart(jsonIn(bodies[index] ?? ""), part));
}

async function requestValue({ requests, options }: BrowserContext, entry: LoggedRequest): Promise<RequestValue> {
  const { url, method, status = null, answerHeaders } = entry;
  const [body, bytes] = await Promise.all([requests.bodyOf(entry), requests.answerOf(entry)]);
  const answer = bytes ? new TextDecoder().decode(bytes) : null;
  const headers = { ...lowerCased(entry.headers), ...headersFor(options.http, url) };
  const response = answerHeaders && {
    headers: lowerCased(answerHeaders),
    body: answer,
    json: jsonIn(answer ?? "") ?? null,
  };
  learnCredentials(options.redactor, [headers, response?.headers, response?.json]);
  return { url, method, body, json: jsonIn(body ?? "") ?? null, status, headers, response: response ?? null };
}

/** The value for the newest of `matches`, or why the step does not hold yet. */
async function judgeRequests(
  context: StepContext,
  matches: LoggedRequest[],
  { glob, what, times, older }: Wanted,
): Promise<RequestValue | null | SnaprefError> {
  const [browser, newest] = [await context.browser(), matches.at(-1)];
  if (times === undefined ? !newest : matches.length !== times) {
    const candidates = newest || older > 0 ? undefined : nearestRequests(browser, glob);
    const details = {
      mode: "times",
      expected: String(times ?? "at least 1"),
      actual: String(matches.length),
      candidates,
      hint: older > 0 ? `${count(older, "matching request")} came before the last action` : undefined,
    };
    const made = `the page made ${count(matches.length, "request")} matching ${what}`;
    return new SnaprefError(
      "assertion",
      candidates?.length ? `${made}; the nearest of all its requests are` : made,
      details,
    );
  }
  const value = newest ? await requestValue(browser, newest) : null;
  const mismatch = await context.mismatch(value);
  if (mismatch && value?.response?.body === null && /^response\.(body|json)/.test(context.check.pick ?? ""))
    mismatch.details.hint = `${NO_ANSWER}: if the page leaves at once, an earlier mock with pass: true and patch: {} keeps it`;
  return mismatch ?? value;
}

/** A body that is missing is not an empty one, so no negative matcher may pass on it. */
function noteMissingBodies(context: StepContext, { body, response }: RequestValue): void {
  const hint = "check it before the page is left, or check what the server stored";
  if (body === null)
    for (const at of ["body", "json"])
      context.noteCut({ at, why: "the browser did not keep the request's body", hint });
  if (typeof response?.body !== "string")
    for (const at of ["response.body", "response.json"])
      context.noteCut({
        at,
        why: NO_ANSWER,
        hint,
        onlyIfPicked: true,
      });
}

export const assertRequest = defineVerb({
  name: "assert_request",
  summary: "Check that the page made a request, what it sent, and what came back.",
  isCheck: true,
  absence: ({ times }) => times === 0,
  notes:
    "The value is the newest match: `{url, method, body, json, status, headers, response: {headers, body, json}}`. See [The network](../guide/network.md#checking-a-request).",
  fields: {
    url: URL_GLOB,
    method: { ...METHOD, description: "Only this method." },
    times: { type: "integer", minimum: 0, description: "Exactly this many must match." },
    since: {
      type: "string",
      enum: ["action", "start"],
      description: "Only requests since the last action or navigation began. By default, all since the start.",
    },
    match: MATCH,
  },
  required: ["url"],
  laterKeys: ["headers", "response"],
  effect: "network",
  examples: [
    '- click: button "Check stock"\n- assert_request: "**/stock.json"\n  times: 1\n  pick: status\n  equals: 200',
    '- click: button "Check stock"\n- assert_request: "**/stock.json"\n  since: action\n  pick: response.json.tea\n  equals: 12',
  ],
  async run({ url, method, times, since, match }, context) {
    const [browser, { deadline }, { lastAction }] = [await context.browser(), context, context.session];
    const isMatch = urlGlob(url);
    const what = [
      method?.toUpperCase(),
      url,
      match !== undefined && `with ${textOf(match)}`,
      since === "action" && "since the last action",
    ]
      .filter(Boolean)
      .join(" ");
    const isOld = ({ startedAt }: LoggedRequest): boolean => startedAt < (lastAction?.at ?? 0);
    const patientUntil = performance.now() + Math.min(ANSWER_PATIENCE_MS, deadline.remainingMs / 2);
    const isStillComing = ({ ended, finishedAt, startedAt, duration_ms = 0 }: LoggedRequest): boolean =>
      (!ended || (finishedAt === undefined && performance.now() < startedAt + duration_ms + BODY_PATIENCE_MS)) &&
      performance.now() < patientUntil &&
      !deadline.isUp;
    return poll(
      deadline,
      `a request matching ${what}`,
      { pausesMs: [100], changes: browser.changes },
      async (tries) => {
        if (tries === 0) await browser.settle(deadline);
        if (browser.broken) throw browser.broken;
        const alike = browser.requests.entries.filter(
          (entry) => (method?.toUpperCase() ?? entry.method) === entry.method && isMatch(entry.url),
        );
        const all = match === undefined ? alike : await withPart(browser, alike, match);
        const matches = since === "action" ? all.filter((entry) => !isOld(entry)) : all;
        const newest = matches.at(-1);
        // Asked first, because the answer may end while its value is being read.
        const waits = newest !== undefined && isStillComing(newest);
        const result = await judgeRequests(context, matches, {
          glob: url,
          what,
          times,
          older: all.length - matches.length,
        });
        if (result instanceof SnaprefError) return new Unmet(() => result);
        if (waits) return new Unmet(() => new SnaprefError("timeout", `${what} got no answer`));
        if (result) noteMissingBodies(context, result);
        if (times !== undefined && since !== "action" && browser.requests.dropped > 0)
          context.warn(
            `the ${browser.requests.dropped} oldest requests are no longer kept, so times does not count them`,
          );
        if (since === undefined && times === undefined && lastAction?.onPage && newest && isOld(newest))
          context.warn(
            `the request matching ${what} came before the last action, so this passes whatever that action did: add since: action, or since: start if that is intended`,
          );
        return result;
      },
    );
  },
});
