// The calls that Node makes into a page's isolated world, and their plain-data results. Shared with the injected code.
import type { RecordingReport } from "../recording/recording-api.ts";
import type { ClipboardPart, ClipboardReport } from "../clipboard/clipboard-api.ts";
import type { Line } from "../targets/line.ts";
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
}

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

/** `text` takes keys, `rich` is contenteditable, `picker` (date, colour, range) has its value set whole. */
export type ControlKind = "text" | "rich" | "picker" | "select" | "file" | "checkable" | "other";

export interface AimRequest {
  node: NodeId;
  /** Decides which control a label or wrapper stands for, and which states are required. */
  purpose: "press" | "hover" | "drop" | "fill" | "type" | "select" | "check";
  position?: Point;
  /** Scroll first, in the nth way, because an outer frame hid the point. */
  scroll?: number;
  /** Put the guard up in the same call, once the element is ready. */
  guard?: GuardKind;
}

export interface Aim extends Point {
  /** The control that will take the input. */
  node: NodeId;
  /** What the point is on: the control, or the widget that is drawn for it. */
  face: NodeId;
  kind: ControlKind;
  /** Its value is never shown: a password, card or code field. */
  secret: boolean;
  /** An ARIA combobox, or a button that says it opens a listbox. */
  opensList: boolean;
  role: string;
  name: string;
  viewport: { width: number; height: number };
}

/** The editor that a field passes its keys to. */
export interface CodeEditor {
  /** The text that it shows, with any line numbers. */
  drawing: string;
  /** The drawing has nothing but text, so an empty editor's is empty. */
  isBare: boolean;
  /** The page may take this for an Apple system, whose shortcuts differ. */
  mayBeMac: boolean;
}

export type GuardKind = "press" | "click" | "hover" | "tap" | "keys";

/** What the page saw of the input. `lost`: the element was replaced, moved or disabled before the release. */
export interface GuardReport {
  outcome: "none" | "hit" | "miss" | "lost";
  /** The control's state at its last input event, for when it is gone afterwards. */
  value?: string;
  checked?: boolean;
  /** All that the field held each time Enter was pressed in it, and at the end. */
  beforeEnter?: string;
  /** The page answered the press by drawing the element again, so no click followed. */
  unclicked?: boolean;
}

/** What a field that was given a secret holds now. */
export interface HeldReport {
  held: string;
}

/** What a document tells Node unasked. */
export type PageReport = GuardReport | HeldReport | ClipboardReport | { recorded: RecordingReport };

export interface FileContent {
  name: string;
  type: string;
  base64: string;
}

/** What became of files that were dragged into this document. */
export interface DropSigns {
  isAccepted: boolean;
  isDropped: boolean;
}

interface ListedLine {
  node: NodeId;
  line: Line;
  /** The row, list item or card that it is listed under. */
  under?: NodeId;
  inScope: boolean;
}

export interface ListedElement extends Identity, ListedLine {
  kind: "element";
  tag: string;
  visible: boolean;
  selector?: string;
  /** The selectors of the shadow hosts around it, outermost first. */
  hosts?: string[];
  type?: string;
  value?: string;
  valueRedacted?: boolean;
  placeholder?: string;
  href?: string;
  testId?: string;
  disabled?: boolean;
  checked?: boolean;
  rect?: Rect;
}

/** A line with no ref: a heading, alert or dialog, what other lines stand under, or the page's text or a cell. */
export interface Surrounding extends ListedLine {
  kind: "landmark" | "group" | "text";
}

export interface ListRequest {
  scopes: NodeId[] | null;
  hidden: boolean;
  rects: boolean;
  /** Selectors and links' addresses, which the text form does not show. */
  selectors: boolean;
  text: boolean;
}

export interface Listing {
  url: string;
  title: string;
  shadowRoots: number;
  items: (ListedElement | Surrounding | FrameMark)[];
  /** With `text`: the texts by which a target finds an element that has no text line. */
  otherTexts: string[];
}

export interface OutlineNode {
  role: string;
  name: string;
  states: string[];
  /** What a field holds, unless it is secret. */
  value?: string;
  valueRedacted?: boolean;
  children: (OutlineNode | FrameMark)[];
}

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

/** `arrangement`, `state` and `motion` are fingerprints, to compare before and after a drag. */
export interface DragSigns {
  /** Since the last look, an HTML5 drag began in this document, or was dropped in it. */
  isNative: boolean;
  wasDropped: boolean;
  /** What is drawn on a canvas cannot be compared. */
  hasCanvas: boolean;
  /** Which elements there are and in what order, and where the dragged one is. */
  arrangement: number;
  /** Every element's place, text and attributes, apart from the digits in texts. */
  state: number;
  /** Those digits, by element: they may be a clock's. */
  digits: Record<NodeId, string>;
  /** Where exactly the dragged element and those that scripts place are. It differs while one is sliding back. */
  motion: number;
  /** The markup makes the dragged element draggable. A library that sorts lists does so only at the press. */
  isDraggable: boolean;
}

export interface DropDownOption {
  label: string;
  value: string;
  selected: boolean;
  disabled: boolean;
}

export type LoadState = "domcontentloaded" | "load";

export interface PageApi {
  /** One level of a query: `within`, `has`, `near` and `nth` span frames, so Node applies them. Null scopes mean the whole document. */
  query(
    query: Query,
    scopes: NodeId[] | null,
    sightsOnlyMatch?: boolean,
  ): (Match | FrameMark)[] | { invalid: string } | NotReady;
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

  aim(request: AimRequest): Promise<Aim | NotReady>;
  /** Turns a place in a child frame's viewport, from 0 to 1 each way, into this frame's point, if nothing covers it. */
  aimAtFrame(frame: string, place: Point, mayScroll: boolean): Promise<Pick<Aim, "x" | "y" | "viewport"> | NotReady>;
  scrollIntoView(node: NodeId): Promise<{ rect: Rect } | NotReady>;
  /** Where a child frame's viewport lies in this one. */
  frameRect(frame: string): Rect | NotReady;
  /** Why a child frame is out of reach, if a modal or `inert` has put it there. */
  frameInertness(frame: string): NotReady | null;
  /** Lets input through only if it lands on `node`; with null, swallows it all. */
  guard(kind: GuardKind, node: NodeId | null): void;
  endGuard(): GuardReport;

  /** With `forKeys`, an element that does not have the focus yet must be uncovered, and a guard for keys is put up. */
  focus(
    node: NodeId,
    forKeys: boolean,
  ): { focused: boolean; guarded: boolean; role: string; name: string; secret: boolean } | NotReady;
  /** Focuses a field and selects its content, or moves to its end. In a code editor, only keys can do that. */
  beginTyping(
    node: NodeId,
    append: boolean,
  ): Promise<{ before: string; editor?: CodeEditor } | { focusOn: string } | NotReady>;
  /** What a field's code editor shows, once it has answered the last input. */
  editorDrawing(node: NodeId): Promise<string | NotReady>;
  /** What a field holds once the page has answered the last input. */
  laterValue(node: NodeId): Promise<string | NotReady>;
  /** If the focus is in this document and the guard lets it, enters text there. The page gets `input`, but no `beforeinput`. */
  insertText(text: string): void;
  /** Offers text to the focused field's handlers, without the clipboard. True if one of them took it. */
  paste(node: NodeId, text: string): boolean | NotReady;
  /** From now on, reports each new value of a field that was given a secret. */
  followSecret(node: NodeId): void;
  /** Whether the focus is in this document, and on what. */
  focused(): { node: NodeId; secret: boolean; takesText: boolean; text: string } | null;
  setPicker(node: NodeId, text: string): { accepted: boolean; value: string } | NotReady;
  selectOptions(
    node: NodeId,
    by: "label" | "value",
    wanted: string[],
  ): { selected: string[]; kept: boolean } | NotReady;
  /** What a `<select>` holds. `mayBePrompt`: that is nothing, or a first option such as "Choose…". */
  selection(node: NodeId, by: "label" | "value"): { selected: string[]; mayBePrompt: boolean } | NotReady;
  answered(): Promise<void>;
  /** Whether an ARIA option looks chosen, and a fingerprint of the text outside all lists. */
  choiceSigns(option: NodeId, label: string): { mayShow: boolean; text: number };
  /** `withView` counts scroll positions and selected text as state. */
  dragSigns(dragged: NodeId | null, withView: boolean): DragSigns;
  /** The lists of options that an ARIA combobox controls, or the listbox itself. `plain`: the list is an invisible one
   * for screen readers, and the rows that people see are drawn beside it with no role. */
  popupOf(node: NodeId): { nodes: NodeId[]; plain?: boolean } | NotReady;
  fileInput(node: NodeId): { node: NodeId | null; multiple: boolean; enabled: boolean } | NotReady;
  watchDrop(isOn: boolean): void;
  dropSigns(): DropSigns;
  /** Drops files with scripted events. False if the page did not accept them. */
  dropFiles(point: Point, files: FileContent[]): Promise<boolean>;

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
