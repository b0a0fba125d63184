// A snapshot's line as plain data, and how it is spelt. Shared with the injected code, so it imports nothing.

/** Written as `key="text"`, in this order. */
export const LINE_TEXTS = ["value", "placeholder", "text", "id", "testid", "title"] as const;

/** Each state, and the word for its absence. */
export const LINE_STATES = {
  checked: "unchecked",
  mixed: "unmixed",
  pressed: "unpressed",
  selected: "unselected",
  expanded: "collapsed",
  invalid: "valid",
  disabled: "enabled",
  hidden: "visible",
} as const;

/** Ends a dialog element's line, so that nobody takes it for one that the `dialog` step answers. It is no condition. */
export const IN_PAGE = "in-page";

export type LineText = (typeof LINE_TEXTS)[number];
export type LineState = keyof typeof LINE_STATES;

/** What a line says after its name. `plain` marks page text that the target `text "…"` alone would not find. */
export type LineDetails = Partial<Record<LineText, string> & Record<LineState | "plain", boolean>>;
export type DetailKey = keyof LineDetails;

export const DETAIL_KEYS: readonly DetailKey[] = [...LINE_TEXTS, ...(Object.keys(LINE_STATES) as LineState[]), "plain"];

export interface Line {
  /** An ARIA role, or `text`. */
  role: string;
  name: string;
  /** All that is so of the element. What is missing here is empty or false. */
  facts: LineDetails;
  /** The facts that are written out. */
  shows: DetailKey[];
}

export const factOf = (facts: LineDetails, key: DetailKey): string | boolean =>
  facts[key] ?? (LINE_TEXTS.some((text) => text === key) ? "" : false);
