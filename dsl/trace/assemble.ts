// Makes a trace of what was recorded. All masking happens here, at the end, when every secret is known.
import { isUtf8 } from "node:buffer";
import { count, cut, head, type Redactor, withoutUnset, type Stopwatch } from "../../base/index.ts";
import type { Answer, BrowserContext, LoggedRequest, PageState } from "../../browser/index.ts";
import { Assets } from "./assets.ts";
import { Contents } from "./contents.ts";
import {
  type ContentId,
  type Trace,
  TRACE_VERSION,
  type TraceConsoleEntry,
  type TracePage,
  type TraceRequest,
  type TraceStep,
} from "./format.ts";
import { TraceSecrets } from "./secrets.ts";
import { learnFromParts, PageStore } from "./store-pages.ts";
import { BODY_MARGIN, LONGEST_BODY, MOST_ENTRIES, type Traffic } from "./traffic.ts";

const LONGEST = { line: 500, url: 4000, console: 5000 };
const OVER_LIMIT = "to keep within limits.maxTraceBytes";

/** A step with its times by `performance.now`, not yet masked. */
export interface RecordedStep extends Omit<TraceStep, "before" | "after"> {
  /** When its first try began. What happened in the lost tries of a `retry` belongs to the group's first step. */
  firstStart: number;
  before?: PageState;
  after?: PageState;
}

export interface Recording {
  stopwatch: Stopwatch;
  steps: RecordedStep[];
  traffic: Traffic;
  users: Map<BrowserContext, string | undefined>;
  hasDroppedPages: boolean;
}

/** The bytes as text, if they are text. A cut may have divided the last character. */
function textIn({ bytes, size }: Answer): string | undefined {
  const ends = size > bytes.length ? [0, 1, 2, 3] : [0];
  return ends
    .map((less) => bytes.subarray(0, bytes.length - less))
    .find(isUtf8)
    ?.toString();
}

function sentBy({ body }: LoggedRequest): Answer | undefined {
  if (!body) return undefined;
  return { bytes: Buffer.from(head(body, LONGEST_BODY + BODY_MARGIN)), size: Buffer.byteLength(body) };
}

class Assembly {
  readonly #recording: Recording;
  readonly #secrets: TraceSecrets;
  readonly #contents = new Contents();
  readonly #requests: LoggedRequest[];
  readonly #states: PageState[];
  #cutBodies = 0;
  #withheldBodies = 0;

  constructor(recording: Recording, redactor: Redactor) {
    this.#recording = recording;
    this.#secrets = new TraceSecrets(redactor);
    this.#requests = [...recording.traffic.requests.entries.keys()].sort((a, b) => a.startedAt - b.startedAt);
    this.#states = [...new Set(recording.steps.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()))];
  }

  trace(): Trace {
    this.#learnSecrets();
    const { steps, traffic } = this.#recording;
    const [contents, secrets] = [this.#contents, this.#secrets];
    const assets = new Assets(this.#requests, traffic.answers.assets.answers, contents, secrets);
    const targets = new Set(steps.flatMap(({ element }) => element ?? []));
    const store = new PageStore(this.#states, targets, { contents, secrets, assets });
    const places = new Map<PageState | undefined, number>(this.#states.map((state, place) => [state, place]));
    return {
      version: TRACE_VERSION,
      steps: steps.map(({ index, user, element, point, before, after, start, end, waits }) => ({
        index,
        user,
        element,
        point,
        start: this.#time(start),
        end: this.#time(end),
        before: places.get(before),
        after: places.get(after),
        waits: waits?.map((wait) => ({ time: this.#time(wait.time), for: this.#line(wait.for) })),
      })),
      pages: this.#states.map((state) => this.#page(state, store)),
      requests: this.#requests.map((request) => this.#request(request)),
      console: this.#console(),
      contents: contents.all,
      cuts: this.#cuts(assets),
    };
  }

  #learnSecrets(): void {
    const [{ traffic }, secrets] = [this.#recording, this.#secrets];
    for (const cookie of traffic.cookies.values()) secrets.learnCookie(cookie);
    for (const parts of new Set(this.#states.flatMap(({ documents }) => documents.map((shown) => shown.parts))))
      learnFromParts(parts, secrets);
    for (const { headers, answerHeaders } of this.#requests)
      for (const some of [headers, answerHeaders ?? {}]) secrets.learnHeaders(some);
    for (const request of this.#requests)
      for (const body of [sentBy(request), traffic.answers.bodies.answers.get(request)])
        if (body) secrets.learnBody(textIn(body) ?? "");
  }

  #time(moment: number): number {
    return this.#recording.stopwatch.at(moment);
  }

  #line(text: string): string {
    return cut(this.#secrets.text(text), LONGEST.line);
  }

  #url(url: string): string {
    return cut(this.#secrets.url(url), LONGEST.url);
  }

  #moment(time: number, context: BrowserContext | undefined): Pick<TraceRequest, "step" | "time" | "user"> {
    const { steps, users } = this.#recording;
    const step = steps.findLast(({ firstStart }) => firstStart <= time) ?? steps[0];
    return { step: step?.index ?? 0, time: this.#time(time), user: context && users.get(context) };
  }

  #page(state: PageState, store: PageStore): TracePage {
    const { url, title, time, viewport, documents } = state;
    const isDropped = documents.some(({ parts }) => parts.isDropped);
    const notes = [...state.notes, ...(isDropped ? [`This page, or a frame of it, was left out ${OVER_LIMIT}.`] : [])];
    return {
      url: this.#url(url),
      title: this.#line(title),
      time: this.#time(time),
      viewport,
      document: store.store(state),
      note: notes.map((note) => this.#line(note)).join(" ") || undefined,
    };
  }

  #request(request: LoggedRequest): TraceRequest {
    const { method, url, type, status, failure, mocked, duration_ms, finishedAt, answerHeaders } = request;
    const { requests, answers } = this.#recording.traffic;
    return {
      ...withoutUnset({ status, mocked, duration_ms }),
      ...this.#moment(request.startedAt, requests.entries.get(request)),
      method: this.#line(method),
      url: this.#url(url),
      type,
      failure: failure && this.#line(failure),
      end: finishedAt && this.#time(finishedAt),
      headers: this.#secrets.headers(request.headers),
      body: this.#body(sentBy(request)),
      answer_headers: answerHeaders && this.#secrets.headers(answerHeaders),
      answer_body: this.#body(answers.bodies.answers.get(request)),
    };
  }

  #body(body: Answer | undefined): ContentId | undefined {
    if (!body) return undefined;
    const [{ bytes, size }, text] = [body, textIn(body)];
    const cutFrom = size > LONGEST_BODY ? size : undefined;
    if (cutFrom) this.#cutBodies++;
    if (text === undefined) {
      if (this.#secrets.areIn(bytes)) {
        this.#withheldBodies++;
        return undefined;
      }
      return this.#contents.add({ data: bytes.toString("base64", 0, LONGEST_BODY), base64: true, cut_from: cutFrom });
    }
    const masked = Buffer.from(this.#secrets.body(text));
    // The margin may end in the start of a secret, which is not recognised.
    const end = Math.min(LONGEST_BODY, masked.length - (size > bytes.length ? BODY_MARGIN : 0));
    return this.#contents.add({ data: masked.toString("utf8", 0, cutFrom && Math.max(0, end)), cut_from: cutFrom });
  }

  #console(): TraceConsoleEntry[] {
    return [...this.#recording.traffic.console.entries].map(([{ entry, time }, context]) => ({
      ...entry,
      ...this.#moment(time, context),
      text: cut(this.#secrets.body(entry.text), LONGEST.console),
      url: this.#url(entry.url),
    }));
  }

  #cuts({ withheld }: Assets): string[] {
    const { requests, console, answers } = this.#recording.traffic;
    const were = (amount: number, one: string, many: string, what: string): string | false =>
      amount > 0 && `${count(amount, `${one} was`, `${many} were`)} ${what}.`;
    const newest = `left out, because a trace keeps the last ${MOST_ENTRIES}`;
    return [
      this.#recording.hasDroppedPages && `The pages of some steps were left out ${OVER_LIMIT}.`,
      were(
        answers.assets.dropped,
        "picture, font or style sheet",
        "pictures, fonts or style sheets",
        `left out ${OVER_LIMIT}`,
      ),
      were(answers.bodies.dropped, "answer's body", "answers' bodies", `left out ${OVER_LIMIT}`),
      were(this.#cutBodies, "body", "bodies", `cut to the first ${LONGEST_BODY / 1024} KiB`),
      were(withheld + this.#withheldBodies, "binary file", "binary files", "left out for holding a secret"),
      were(requests.dropped, "request", "requests", newest),
      were(console.dropped, "console entry", "console entries", newest),
    ].filter((sentence) => sentence !== false);
  }
}

export function assembleTrace(recording: Recording, redactor: Redactor): Trace {
  return new Assembly(recording, redactor).trace();
}
