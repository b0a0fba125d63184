// A document as our script in the page hands it over: a growing list of parts, in which a part names others by their
// places. Each look adds only the parts that have changed, and their ancestors.

export type PartId = number;

/** Conditions of an element that styles can ask for and that its attributes do not tell. */
export const PSEUDO_CLASSES = [
  "hover",
  "active",
  "focus",
  "focus-visible",
  "focus-within",
  "target",
  "user-invalid",
] as const;

export const NAMESPACES = {
  html: "http://www.w3.org/1999/xhtml",
  svg: "http://www.w3.org/2000/svg",
  math: "http://www.w3.org/1998/Math/MathML",
} as const;

/** What an element is showing, beyond its attributes and children. */
export interface ElementLook {
  value?: string;
  checked?: boolean;
  mixed?: true;
  selected?: boolean;
  /** The names of a file input's files. */
  files?: string[];
  scroll?: [left: number, top: number];
  /** Some of `PSEUDO_CLASSES`, and `undefined` for a custom element that has no definition. */
  is?: string[];
  /** It is open above the page. A higher `order` lies on top. */
  layer?: { kind: "modal" | "popover"; order: number };
  /** A picture's own size, or the size that a canvas or a video is drawn at. */
  size?: [width: number, height: number];
  /** The styles that a script's animations give it. */
  animated?: string;
  /** The frame that it holds. */
  frame?: string;
}

export interface SheetPart {
  /** Where its relative URLs start, and where it came from unless it is `inline`. */
  url: string;
  inline?: true;
  media?: string;
  /** Runs of rules, each a text. Absent for another site's sheet, which a script may not read. */
  rules?: PartId[];
  /** The browser cannot write all of its rules out again, so the source is needed too. */
  lossy?: true;
  /** The source of an inline sheet that is `lossy`. */
  source?: PartId;
}

/** A document or a shadow root. */
export interface RootPart {
  children: (PartId | string)[];
  /** In the order of the cascade, the adopted ones last. */
  sheets: SheetPart[];
}

export interface ElementPart extends ElementLook {
  tag: string;
  /** Absent for HTML. */
  namespace?: string;
  node: number;
  attributes: [name: string, value: string][];
  /** Elements and texts. */
  children: (PartId | string)[];
  shadow?: PartId;
  /** The address of the picture that it shows. */
  source?: string;
  /** A text with the data URL of what it shows. */
  pixels?: PartId;
  secret?: true;
}

export interface DocumentPart extends RootPart {
  base: string;
  quirks: boolean;
  /** The answers to media queries that depend on the device, such as `hover: hover`. */
  media: string[];
}

export type Part = ElementPart | RootPart | DocumentPart | string;

export interface DocumentLook {
  root: PartId;
  /** The new parts as a JSON list, which is parsed only if the trace is kept. */
  parts: string;
  title: string;
  viewport: { width: number; height: number };
  /** What could not be recorded, in whole sentences. */
  gaps: string[];
}

export interface LookRequest {
  /** The list of parts starts again whenever this differs from the last request's. */
  list: string;
  /** Also looks for changes that are too costly to look for at every step. */
  thorough: boolean;
}
