import { collapseSpace } from "../../../base/text.ts";
import type { TextPattern } from "../../targets/query.ts";
import { displayOf, perLook, styleOf } from "./look.ts";
import { childrenOf } from "./tree.ts";
import { isClosed } from "./visibility.ts";

const NO_TEXT = new Set(["script", "style", "noscript", "template", "head", "iframe", "textarea", "datalist"]);
const NOT_DRAWN = new Set(["title", "desc", "defs", "metadata", "video", "audio", "canvas", "object"]);
const BUTTON_INPUTS = new Set(["button", "submit", "reset"]);

export const isReadAsText = ({ localName }: Element): boolean => !NO_TEXT.has(localName) && !NOT_DRAWN.has(localName);

export function transformed(text: string, transform: string): string {
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  if (transform === "capitalize") return text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, (letter) => letter.toUpperCase());
  return text;
}

/** The children that are drawn: a closed `details` shows only its summary. */
export function drawnChildren(element: Element): Node[] {
  const children = childrenOf(element);
  if (element instanceof HTMLDetailsElement && !element.open) {
    return children.filter((child) => child instanceof Element && child.localName === "summary");
  }
  return styleOf(element).contentVisibility === "hidden" ? [] : children;
}

function separator(display: string): string {
  if (display === "table-cell") return "\t";
  return display.startsWith("inline") || display === "contents" || display.startsWith("ruby") ? "" : "\n";
}

/** White space that the page preserves is written as these non-characters, while the rest of it is tidied. */
const [SPACES, STAND_INS] = [" \t\n", "\ufdd0\ufdd1\ufdd2"];

function withStandIns(text: string, style: CSSStyleDeclaration): string {
  const collapse = style.getPropertyValue("white-space-collapse");
  if (collapse === "collapse") return text;
  const standIn = (space: string): string => STAND_INS.charAt(SPACES.indexOf(space.includes("\n") ? "\n" : space));
  return text.replace(collapse === "preserve-breaks" ? /[ \t]*\n[ \t]*/g : /[ \t\n]/g, standIn);
}

function textReader(options: {
  hidden: boolean;
  transform: boolean;
  standIns?: boolean;
  skipsClosed?: boolean;
}): (element: Element) => string {
  const read: (element: Element) => string = perLook((element) => {
    if (element instanceof HTMLBRElement) return options.standIns ? withStandIns("\n", styleOf(element)) : "\n";
    if (element instanceof HTMLInputElement) return BUTTON_INPUTS.has(element.type) ? element.value : "";
    if (element instanceof HTMLSelectElement && !options.hidden && !element.multiple && element.size <= 1) {
      return element.selectedOptions[0]?.label ?? "";
    }
    const style = styleOf(element);
    let text = "";
    for (const child of options.hidden ? childrenOf(element) : drawnChildren(element)) {
      if (child instanceof Text) {
        if (!options.hidden && style.visibility !== "visible") continue;
        const data =
          /[\t\r\n]| {2}/.test(child.data) && style.getPropertyValue("white-space-collapse") === "collapse"
            ? child.data.replace(/[ \t\r\n]+/g, " ")
            : child.data;
        const shown = options.transform ? transformed(data, style.textTransform) : data;
        text += options.standIns ? withStandIns(shown, style) : shown;
      } else if (child instanceof Element && isReadAsText(child)) {
        const display = displayOf(child);
        if (display === "none" && !options.hidden) continue;
        if (options.skipsClosed && isClosed(child)) continue;
        const gap = display === "none" ? "" : separator(display);
        text += gap + read(child) + gap;
      }
    }
    return text;
  });
  return read;
}

/** The text as a person reads it. */
export const shownText: (element: Element) => string = textReader({ hidden: false, transform: true });
/** The same text in the letter case of the markup, whatever `text-transform` does to it. */
export const writtenText: (element: Element) => string = textReader({ hidden: false, transform: false });
/** Hidden parts too. */
export const wholeText: (element: Element) => string = textReader({ hidden: true, transform: false });

const spacedText = {
  shown: textReader({ hidden: false, transform: true, standIns: true }),
  open: textReader({ hidden: false, transform: true, standIns: true, skipsClosed: true }),
  whole: textReader({ hidden: true, transform: false, standIns: true }),
};

/** Rendered text with its lines kept: the value of the `text` verb. */
export function readableText(element: Element, visible: boolean): string {
  if (element instanceof HTMLTextAreaElement) return element.value;
  // In an editor, an empty line parts the paragraphs.
  if (element.matches(":read-write") && styleOf(element).getPropertyValue("white-space-collapse") === "preserve")
    return (visible ? shownText : wholeText)(element).trim();
  return tidied(spacedText[visible ? "shown" : "whole"](element));
}

/** The readable text without that of closed panels, if they hold any. */
export function textOutsideClosedPanels(element: Element): string | undefined {
  const [open, shown] = [spacedText.open(element), spacedText.shown(element)];
  return open === shown ? undefined : tidied(open);
}

function tidied(spaced: string): string {
  return (
    spaced
      .replace(/[ \t\n]+/g, (gap) => (gap.includes("\n") ? "\n" : gap.includes("\t") ? "\t" : " "))
      // A line break at the end of a block starts no further line.
      .replaceAll("\ufdd2\n", "\n")
      .replace(/[\ufdd0-\ufdd2]/g, (standIn) => SPACES.charAt(STAND_INS.indexOf(standIn)))
      .trim()
  );
}

export type TextTest = (text: string) => boolean;

/** Tests page text against a pattern: the whole of it, or with `part` any part. */
export function textTest(pattern: TextPattern, part = false): TextTest {
  if (typeof pattern !== "string") {
    const regex = new RegExp(pattern.source, pattern.flags.replace(/[gy]/g, ""));
    return (text) => regex.test(collapseSpace(text));
  }
  const wanted = collapseSpace(pattern);
  return part ? (text) => collapseSpace(text).includes(wanted) : (text) => collapseSpace(text) === wanted;
}
