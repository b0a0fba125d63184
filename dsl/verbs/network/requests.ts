import { count, poll, SnaprefError, Unmet } from "../../../base/index.ts";
import { exchangeOf, isFailedRequest, LONGEST_SHOWN_BODY, urlGlob } from "../../../browser/index.ts";
import { defineVerb } from "../../step/verb.ts";
import { METHOD, URL_GLOB } from "../common-fields.ts";

const DEFAULT_MAX = 20;
/** For the rest of an answer that has begun. A stream never ends. */
const BODY_PATIENCE_MS = 1000;

export const requests = defineVerb({
  name: "requests",
  summary: "List the requests that the page has made, with what was sent and what came back.",
  notes:
    "The value is a list of `{method, url, type, status, failure, body, answer}`, oldest first. See [The network](../guide/network.md#looking-at-requests).",
  fields: {
    url: URL_GLOB,
    method: { ...METHOD, description: "Only this method." },
    failed: {
      type: "boolean",
      description: "Only those with no answer or a status from 400, or with false the others.",
    },
    max: { type: "integer", minimum: 1, description: "The most to return, of the newest; 20 by default." },
  },
  waitsForWork: true,
  onlyLooks: true,
  effect: "network",
  valueName: "requests",
  examples: ['- click: button "Check stock"\n- requests: "**/stock.json"\n  pick: 0.answer\n  contains: tea'],
  async run({ url, method, failed, max = DEFAULT_MAX }, context) {
    const browser = await context.browser();
    await browser.settle(context.deadline);
    const isMatch = url === undefined ? () => true : urlGlob(url);
    const matches = browser.requests.entries.filter(
      (entry) =>
        isMatch(entry.url) &&
        (method?.toUpperCase() ?? entry.method) === entry.method &&
        (failed ?? isFailedRequest(entry)) === isFailedRequest(entry),
    );
    const newest = matches.slice(-max);
    const patientUntil = performance.now() + Math.min(BODY_PATIENCE_MS, context.deadline.remainingMs / 2);
    const isArriving = new Unmet(() => new SnaprefError("timeout", "an answer is still arriving"));
    await poll(context.deadline, "the answers to end", { pausesMs: [100], changes: browser.changes }, () =>
      performance.now() < patientUntil && newest.some(({ ended, finishedAt }) => ended && finishedAt === undefined)
        ? isArriving
        : true,
    );
    const shown = await Promise.all(newest.map((entry) => exchangeOf(browser, entry, context.deadline)));
    const hint = "use assert_request, which sees every request and its whole body";
    if (matches.length > max) {
      const why = `the list leaves out ${count(matches.length - max, "older request")}`;
      context.noteCut({ at: "", why, hint: `raise max, or ${hint}` });
      context.note({ notices: [`${why}: narrow the URL, or raise max`] });
    }
    for (const [index, exchange] of shown.entries())
      for (const key of ["body", "answer"] as const)
        if ((exchange[key]?.length ?? 0) > LONGEST_SHOWN_BODY)
          context.noteCut({
            at: `${index}.${key}`,
            why: `the ${key} of request ${index} is over its length limit`,
            hint,
          });
    return shown;
  },
});
