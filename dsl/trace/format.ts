// A trace: what one attempt's pages looked like and did, already masked. It is stored as gzipped JSON.
import type { ConsoleEntry, ElementLook, RequestEntry } from "../../browser/index.ts";

export const TRACE_VERSION = 1;

/** The place of a piece of content in `Trace.contents`, where equal pieces are stored once. */
export type ContentId = number;

export interface Content {
  /** Text, or bytes in base64. */
  data: string;
  base64?: true;
  /** The whole size in bytes, when `data` is only its start. */
  cut_from?: number;
}

/** A tab at one moment. */
export interface TracePage {
  url: string;
  title: string;
  /** In milliseconds since the attempt began, without its pauses, as are all times in a trace. */
  time: number;
  viewport: { width: number; height: number };
  /** The tab's document with its frames. Only the replay reads it. */
  document: ContentId;
  /** Why this is an earlier state of the page or not all of it, such as an open dialog. */
  note?: string;
}

export interface TraceStep {
  /** The step's `index` in the attempt's result. */
  index: number;
  start: number;
  end: number;
  /** Absent for the main user. */
  user?: string;
  /** Places in `Trace.pages`. Absent while no tab is open. */
  before?: number;
  after?: number;
  /** The element that the step acted on or read, as the replay of `before` and `after` knows it. */
  element?: string;
  /** Where the pointer went, in CSS pixels of the tab's viewport. */
  point?: { x: number; y: number };
  /** What the step waited for, in order. */
  waits?: { time: number; for: string }[];
}

interface Moment {
  /** The index of the step that was running or had last run. */
  step: number;
  time: number;
  user?: string;
}

export interface TraceRequest extends Omit<RequestEntry, "answer">, Moment {
  /** When its last byte came or it failed. */
  end?: number;
  headers: Record<string, string>;
  body?: ContentId;
  answer_headers?: Record<string, string>;
  answer_body?: ContentId;
}

export type TraceConsoleEntry = ConsoleEntry & Moment;

export interface Trace {
  version: typeof TRACE_VERSION;
  steps: TraceStep[];
  pages: TracePage[];
  requests: TraceRequest[];
  console: TraceConsoleEntry[];
  contents: Content[];
  /** What was left out to keep within the limits, in whole sentences. */
  cuts: string[];
}

/** The content that `TracePage.document` names, as JSON. */
export interface StoredPage {
  /** The top document first. */
  documents: StoredDocument[];
}

/** An element, a text, or a content that holds an element as JSON. */
export type StoredNode = StoredElement | string | ContentId;

export interface StoredSheet {
  media?: string;
  /** Contents that make the sheet when they are joined. */
  rules: ContentId[];
  /** The sheet as it was loaded, where `rules` lack something that the browser could not write out. */
  source?: ContentId;
}

export interface StoredRoot {
  children?: StoredNode[];
  sheets?: StoredSheet[];
}

export interface StoredDocument extends StoredRoot {
  /** The `frame` of the element that holds it. */
  frame: string;
  quirks?: true;
  /** The media queries about the device that held, such as `hover: hover`. */
  media: string[];
}

export interface StoredElement extends ElementLook {
  tag: string;
  /** Absent for HTML. */
  namespace?: string;
  /** Only where a step's `element` names it. */
  id?: string;
  attributes?: [name: string, value: string][];
  children?: StoredNode[];
  shadow?: StoredRoot;
  /** A content with the data URL of the picture that it shows, or of the file that a `<use>` draws from. */
  picture?: ContentId;
}

/** In styles, `url("snapref:7")` stands for the data URL in content 7. */
export const CONTENT_SCHEME = "snapref:";
