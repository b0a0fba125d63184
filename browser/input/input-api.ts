// The calls into a page that aim, guard and read back input, and their plain-data results. Shared with the injected code.
import type { NodeId, NotReady, Point, Rect } from "../model/page-api.ts";

/** `text` takes keys, `rich` is contenteditable, `picker` (date, colour, range) has its value set whole. */
export type ControlKind = "text" | "rich" | "picker" | "select" | "file" | "checkable" | "other";

export interface AimRequest {
  /** Decides which control a label or wrapper stands for, and which states are required. */
  purpose: "press" | "hover" | "drop" | "fill" | "type" | "select" | "check";
  position?: Point;
  /** Scroll first, in the nth way, because an outer frame hid the point. */
  scroll?: number;
  /** Put the guard up in the same call, once the element is ready. */
  guard?: GuardKind;
  /** Do `beginTyping` in the same call, once the element is ready, if it takes keys and is not secret. */
  typing?: { append: boolean };
}

export type TypingStart = { before: string; editor?: CodeEditor } | { focusOn: string } | NotReady;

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
  /** Set if `typing` has begun. */
  typing?: TypingStart;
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

export interface InputCalls {
  aim(node: NodeId, request: AimRequest): Promise<Aim | NotReady>;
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
  beginTyping(node: NodeId, append: boolean): Promise<TypingStart>;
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
}
