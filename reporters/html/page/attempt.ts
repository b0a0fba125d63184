import { count, formatDuration } from "../../../base/index.ts";
import { isFailedRequest, type PageEvidence } from "../../../browser/index.ts";
import { type AttemptResult, noticesOf, warningsOf } from "../../../dsl/index.ts";
import { errorsIn, outcomeOf } from "../../results.ts";
import { type Child, disclosure, el, facts, mark } from "./elements.ts";
import { errorView, warningView } from "./error.ts";
import { gallery, type Picture } from "./gallery.ts";
import { comparedPictures, fileLinks, stepList } from "./steps.ts";

interface Log {
  name: string;
  columns: string[];
  rows: { bad: boolean; cells: string[] }[];
  dropped: number;
  /** What a bad row is called. */
  fault: string;
}

function logView({ name, columns, rows, dropped, fault }: Log): Child {
  const bad = rows.filter((row) => row.bad).length;
  const summary = [
    name,
    el("span", "count", String(rows.length)),
    bad > 0 && el("span", "tag failed", count(bad, fault)),
  ];
  const content = (): Child[] => [
    el(
      "table",
      name.toLowerCase(),
      el(
        "thead",
        "",
        el(
          "tr",
          "",
          columns.map((column) => el("th", "", column)),
        ),
      ),
      el(
        "tbody",
        "",
        rows.map((row) =>
          el(
            "tr",
            row.bad ? "failed" : "",
            row.cells.map((cell) => el("td", "", cell)),
          ),
        ),
      ),
    ),
    dropped > 0 && el("p", "soft", `${dropped} more are not kept.`),
  ];
  return rows.length > 0 && disclosure("section", summary, content, bad > 0 && rows.length <= 8);
}

function logViews({ console, requests, dropped }: PageEvidence): Child[] {
  return [
    logView({
      name: "Console",
      columns: ["Level", "Message", "Source"],
      rows: console.map(({ level, text, url, line }) => ({
        bad: level === "error",
        cells: [level, text, line ? `${url}:${line}` : url],
      })),
      dropped: dropped.console,
      fault: "error",
    }),
    logView({
      name: "Network",
      columns: ["Status", "Request", "Type", "Time"],
      rows: requests.map((request) => {
        const time = request.duration_ms === undefined ? "" : formatDuration(request.duration_ms);
        return {
          bad: isFailedRequest(request),
          cells: [outcomeOf(request), `${request.method} ${request.url}`, request.type, time],
        };
      }),
      dropped: dropped.requests,
      fault: "failure",
    }),
  ];
}

function filmstrip({ steps }: AttemptResult): Picture[] {
  return steps.flatMap((step) =>
    (step.attachments ?? [])
      .filter((file) => file.role === "trace")
      .map(({ path }) => ({ path, caption: `${step.index + 1}. ${step.label ?? step.title}`, failed: !step.ok })),
  );
}

/** `number` is given when the test had several attempts. */
export function attemptView(attempt: AttemptResult, options: { number?: number; showSteps: boolean }): HTMLElement {
  const { steps, evidence, failure_screenshot: path } = attempt;
  const frames = filmstrip(attempt);
  const time = el("span", "time", formatDuration(attempt.duration_ms));
  const context = facts({
    Page: !attempt.ok && evidence?.url && el("pre", "", evidence.url),
    Warnings: warningsOf(attempt).map(warningView),
    Notices: noticesOf(attempt).map((notice) => el("p", "", notice)),
    Video: fileLinks([...steps.flatMap((step) => step.attachments ?? []), ...(attempt.attachments ?? [])], "video"),
    Outputs: attempt.outputs?.map((row) => el("pre", "", JSON.stringify(row))),
  });
  return el(
    "div",
    "attempt",
    options.number !== undefined &&
      el("h2", "", mark(attempt.ok ? "passed" : "failed"), `Attempt ${options.number}`, time),
    attempt.ok
      ? context
      : el(
          "div",
          "failure",
          el("div", "reasons", errorsIn(attempt).map(errorView), context),
          gallery("single", path ? [{ path, caption: "The page at the failure" }] : []),
        ),
    steps.filter((step) => !step.ok).map((step) => gallery("compared", comparedPictures(step))),
    frames.length > 0 && disclosure("section", ["Trace"], () => gallery("row", frames), options.showSteps),
    disclosure(
      "section",
      ["Steps", el("span", "count", String(steps.length))],
      () => stepList(steps),
      options.showSteps,
    ),
    evidence && logViews(evidence),
  );
}
