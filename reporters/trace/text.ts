// A step of a trace as text for a terminal or an agent. Whatever a page chose is indented and has its controls spelled out.
import { count, cut, formatDuration, quote } from "../../base/index.ts";
import { isFailedRequest, STEP_REQUEST } from "../../browser/index.ts";
import { type Content, placeOf, type TraceConsoleEntry } from "../../dsl/index.ts";
import { outcomeOf, timeTakenBy, titleOf } from "../results.ts";
import { errorLines, type ErrorStyle } from "../terminal/error.ts";
import { stepLine } from "../terminal/failure.ts";
import { labelled, printable, withoutCiCommands } from "../terminal/text.ts";
import type { MomentRequest, TraceMoment } from "./moment.ts";

const BRIEF = { stepsBefore: 12, stepsAfter: 3, outline: 400, entries: 30, body: 2000, line: 500 };
const NO_BOUND = Number.MAX_SAFE_INTEGER;
const WHOLE: typeof BRIEF = {
  stepsBefore: NO_BOUND,
  stepsAfter: NO_BOUND,
  outline: NO_BOUND,
  entries: NO_BOUND,
  body: NO_BOUND,
  line: NO_BOUND,
};
/** What a page is made of. These are listed only when they fail. */
const PAGE_PARTS = new Set(["Script", "Stylesheet", "Image", "Font", "Media", "Manifest", "Preflight", "Other"]);

export interface MomentStyle extends ErrorStyle {
  /** Leaves nothing out, and shows the headers and bodies of every request. */
  full: boolean;
  /** How the reader asks for that, if not with `--full`. */
  fullWith?: string;
}

/** The last `most` entries, and the last `most` of those that `matter`. */
function lastOf<Entry>(entries: Entry[], most: number, matter: (entry: Entry) => boolean): Entry[] {
  const kept = new Set([...entries.slice(-most), ...entries.filter(matter).slice(-most)]);
  return entries.filter((entry) => kept.has(entry));
}

class MomentText {
  readonly #moment: TraceMoment;
  readonly #style: MomentStyle;
  readonly #most: typeof BRIEF;

  constructor(moment: TraceMoment, style: MomentStyle) {
    this.#moment = moment;
    this.#style = style;
    this.#most = style.full ? WHOLE : BRIEF;
  }

  sections(): string[][] {
    const { test, attempt, attempts, step, page, cuts } = this.#moment;
    const { bold, dim } = this.#style.colors;
    const section = (heading: string, lines: string[]): string[] => [
      bold(heading),
      ...(lines.length > 0 ? lines : [dim("  none")]),
    ];
    const which = attempts > 1 ? `, attempt ${attempt} of ${attempts}` : "";
    return [
      [
        `Test ${bold(printable(titleOf(test)))} ${dim(printable(`(${test.id}, ${test.status}${which})`))}`,
        ...this.#steps(),
      ],
      section(`Step ${step.number}`, this.#step()),
      section(`Page ${page?.when ?? "at"} step ${step.number}`, this.#page()),
      section(`Console up to step ${step.number}`, this.#console()),
      section(`Requests up to step ${step.number}`, this.#requests()),
      ...(cuts.length > 0
        ? [
            section(
              "Not in this trace",
              cuts.map((sentence) => `  ${printable(sentence)}`),
            ),
          ]
        : []),
    ];
  }

  #steps(): string[] {
    const { steps, step } = this.#moment;
    const at = steps.findIndex(({ number }) => number === step.number);
    const [from, to] = [
      Math.max(0, at - this.#most.stepsBefore),
      Math.min(steps.length, at + 1 + this.#most.stepsAfter),
    ];
    const width = String(steps[to - 1]?.number).length;
    const lines = steps.slice(from, to).map((shown) => {
      const line = stepLine({ ...shown, index: shown.number - 1 }, width, this.#style.colors);
      return `${shown.number === step.number ? ">" : " "} ${line}${shown.teardown ? this.#style.colors.dim(" (teardown)") : ""}`;
    });
    return [...this.#leftOut(from, "earlier step"), ...lines, ...this.#leftOut(steps.length - to, "later step")];
  }

  #step(): string[] {
    const { error, position, element, point, user, waits = [], start = 0 } = this.#moment.step;
    const { colors, root } = this.#style;
    const field = (label: string, ...values: (string | undefined | false)[]): string[] =>
      labelled(
        label,
        values.flatMap((value) => (value ? printable(value) : [])),
        colors,
      );
    return [
      ...(error
        ? errorLines({ ...error, position: error.position ?? position }, this.#style).map(
            (line) => line && (line.startsWith("  ") ? line : `  ${line}`),
          )
        : []),
      ...field("source", !error && position && placeOf(root, position)),
      ...field("user", user),
      ...field("element", element && `${element.role} ${quote(element.name)}`),
      ...field("point", point && `${Math.round(point.x)}, ${Math.round(point.y)}`),
      ...field("waits", ...waits.map((wait) => `from ${formatDuration(Math.max(0, wait.time - start))}: ${wait.for}`)),
    ];
  }

  #page(): string[] {
    const { page } = this.#moment;
    if (!page) return ["  No tab was open."];
    const { url, title, note, outline = [] } = page;
    const field = (label: string, value?: string): string[] =>
      labelled(label, value ? [printable(value, this.#most.line)] : [], this.#style.colors);
    return [
      ...field("url", url),
      ...field("title", title),
      ...field("note", note),
      ...(outline.length > 0 ? [""] : []),
      ...outline.slice(0, this.#most.outline).map((line) => `  ${printable(line, this.#most.line)}`),
      ...this.#leftOut(outline.length - this.#most.outline, "more line"),
    ];
  }

  #console(): string[] {
    const { console: all } = this.#moment;
    const { red, yellow, dim } = this.#style.colors;
    const isError = ({ level }: TraceConsoleEntry): boolean => level === "error";
    const shown = lastOf(all, this.#most.entries, isError);
    const lines = shown.flatMap((entry) => {
      const level = (isError(entry) ? red : entry.level === "warning" ? yellow : dim)(printable(entry.level));
      const [first, ...rest] = this.#lines(entry.text);
      const place = entry.url && dim(` ${printable(entry.url, 200)}${entry.line ? `:${entry.line}` : ""}`);
      return [`${this.#when(entry)} ${level} ${first}${place}`, ...rest.map((line) => `      ${line}`)];
    });
    return [...this.#leftOut(all.length - shown.length, "earlier entry", "earlier entries"), ...lines];
  }

  #requests(): string[] {
    const { requests } = this.#moment;
    const listed = requests.filter(
      (request) => this.#style.full || isFailedRequest(request) || !PAGE_PARTS.has(request.type),
    );
    const shown = lastOf(listed, this.#most.entries, isFailedRequest);
    return [
      ...this.#leftOut(listed.length - shown.length, "earlier request"),
      ...shown.flatMap((request) => this.#request(request)),
      ...this.#leftOut(
        requests.length - listed.length,
        "script, style, picture or font",
        "scripts, styles, pictures or fonts",
      ),
    ];
  }

  #request(request: MomentRequest): string[] {
    const { full, colors } = this.#style;
    const { method, url, ended_later } = request;
    const ms = timeTakenBy(request);
    const hasFailed = isFailedRequest(request);
    const outcome = (hasFailed ? colors.red : String)(printable(outcomeOf(request), 80));
    const took = [ms !== undefined && formatDuration(ms), ended_later && "ended after this step"];
    const line = `${this.#when(request)} ${outcome} ${printable(`${method} ${url}`, this.#most.line)} ${colors.dim(took.filter(Boolean).join(", "))}`;
    // A save that did not happen is often answered with 200, and with the reason in the body.
    const isCall = ["Fetch", "XHR", STEP_REQUEST].includes(request.type) && method !== "GET";
    const part = (label: string, headers: Record<string, string> = {}, body?: Content): string[] => {
      const lines = [
        ...Object.entries(full ? headers : {}).map(([name, value]) =>
          colors.dim(printable(`${name}: ${value}`, NO_BOUND)),
        ),
        ...(body && (full || hasFailed || isCall) ? this.#body(body) : []),
      ];
      return labelled(`  ${label}`, lines, colors);
    };
    return [
      line.trimEnd(),
      ...part("sent", request.headers, request.body),
      ...part("answer", request.answer_headers, request.answer_body),
    ];
  }

  #body({ data, base64, cut_from: size }: Content): string[] {
    if (base64) return [`(${count(size ?? Buffer.byteLength(data, "base64"), "byte")} of binary data)`];
    return [...this.#lines(data), ...(size ? [`(the trace has only the start of ${count(size, "byte")})`] : [])];
  }

  #lines(text: string): string[] {
    return cut(text.trimEnd(), this.#most.body)
      .split(/\r?\n/)
      .map((line) => printable(line, NO_BOUND));
  }

  #when({ step, time, user }: Pick<MomentRequest, "step" | "time" | "user">): string {
    return this.#style.colors.dim(printable(`  [step ${step}, ${formatDuration(time)}${user ? `, as ${user}` : ""}]`));
  }

  #leftOut(amount: number, noun: string, plural?: string): string[] {
    return amount > 0
      ? [this.#style.colors.dim(`  … ${count(amount, noun, plural)}, which ${this.#style.fullWith ?? "--full"} shows`)]
      : [];
  }
}

export function momentText(moment: TraceMoment, style: MomentStyle): string {
  const sections = new MomentText(moment, style).sections();
  return withoutCiCommands(sections.map((lines) => lines.join("\n")).join("\n\n"));
}
