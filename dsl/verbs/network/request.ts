import { jsonIn, learnCredentials, mapEntries, poll, SnaprefError, Unmet } from "../../../base/index.ts";
import { lowerCased } from "../../../browser/index.ts";
import { defineVerb } from "../../step/verb.ts";
import { HEADERS, LONG_TIMEOUT_MS, METHOD, oneOf, STATUS } from "../common-fields.ts";
import { statusError } from "../expecting.ts";
import { URL_FIELD } from "../navigation.ts";
import { content, multipartContent } from "./content.ts";

const POLL_PAUSES_MS = [50, 100, 250, 500, 1000];

const PART = {
  type: "object",
  orText: true,
  properties: {
    file: { type: "string", kind: "input-path", description: "The file to send." },
    name: { type: "string", description: "The name to send it under. By default, its own." },
    type: { type: "string", description: "Its media type. By default, that of its extension." },
  },
  required: ["file"],
} as const;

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
    multipart: {
      type: "object",
      additionalProperties: { type: "array", items: PART },
      description:
        "A body to send as a form with files. Each field is a text, `{file, name, type}`, or a list of these.",
    },
  },
  required: ["url"],
  timeoutMs: LONG_TIMEOUT_MS,
  validate: oneOf("request", ["json", "body", "form", "multipart"], false),
  effect: "network",
  examples: ["- request: /stock.json\n  pick: json.tea\n  equals: 12"],
  async run({ url, method, headers, status: expected, poll: repeats, multipart, ...given }, context) {
    const { httpRequest } = await import("../../../browser/index.ts");
    const [browser, { deadline }] = [await context.browser(), context];
    learnCredentials(context.redactor, [
      headers,
      given.form,
      given.json,
      mapEntries(multipart ?? {}, ([first]) => first),
    ]);
    const { body, headers: implied } = multipart ? await multipartContent(multipart) : content(given, "text/plain");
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
