// What a person sees of a running test's page, and can do in it. Plain data, already masked.
import type { Button, CheckKind, Point } from "../../browser/index.ts";

export type { CheckKind };

/** In CSS pixels, from the top left corner of the tab's viewport. */
export interface Box extends Point {
  width: number;
  height: number;
}

/** All that a picture of the page does not show. */
export interface LiveState {
  /** Of every user of the test. */
  tabs: { id: string; url: string; user?: string }[];
  /** The id of the tab that is shown. */
  shown?: string;
  /** In CSS pixels. A picture may have more or fewer pixels than this. */
  viewport: { width: number; height: number };
  dialog?: { type: "alert" | "confirm" | "prompt" | "beforeunload"; message: string; defaultPrompt: string };
  /** The page has asked for files. */
  chooser?: { multiple: boolean };
  /** A `<select>` was clicked. A browser draws its list outside the page, so no picture has it. */
  list?: { box: Box; options: { label: string; selected: boolean; disabled: boolean }[] };
  /** While recording: each step so far, as it is written in the playbook. */
  recorded?: string[];
}

/** The fields of keys are those of a KeyboardEvent. */
export type LiveInput =
  | ({ type: "move" } & Point)
  /** `clicks` is 2 for the second press of a double click. */
  | ({ type: "down" | "up"; button: Button; clicks: number } & Point)
  | ({ type: "wheel"; by: Point } & Point)
  | { type: "keydown" | "keyup"; key: string; code: string; keyCode: number; location: number }
  /** From the clipboard or an input method. */
  | { type: "text"; text: string }
  /** The view has lost the focus, so it will not hear when keys and buttons are let go. */
  | { type: "release" };

export interface Picked {
  box: Box;
  /** As a playbook would have it, on one line. Absent if no target finds this element alone. */
  target?: string;
  /** The target goes by the element's position, so it is lost when the page changes. */
  positional?: boolean;
  /** It is a field, whose value can be checked. */
  hasValue: boolean;
}

/** Each is refused unless the test is paused. */
export interface LiveCommands {
  input(events: LiveInput[]): void;
  /** What a person means by pointing here. */
  pick(point: Point): Picked | undefined;
  /** What a step with this target would choose from. `reveal` scrolls the first match into view. Only 100 get a box. */
  match(request: { target: string; reveal?: boolean }): { count: number; boxes: Box[] };
  showTab(request: { id: string }): void;
  go(request: { to: "back" | "forward" | "reload" } | { url: string }): void;
  answerDialog(request: { accept: boolean; text?: string }): void;
  /** Paths from the project's folder. With none, the chooser is cancelled. */
  chooseFiles(request: { paths: string[] }): void;
  /** Without `index`, the list is closed. */
  chooseOption(request: { index?: number }): void;
  /** While recording: adds a check of the element at this point. */
  addCheck(request: { kind: CheckKind; at: Point }): void;
  /** While recording: takes the last step out. */
  undo(): void;
}
