// The calls that Node makes into a page's isolated world, and their plain-data results. Shared with the injected code.
import type { RecordingReport } from "../recording/recording-api.ts";
import type { ClipboardPart, ClipboardReport } from "../clipboard/clipboard-api.ts";
import type { GuardReport, HeldReport, InputCalls } from "../input/input-api.ts";
import type { Listing, ListRequest, OutlineNode } from "../reading/listing-api.ts";
import type { Query } from "../targets/query.ts";
import type { Sighting } from "../targets/sighting-api.ts";
import type { DocumentLook, LookRequest } from "../trace/parts.ts";
import type { PendingWork, WorkQuestion } from "../work/work-api.ts";

/** The isolated world's entry point, and its way to report to Node unasked. */
export const ENTRY_NAME = "snaprefCall";
export const REPORT_NAME = "snaprefReport";
/** Dispatched on each element that has a click listener, which only the page's own world can see. */
export const LISTENER_EVENT = "snapref-has-listener";

/** "Not yet", with the reason as the end of a sentence about the element: "is disabled". */
export interface NotReady {
  notReady: string;
  /** Page text that completes the reason, such as the covering element. Not yet masked or cut. */
  detail?: string;
  /** The element or its document is gone. */
  gone?: boolean;
}

export function isNotReady(value: unknown): value is NotReady {
  return typeof value === "object" && value !== null && "notReady" in value;
}

/** An element's number within its document. */
export type NodeId = number;

export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point {
  w: number;
  h: number;
}

/** Stands where a child frame's content belongs in a list that is in document order. */
export interface FrameMark {
  frame: string;
  /** The frame's element is a scope, or lies within one. */
  inScope: boolean;
  inert: boolean;
  visible: boolean;
  selector?: string;
}

export interface Match {
  node: NodeId;
  inert?: boolean;
  /** It lacks the name that was asked for, and only a snapshot calls it so. Any match in another frame comes first. */
  lastResort?: boolean;
  sighting?: Sighting;
  /** To the `call` that was asked of an only match. */
  answer?: unknown;
}

export type ElementMethod = "aim" | "text" | "value" | "attribute" | "style" | "state";

type ArgumentsAfterNode<Method extends ElementMethod> =
  Parameters<PageApi[Method]> extends [NodeId, ...infer Rest] ? Rest : never;

/** A call about one element, without that element. */
export type CallOf<Method extends ElementMethod> = [Method, ...ArgumentsAfterNode<Method>];
export type ElementCall = [ElementMethod, ...unknown[]];

/** What a query goes on to do if it has exactly one match, which saves a call for each. */
export interface ForOnlyMatch {
  sights?: boolean;
  call?: ElementCall;
  /** By `Date.now`. A page that was blocked until after this must not scroll or move the focus for a step that has ended. */
  callBy?: number;
}

export type Matches = (Match | FrameMark)[] | { invalid: string } | NotReady;

export interface Sighted {
  node: NodeId;
  sighting: Sighting;
}

/** What a ref remembers of its element. */
export interface Identity {
  role: string;
  name: string;
  /** The text of its row: as shown, and with hidden parts too, which does not change on hover. */
  row?: { shown: string; whole: string };
}

export interface Description extends Identity {
  /** Such as `<div id="wall">`. */
  markup: string;
  text: string;
  visible: boolean;
  ariaHidden: boolean;
}

export type Reading<T> = { read: T } | NotReady;

export interface FieldValue {
  text: string | string[];
  secret: boolean;
}

export interface ElementState {
  attached: boolean;
  /** Null when it cannot be checked. */
  checked: boolean | "mixed" | null;
  radio: boolean;
  /** An `<input>`, whose state the browser keeps. */
  native: boolean;
  /** It is visible, or drawn by its label. */
  shown: boolean;
  /** A selected option of a list that takes several. */
  chosenAmongMany: boolean;
  enabled: boolean;
  editable: boolean;
  focused: boolean;
  /** These three are null for an element that cannot have the state. */
  expanded: boolean | null;
  selected: boolean | null;
  pressed: boolean | "mixed" | null;
  invalid: boolean;
}

/** What a document tells Node unasked. */
export type PageReport = GuardReport | HeldReport | ClipboardReport | { recorded: RecordingReport };

export interface PageMetrics {
  viewport: { width: number; height: number };
  document: { width: number; height: number };
  /** From the top left corner of the whole document, whichever way its text runs. */
  scroll: Point;
  /** The part of the document on the screen. On a phone it can be smaller than the viewport. */
  visual: Point & { width: number; height: number };
}

export interface DurableTarget {
  query: Query;
  /** Nothing but its place in the document tells the element from others. */
  positional: boolean;
  /** It goes by an id or attribute with a number in it, which may only be the element's place. */
  numbered?: boolean;
}

export interface PageNews {
  title: string;
  /** The alerts, status messages and dialog elements that are showing. */
  notices: { role: string; text: string }[];
}

export interface DropDownOption {
  label: string;
  value: string;
  selected: boolean;
  disabled: boolean;
}

export type LoadState = "domcontentloaded" | "load";

export interface PageApi extends InputCalls {
  /** One level of a query: `within`, `has`, `near` and `nth` span frames, so Node applies them. Null scopes mean the whole document. */
  query(query: Query, scopes: NodeId[] | null, forOnlyMatch?: ForOnlyMatch): Matches | Promise<Matches>;
  /** For each of `nodes`, whether one of `parts` or of the child frames lies inside it. */
  holds(nodes: NodeId[], parts: NodeId[], frames: string[]): boolean[] | NotReady;
  /** The boxes around the text of each of `words`, then those of `nodes`. */
  boxes(words: NodeId[], nodes: NodeId[]): Rect[] | NotReady;
  /** What a person means by pointing here. `frame` is set if that is a child frame's element. */
  pointedAt(point: Point): { node: NodeId; frame?: string } | null;
  /** Null unless the element is a `<select>` that opens a list when it is clicked. */
  dropDownOptions(node: NodeId): DropDownOption[] | null | NotReady;
  /** Elements that resemble what `query` asks for. */
  lookalikes(query: Query): Description[];
  /** For a part of a button that holds all its text, the button. */
  sighted(node: NodeId): Sighted | NotReady;
  sightedLike(earlier: Sighting): Sighted[];
  describe(node: NodeId): Description | NotReady;
  identify(node: NodeId, withRow: boolean | "if-needed"): Identity | NotReady;
  /** With `withOpen`, `open` is the text without that of closed panels, if the two differ. */
  text(node: NodeId, withOpen?: boolean): { read: string; open?: string } | NotReady;
  /** The texts of several elements at one moment. */
  texts(nodes: NodeId[]): string[] | NotReady;
  /** A computed value. Null if the browser has no such property. */
  style(node: NodeId, property: string): Reading<string | null>;
  /** Whether any part of it lies in the tab's viewport, and is not clipped away by a scroller or a frame. */
  inViewport(node: NodeId): Promise<Reading<boolean>>;
  value(node: NodeId): Reading<FieldValue | null>;
  state(node: NodeId): Reading<ElementState>;
  visible(node: NodeId): Reading<boolean>;
  attribute(node: NodeId, name: string): { read: string | null; secret: boolean } | NotReady;
  /** The control's state, even after it has left the document. */
  lastState(node: NodeId): ElementState | NotReady;
  list(request: ListRequest): Listing | NotReady;
  outline(node: NodeId | null, masked: NodeId[]): (OutlineNode | FrameMark)[] | NotReady;
  document(): { url: string; title: string };
  html(): string;
  recordDocument(request: LookRequest): DocumentLook;
  news(): PageNews;
  /** The name or text of a dialog that lies in front of the element, or with null in front of the page. */
  dialogInFront(node: NodeId | null): string | null;
  /** The best target, after the first `skip`, that matches only this element in its document. */
  durableTarget(node: NodeId, skip: number): DurableTarget | NotReady;
  /** The element that holds a child frame. */
  frameElement(frame: string): { node: NodeId } | NotReady;

  loaded(state: LoadState): Promise<{ url: string }>;
  /** Resolves at the next change of the document, or after `ms`. */
  changed(ms: number): Promise<void>;
  /** What the page has started and not finished. `nextAction` numbers the action that may follow. */
  pendingWork(question: WorkQuestion, nextAction: number): Promise<PendingWork[]>;
  /** `pendingWork` and then `query`. A page that is not idle after one task does not hold up the query any longer. */
  workAndQuery(
    question: WorkQuestion,
    nextAction: number,
    ...query: Parameters<PageApi["query"]>
  ): Promise<{ isIdle: boolean; matches: Matches }>;
  /** Whether the action with that number made the element appear. */
  appeared(node: NodeId, action: number): boolean | NotReady;
  /** Whether a CSS animation or transition is running that will end. */
  isAnimating(): boolean;
  nextFrame(): Promise<void>;
  /** Resolves once the document has been drawn as it is now, or has proved not to be drawn at all. */
  drawn(): Promise<void>;
  /** Resolves after a few frames in which nothing scrolled. */
  scrollEnded(quietFrames: number): Promise<void>;
  isAtScrollEnd(point: Point, by: Point): boolean;
  /** The visible height of the element's nearest scroller. */
  scrollerHeight(node: NodeId): number | NotReady;

  /** Reports any copy that has ended, and says whether one is still under way. */
  isCopying(): boolean;
  /** Until this is called with null, the paste shortcut pastes these parts. True if the document has the focus. */
  offerPaste(parts: ClipboardPart[] | null): boolean;
  hasPasted(): boolean;
  /** For a document that has asked to read the clipboard. */
  answerRead(parts: ClipboardPart[]): void;

  metrics(): PageMetrics;
  fieldValues(): { node: NodeId; value: string; secret: boolean }[];
  /** Readies the page for a picture, until `unpose`. `still` also waits for fonts and stops animations and the caret. */
  pose(request: { boxes: NodeId[]; dots: NodeId[]; still: boolean }): Promise<void>;
  unpose(): void;
  /** Call with true before a picture that reaches beyond the viewport, and with false after it. */
  hideResizes(isPosing: boolean): void;
  /** Until `endConcealing`, these fields and every one that looks secret show dots. */
  concealSecrets(nodes: NodeId[]): void;
  concealFocused(): void;
  endConcealing(): void;
}

/** The calls that every document can answer from its start. Each tab pays for their code, so the others are sent later. */
export const START_METHODS = [
  "query",
  "sighted",
  "text",
  "texts",
  "style",
  "inViewport",
  "value",
  "state",
  "visible",
  "attribute",
  "lastState",
  "document",
  "frameElement",
  "loaded",
  "changed",
  "pendingWork",
  "workAndQuery",
  "appeared",
  "isAnimating",
  "nextFrame",
  "drawn",
  "scrollEnded",
  "aim",
  "guard",
  "endGuard",
  "focus",
  "beginTyping",
  "editorDrawing",
  "laterValue",
  "insertText",
  "paste",
  "followSecret",
  "focused",
  "answered",
  "isCopying",
  "offerPaste",
  "hasPasted",
  "answerRead",
  "hideResizes",
  "concealSecrets",
  "concealFocused",
  "endConcealing",
] as const;

export type StartMethod = (typeof START_METHODS)[number];
