// A code editor keeps its text to itself. It takes the keys in a field that nobody sees, or in the few lines that it draws.
import { styleOf } from "./look.ts";
import { closest, parentOf } from "./tree.ts";
import { isVisible } from "./visibility.ts";

export const TUCKED_AWAY_PX = 4;
export const NO_EDITOR = "html,body,form,main,dialog";

/** CodeMirror 6 and 5. Nothing else in the page tells them from an editor of rich text, which holds all its text. */
const EDITABLE_LINES = ":is(.cm-content, .CodeMirror-code)[contenteditable]";
const LINE = ".cm-line, .CodeMirror-line";

const isClear = (colour: string): boolean => /^rgba\(.*, 0\)$/.test(colour);

function sidesOf(element: Element): number[] {
  const { width, height } = element.getBoundingClientRect();
  return [width, height];
}

const isThin = (element: Element): boolean => Math.min(...sidesOf(element)) <= TUCKED_AWAY_PX;

/** What an element that takes text through the EditContext API, as Monaco's does, has been told of the text. */
export function editContextText(element: Element): string | undefined {
  return (element as { editContext?: { text: string } | null }).editContext?.text;
}

/** It lies at the caret, under the text that the editor draws. */
export const followsCaret = (field: Element): boolean =>
  editContextText(field) !== undefined &&
  styleOf(field).position === "absolute" &&
  !field.matches("canvas,[contenteditable]");

/** Monaco keeps a read-only `<textarea>` beside the element that takes the keys. */
export function fieldBehind(decoy: Element): Element {
  const parent = decoy.matches("textarea[readonly][aria-hidden=true]") && parentOf(decoy);
  return (parent && [...parent.children].find(followsCaret)) || decoy;
}

function boxAround(field: Element): Element | null {
  const editor = closest(parentOf(field), (ancestor) => !isThin(ancestor));
  return editor?.matches(NO_EDITOR) ? null : editor;
}

/**
 * A field that has no size, or is clipped away by a speck of its own, in something that shows. A closed panel keeps its
 * width or height.
 */
export function isClippedField(field: Element): boolean {
  if (followsCaret(field)) {
    const editor = isThin(field) && field.checkVisibility({ visibilityProperty: true }) && boxAround(field);
    return editor ? isVisible(editor) : false;
  }
  const speck = field instanceof HTMLTextAreaElement ? parentOf(field) : null;
  const editor = speck && parentOf(speck);
  if (!speck || !editor || speck.childElementCount > 1 || styleOf(field).position !== "absolute") return false;
  return (
    Math.max(...sidesOf(speck)) <= TUCKED_AWAY_PX &&
    styleOf(speck).overflow !== "visible" &&
    field.checkVisibility({ visibilityProperty: true }) &&
    !isThin(editor) &&
    isVisible(editor)
  );
}

const isOutOfSight = (field: Element): boolean =>
  isThin(field) || styleOf(field).opacity === "0" || isClippedField(field);

export function isUnseen(field: Element): boolean {
  return isOutOfSight(field) || isClear(styleOf(field).webkitTextFillColor);
}

/**
 * The editor that a field only passes keys to, so that the field holds a part of the text at most. A clear field that shows
 * its own caret lies over a coloured copy of its text, and holds all of it.
 */
export function editorFedBy(field: Element): Element | null {
  if (field.matches(EDITABLE_LINES)) return field;
  if (editContextText(field) !== undefined) return (followsCaret(field) && boxAround(field)) || field;
  if (!(field instanceof HTMLTextAreaElement) || !isUnseen(field)) return null;
  if (!isOutOfSight(field) && !isClear(styleOf(field).caretColor)) return null;
  return boxAround(field);
}

function codeIn(node: Node): string {
  if (node instanceof Text) return node.data.replaceAll("\u200b", "");
  const isWidget = node instanceof Element && node.matches("[contenteditable=false]");
  return isWidget ? "" : [...node.childNodes].map(codeIn).join("");
}

/** The text of an editor that is its own field, without line numbers or a placeholder. It may be only a part. */
export function ownText(editor: Element): string | undefined {
  if (!editor.matches(EDITABLE_LINES)) return editContextText(editor);
  return [...editor.querySelectorAll(LINE)].map(codeIn).join("\n");
}
