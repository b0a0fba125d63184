// What a target asks for, as plain data. Shared with the injected code, so it imports only types.
import type { LineDetails } from "./line.ts";

/** A whole text, compared after collapsing white space, or a regular expression. */
export type TextPattern = string | { source: string; flags: string };

/** The states that a target can ask for, each as true or false. */
export const STATE_KEYS = ["checked", "pressed", "selected", "expanded", "disabled"] as const;
export type StateKey = (typeof STATE_KEYS)[number];

/** The keys that hold another target. */
export const INNER_KEYS = ["within", "has", "near"] as const;

/** All given conditions must hold for one element. */
export interface Query extends Partial<Record<StateKey, boolean>> {
  /** A snapshot ref. It stands alone. */
  ref?: string;
  role?: string;
  /** With `role`: elements whose tag has that name match too, as for a bare `button`. */
  orTag?: boolean;
  name?: TextPattern;
  text?: TextPattern;
  /** `text` may be a part of the element's text. */
  textIsPart?: boolean;
  label?: TextPattern;
  placeholder?: TextPattern;
  testid?: TextPattern;
  xpath?: string;
  css?: string;
  /** `css` was not marked as CSS, and has a tag that may be a plain word. */
  mayBeWords?: boolean;
  /** A part of the element's text. */
  hasText?: TextPattern;
  /** The longer text that a durable target's `hasText` was cut from: half a secret could not be masked. */
  cutFrom?: string;
  hasNotText?: TextPattern;
  /** Of a heading, or of an item in a tree. */
  level?: number;
  /** What a snapshot's line says after its name. The target then finds only elements that have such a line. */
  details?: LineDetails;
  within?: Query;
  /** Something inside the element. It is looked for from there, as if the element were the whole page. */
  has?: Query;
  /** Of the elements that meet every other condition, the closest to this. */
  near?: Query;
  /** From 0; -1 is the last. */
  nth?: number;
  includeHidden?: boolean;
  /** A scope may be a match itself. */
  orScope?: boolean;
  /** In place of visible elements, the fields that code editors clip away. */
  clippedFields?: boolean;
  /** Go SnapRef's `selector`: of several matches the first wins, and a count includes hidden ones. */
  firstMatch?: boolean;
  /** What messages call `css`, when a verb wrote it and not the user. */
  shownAs?: string;
}

/** The target and every target in it, at any depth. */
export function withInnerTargets(query: Query | undefined): Query[] {
  return query ? [query, ...INNER_KEYS.flatMap((key) => withInnerTargets(query[key]))] : [];
}

export function holdsRef(query: Query | undefined): boolean {
  return withInnerTargets(query).some(({ ref }) => ref !== undefined);
}

/** Every role that a target may name. */
export const ROLES: ReadonlySet<string> = new Set(
  `alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox
  complementary contentinfo definition deletion dialog document emphasis feed figure form generic grid gridcell group
  heading image img insertion link list listbox listitem log main mark marquee math menu menubar menuitem
  menuitemcheckbox menuitemradio meter navigation note option paragraph progressbar radio radiogroup region row rowgroup
  rowheader scrollbar search searchbox separator slider spinbutton status strong subscript superscript switch tab table
  tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem`.split(/\s+/),
);

export const REF_PATTERN: RegExp = /^sr-[0-9a-f]{12}:e\d+$/;
