// What a document lists for a snapshot or an outline, as plain data. Shared with the injected code.
import type { FrameMark, Identity, NodeId, Rect } from "../model/page-api.ts";
import type { Line } from "../targets/line.ts";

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
