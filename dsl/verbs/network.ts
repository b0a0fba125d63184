import { readFileSync } from "node:fs";
import {
  count,
  fileError,
  isMap,
  isSecretName,
  jsonIn,
  poll,
  SnaprefError,
  unlikeness,
  Unmet,
} from "../../base/index.ts";
import { type BrowserContext, type LoggedRequest, urlGlob } from "../../browser/index.ts";
import type { StepContext } from "../step/context.ts";
import { defineVerb } from "../step/verb.ts";
import { HEADERS, LONG_TIMEOUT_MS, METHOD, oneOf, STATUS, URL_GLOB } from "./common-fields.ts";
import { statusError } from "./expecting.ts";
import { URL_FIELD } from "./navigation.ts";

const POLL_PAUSES_MS = [50, 100, 250, 500, 1000];
/** A request that has no answer by then is judged without its status. */
const ANSWER_PATIENCE_MS = 2000;

const lowerCased = (headers: Record<string, string> = {}): Record<string, string> =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));

interface Content {
  body?: Buffer;
  headers: Record<string, string>;
}

function content(
  { json, body, form }: { json?: unknown; body?: string; form?: Record<string, string> },
  textType: string,
): Content {
  const typed = (text: string, type: string): Content => ({
    body: Buffer.from(text),
    headers: { "content-type": type },
  });
  if (json !== undefined) return typed(JSON.stringify(json), "application/json");
  if (form) return typed(new URLSearchParams(form).toString(), "application/x-www-form-urlencoded");
  return body === undefined ? { headers: {} } : typed(body, `${textType}; charset=utf-8`);
}

/** What is sent as a credential is a secret, though it was written in the playbook and never had a variable's name. */
function learnCredentials(fields: unknown, { redactor }: StepContext): void {
  for (const [name, value] of Object.entries(isMap(fields) ? fields : {})) {
    if (typeof value !== "string") continue;
    if (/^(proxy-)?authorization$/i.test(name)) redactor.add(value.replace(/^\w+ +/, ""));
    else if (isSecretName(name) && !/type$/i.test(name)) redactor.add(value);
  }
}

export const request = defineVerb({
  name: "request",
  summary: "Send an HTTP request that shares the session's cookies both ways.",
  waitsForWork: true,
  notes:
    "The value is `{status, headers, body, json}`. A status of 400 or more fails, unless `status` expects it. Redirects are followed, unless `status` expects one. Mocks and `offline` do not apply.",
  fields: {
    url: URL_FIELD,
    method: { ...METHOD, description: "GET by default, or POST when there is a body." },
    headers: HEADERS,
    json: { description: "A body to send as JSON." },
    body: { type: "string", kind: "typed", description: "A body to send as it is." },
    form: { type: "object", additionalProperties: { type: "string" }, description: "A body to send as a form." },
    status: STATUS,
    poll: { type: "boolean", description: "Repeat until the status and the matchers hold." },
  },
  required: ["url"],
  timeoutMs: LONG_TIMEOUT_MS,
  validate: oneOf("request", ["json", "body", "form"], false),
  effect: "network",
  examples: ["- request: /stock.json\n  pick: json.tea\n  equals: 12"],
  async run({ url, method, headers, status: expected, poll: repeats, ...given }, context) {
    const { httpRequest } = await import("../../browser/index.ts");
    const [browser, { deadline }] = [await context.browser(), context];
    for (const part of [headers, given.form, given.json]) learnCredentials(part, context);
    const { body, headers: implied } = content(given, "text/plain");
    const sent = {
      url,
      method: method?.toUpperCase() ?? (body ? "POST" : "GET"),
      headers: { ...implied, ...lowerCased(headers) },
      body,
    };
    const shown = `${sent.method} ${browser.showUrl(url)}`;
    const attempt = async (): Promise<{
      status: number;
      headers: Record<string, string>;
      body: string;
      json: unknown;
    }> => {
      const response = await httpRequest(browser, sent, deadline, {
        checkUrl: (hop) => context.policy.checkUrl(hop),
        stopAt: expected,
      });
      const value = { ...response, json: jsonIn(response.body) ?? null };
      if (expected ? !expected.includes(response.status) : response.status >= 400)
        throw statusError(shown, response.status, expected ?? [], browser.show(response.body, 300));
      const mismatch = repeats ? await context.mismatch(value) : undefined;
      if (mismatch) throw mismatch;
      return value;
    };
    if (!repeats) return attempt();
    return poll(deadline, `${shown} to give the expected answer`, { pausesMs: POLL_PAUSES_MS }, () =>
      attempt().catch((thrown: unknown) => {
        const error = SnaprefError.from(thrown);
        if (!["assertion", "transport"].includes(error.errorClass) || browser.broken) throw error;
        return new Unmet(() => error);
      }),
    );
  },
});

async function fileContent(file: string): Promise<Content> {
  const { lookup } = await import("mrmime");
  try {
    return { body: readFileSync(file), headers: { "content-type": lookup(file) ?? "application/octet-stream" } };
  } catch (error) {
    throw fileError("read", file, error);
  }
}

export const mock = defineVerb({
  name: "mock",
  summary: "Answer the page's requests to a URL in the server's place.",
  hasValue: false,
  notes:
    "The newest mock wins, in every tab, frame and worker. One that never matched is reported as a warning. A glob that starts with `/` is a path on any origin.",
  fields: {
    url: URL_GLOB,
    method: { ...METHOD, description: "Only this method." },
    status: { type: "integer", minimum: 200, maximum: 599, description: "200 by default." },
    headers: HEADERS,
    json: { description: "A body to send as JSON." },
    body: { type: "string", description: "A body to send as it is." },
    file: { type: "string", kind: "input-path", description: "A file to send as the body." },
    delay: { kind: "duration", description: "How long to hold the answer back." },
    abort: { type: "boolean", description: "Fail as a network error does." },
    times: { type: "integer", minimum: 1, description: "Answer only this many requests." },
  },
  required: ["url"],
  validate: oneOf("mock", ["json", "body", "file"], false),
  warning: (fields) =>
    "delay" in fields && !["status", "headers", "json", "body", "file", "abort"].some((key) => key in fields)
      ? "a mock with only a delay answers with an empty 200, and the server is never asked: give it a json, body, file or status"
      : undefined,
  effect: "network",
  examples: ['- mock: "**/stock.json"\n  json: { tea: 0 }\n- click: button "Check stock"\n- wait_text: 0 in stock'],
  async run({ url, method, status = 200, headers, file, delay, abort, times, ...given }, context) {
    const { body = Buffer.alloc(0), headers: implied } =
      file === undefined
        ? content(given, /^\s*</.test(given.body ?? "") ? "text/html" : "text/plain")
        : await fileContent(file);
    const all = { ...implied, ...lowerCased(headers) };
    const bad = Object.entries(all).find(
      ([name, value]) => !/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[\r\n\0]/.test(value),
    );
    if (bad)
      throw new SnaprefError("usage", `${JSON.stringify(bad[0])} is not a valid header, or its value has a line break`);
    await (
      await context.browser()
    ).interceptor.add({ url, method, status, headers: all, body, delayMs: delay, abort, times });
  },
});

export const offline = defineVerb({
  name: "offline",
  summary: "Cut the browser off from the network, or connect it again.",
  hasValue: false,
  fields: { enabled: { type: "boolean", description: "False to connect again." } },
  effect: "environment",
  examples: ['- offline: true\n- click: button "Check stock"\n- wait_text: No connection'],
  run: async ({ enabled = true }, context) => (await context.browser()).interceptor.setOffline(enabled),
});

function nearestRequests(browser: BrowserContext, glob: string): string[] {
  const lines = new Set(
    browser.requests.entries.slice(-500).map(({ method, url }) => `${method} ${browser.showUrl(url)}`),
  );
  const tail = glob.replaceAll("*", "");
  const score = (line: string): number =>
    line.includes(tail) ? 0 : unlikeness(tail, line.replace(/\?.*/, "").slice(-tail.length));
  return [...lines].sort((a, b) => score(a) - score(b)).slice(0, 5);
}

async function requestValue({ requests }: BrowserContext, entry: LoggedRequest): Promise<Record<string, unknown>> {
  const body = await requests.bodyOf(entry);
  return { url: entry.url, method: entry.method, body, json: jsonIn(body ?? "") ?? null, status: entry.status ?? null };
}

/** The value for the newest of `matches`, or why the step does not hold yet. */
async function judgeRequests(
  context: StepContext,
  matches: LoggedRequest[],
  what: string,
  glob: string,
  times: number | undefined,
): Promise<Record<string, unknown> | null | SnaprefError> {
  const [browser, newest] = [await context.browser(), matches.at(-1)];
  if (times === undefined ? !newest : matches.length !== times) {
    const details = {
      mode: "times",
      expected: String(times ?? "at least 1"),
      actual: String(matches.length),
      candidates: newest ? undefined : nearestRequests(browser, glob),
    };
    return new SnaprefError("assertion", `the page made ${count(matches.length, "request")} matching ${what}`, details);
  }
  const value = newest ? await requestValue(browser, newest) : null;
  return (await context.mismatch(value)) ?? value;
}

export const assertRequest = defineVerb({
  name: "assert_request",
  summary: "Check that the page made a request, and what it sent.",
  isCheck: true,
  absence: ({ times }) => times === 0,
  notes:
    "Looks at all requests since the playbook began. The value is the newest match: `{url, method, body, json, status}`.",
  fields: {
    url: URL_GLOB,
    method: { ...METHOD, description: "Only this method." },
    times: { type: "integer", minimum: 0, description: "Exactly this many must match." },
  },
  required: ["url"],
  effect: "network",
  examples: [
    '- click: button "Check stock"\n- assert_request: "**/stock.json"\n  times: 1\n  pick: status\n  equals: 200',
  ],
  async run({ url, method, times }, context) {
    const [browser, { deadline }] = [await context.browser(), context];
    const [isMatch, what] = [urlGlob(url), [method?.toUpperCase(), url].filter(Boolean).join(" ")];
    const patientUntil = performance.now() + Math.min(ANSWER_PATIENCE_MS, deadline.remainingMs / 2);
    return poll(
      deadline,
      `a request matching ${what}`,
      { pausesMs: [100], changes: browser.changes },
      async (tries) => {
        if (tries === 0) await browser.settle(deadline);
        if (browser.broken) throw browser.broken;
        const matches = browser.requests.entries.filter(
          (entry) => (method?.toUpperCase() ?? entry.method) === entry.method && isMatch(entry.url),
        );
        const result = await judgeRequests(context, matches, what, url, times);
        if (result instanceof SnaprefError) return new Unmet(() => result);
        const awaitsAnswer = matches.at(-1)?.ended === false && performance.now() < patientUntil && !deadline.isUp;
        if (awaitsAnswer) return new Unmet(() => new SnaprefError("timeout", `${what} got no answer`));
        if (result?.body === null) {
          const why = "the browser did not keep the request's body";
          for (const at of ["body", "json"])
            context.noteCut({ at, why, hint: "check it before the page is left, or check what the server stored" });
        }
        if (times !== undefined && browser.requests.dropped > 0)
          context.warn(
            `the ${browser.requests.dropped} oldest requests are no longer kept, so times does not count them`,
          );
        return result;
      },
    );
  },
});
