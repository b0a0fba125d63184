// What the recorder's code in a page and Node say to each other. Shared with that code, so it imports only types.
import type { DurableTarget } from "../model/page-api.ts";

export const RECORDING_NAME = "snaprefRecording";

/** Dispatched on the window when a script goes back or forward. */
export const HISTORY_EVENT = "snapref-history";

/** CSS is matched in each document by itself, so this tells the top one from its frames. */
export const TOP_DOCUMENT = "body:has(iframe) *";

export const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

export type CheckKind = "visible" | "text" | "value";

/** An element, as it was at the moment of an event. */
export interface Seen {
  /** No other sighting, in any document, has the same. */
  id: string;
  /** Best first. Each had this element as its one match in its document. */
  targets: DurableTarget[];
  /** What a person calls it. */
  name: string;
}

/** A step that a person took. It is told as soon as it begins, and again whenever more is known of it. */
export interface PageStep<Target = Seen> {
  /** No other step, in any document, has the same. */
  id: string;
  verb: string;
  /** The fields that hold a target. */
  targets: Partial<Record<"target" | "to" | "until", Target>>;
  /** The other fields, and matchers, as a playbook writes them. */
  fields: Record<string, unknown>;
  /**
   * - `kept`: it belongs in the playbook.
   * - `if-effect`: it does once the page has answered it with a request, a navigation, a dialog or a tab.
   * - `left-out`: it does not, unless it is told again.
   */
  state: "kept" | "if-effect" | "left-out";
  /** More of its text may follow. */
  isUnderWay?: boolean;
  /** Its text must never be shown. */
  isSecret?: boolean;
  /** The names of the files that it hands to the page. */
  files?: string[];
  /** The person chose a folder, and this is the one file's path from the folder's parent. */
  folder?: string;
  /** What a reader of the playbook should know about it. */
  note?: string;
}

export interface ToolbarState {
  /** What the next click in the page does, in place of reaching the page. */
  tool?: CheckKind | "pick";
  /** How far its middle is from the left and the top, as shares of the viewport. */
  place?: { x: number; y: number };
  steps: number;
}

export type RecordingReport =
  | { step: PageStep }
  | { picked: Seen }
  | { toolbar: Partial<ToolbarState> }
  | { say: { title: string; text: string } }
  | { undo: true }
  /** All that a frame's texts and attributes now hold. */
  | { words: string[] }
  /** The recorder's own code threw this while it looked at an event. */
  | { failed: string }
  /** The document is going away. `itself` says that a script closed its tab. */
  | { leaving: { url: string; itself: boolean } }
  /** The tab is going back or forward because a script said so. */
  | { scriptedHistory: true };

/** The recorder in one document. */
export interface RecordingApi {
  /** May be called again at any time. */
  start(options: { testIdAttribute?: string; toolbar: boolean }): void;
  /** Something else was recorded, so no step of this document goes on. */
  interrupt(): void;
  stop(): void;
  showToolbar(state: ToolbarState): void;
  /** Shows a message beside the toolbar for a moment. */
  say(title: string, text: string): void;
  copy(text: string): Promise<string>;
}

/** The calls that pass an object by reference. */
export interface RecordingObjects<Node, FileObject> {
  /** Gives the reason, if the element cannot be checked in this way. */
  check(kind: CheckKind, element: Node | undefined): string | undefined;
  /** The page asked for files for this input, which may be in no document. */
  watchFiles(input: Node): void;
  file(step: string, index: number): FileObject | undefined;
  /** The field that a step entered text into. */
  field(step: string): Node | undefined;
}
