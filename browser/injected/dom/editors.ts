// A code editor takes the keys in a field that nobody sees, and draws the text by itself.
import { styleOf } from "./look.ts";
import { closest, parentOf } from "./tree.ts";
import { isVisible } from "./visibility.ts";

export const TUCKED_AWAY_PX = 4;
export const NO_EDITOR = "html,body,form,main,dialog";

const isClear = (colour: string): boolean => /^rgba\(.*, 0\)$/.test(colour);

function sidesOf(element: Element): number[] {
  const { width, height } = element.getBoundingClientRect();
  return [width, height];
}

const isThin = (element: Element): boolean => Math.min(...sidesOf(element)) <= TUCKED_AWAY_PX;

/** A field that is clipped away by a speck of its own, in something that shows. A closed panel keeps its width or height. */
export function isClippedField(field: Element): boolean {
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
  if (!(field instanceof HTMLTextAreaElement) || !isUnseen(field)) return null;
  if (!isOutOfSight(field) && !isClear(styleOf(field).caretColor)) return null;
  const editor = closest(parentOf(field), (ancestor) => !isThin(ancestor));
  return editor?.matches(NO_EDITOR) ? null : editor;
}
