// What is noted of an element so that it can be recognised on another day. Shared with the injected code.

/** Not yet masked. It never holds what was entered into a field. */
export interface Sighting {
  tag: string;
  role: string;
  /** A `field` takes text or a choice, and a `control` is pressed. */
  kind: "field" | "control" | "content";
  name: string;
  /** Its text or label as the markup has it, which is cheap enough to read for its `peers` too. */
  words: string;
  /** Also `testid`, whichever attribute holds that, and `icon` for the picture inside it. */
  attributes: Record<string, string>;
  /** The first fields of the form that it belongs to or submits. */
  form?: string[];
  submits?: true;
  hidden?: true;
  disabled?: true;
  /** The page's path and fragment. */
  page: string;
  /** The name or heading of the nearest thing around it that has one. */
  region: string;
  /** The title of the dialog that it is in. */
  dialog?: string;
  /** The elements around it, innermost first, each as `tag#id.class`. */
  path: string[];
  /** Its place among its parent's elements. */
  index: number;
  /** The nearest texts on either side, apart from its own label. */
  before: string;
  after: string;
  /** The first texts of its row or card, apart from those of buttons and labels. */
  around: string[];
  inRow?: true;
  /** The `words`, `#id` and `@testid` of the nearest other elements of its kind. */
  peers: string[];
  /** How many other elements have its `words` or its test id. */
  twins: number;
}
