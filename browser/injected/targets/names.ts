// Accessible names as Chrome computes them. docs/project/architecture.md says why this is not the library's computation.
import { collapseSpace } from "../../../base/text.ts";
import { isSecretField } from "../input/controls.ts";
import { perLook, styleOf } from "../dom/look.ts";
import { roleOf } from "./roles.ts";
import { drawnChildren, shownText, transformed } from "../dom/text.ts";
import { childrenOf, referencedBy } from "../dom/tree.ts";
import { labelsOf } from "../dom/visibility.ts";

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));
const NAMED_BY_CONTENT = words(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox
  menuitemradio option radio row rowheader switch tab term tooltip treeitem`);
/** Containers whose content is not part of the name of something around them. */
const KEEPS_CONTENT = words(`alert alertdialog application article banner complementary dialog document feed figure form
  grid img listbox log main marquee menu menubar navigation radiogroup search status tablist tabpanel timer toolbar tree
  treegrid`);
const RANGES = words("meter progressbar scrollbar slider spinbutton");
const UNREAD = words("script style noscript template iframe desc metadata");
const CAPTIONS: Record<string, string> = { fieldset: "legend", table: "caption", svg: "title" };
const DEFAULT_CAPTIONS: Record<string, string> = {
  submit: "Submit",
  reset: "Reset",
  image: "Submit",
  file: "Choose File",
};

interface Walk {
  root: Element;
  seen: Set<Element>;
  /** Inside `aria-labelledby`, which is followed only once. */
  referenced: boolean;
  /** The walk began at a hidden element, so hidden parts count. */
  hidden: boolean;
  letterCase: { asWritten: boolean; transformed: boolean };
}

const attribute = (element: Element, name: string): string => element.getAttribute(name)?.trim() ?? "";

function isHidden(element: Element): boolean {
  const { display, visibility } = styleOf(element);
  return display === "none" || visibility !== "visible" || element.getAttribute("aria-hidden") === "true";
}

const isUnrendered = (element: Element): boolean =>
  isHidden(element) || (!element.checkVisibility() && styleOf(element).display !== "contents");

function generatedText(element: Element, pseudo: string): string {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (!content.includes('"') || style.display === "none" || style.visibility !== "visible") return "";
  const tokens: string[] = content.match(/url\("(?:[^"\\]|\\.)*"\)|"(?:[^"\\]|\\.)*"|\//g) ?? [];
  // What follows a slash is the alternative text.
  const text = tokens
    .slice(tokens.lastIndexOf("/") + 1)
    .filter((token) => token.startsWith('"'))
    .map((token) =>
      token
        .slice(1, -1)
        .replace(
          /\\([\da-f]+) ?|\\(.)/gi,
          (_, hex?: string, plain?: string) => plain ?? String.fromCodePoint(Number.parseInt(hex ?? "20", 16)),
        ),
    )
    .join("");
  return style.display === "inline" && !tokens.includes("/") ? text : ` ${text} `;
}

function contentName(element: Element, walk: Walk): string {
  let text = "";
  const { textTransform } = styleOf(element);
  if (textTransform !== "none") walk.letterCase.transformed = true;
  const children = walk.hidden ? childrenOf(element) : drawnChildren(element);
  for (const child of [...children, ...referencedBy(element, "aria-owns")]) {
    if (child instanceof Text) text += walk.letterCase.asWritten ? child.data : transformed(child.data, textTransform);
    else if (child instanceof HTMLBRElement) text += " ";
    else if (child instanceof Element && !UNREAD.has(child.localName) && (walk.hidden || !isHidden(child))) {
      const part = partName(child, walk);
      text += styleOf(child).display === "inline" ? part : ` ${part} `;
    }
  }
  return generatedText(element, "::before") + text + generatedText(element, "::after");
}

/** The value that a control lends to the label it sits in. */
function embeddedValue(element: Element, role: string): string | undefined {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.label).join(" ");
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  if (isField && isSecretField(element)) return undefined;
  if (RANGES.has(role)) {
    return (
      attribute(element, "aria-valuetext") ||
      attribute(element, "aria-valuenow") ||
      (isField ? element.value : undefined)
    );
  }
  return (isField && ["textbox", "searchbox", "combobox"].includes(role) && element.value) || undefined;
}

function referencedName(element: Element, walk: Walk): string {
  if (walk.referenced) return "";
  return referencedBy(element, "aria-labelledby")
    .map((label) => {
      const inner = { ...walk, seen: new Set<Element>(), referenced: true, hidden: isUnrendered(label) };
      return label === element ? ownName(label, inner, true) : partName(label, inner, true);
    })
    .join(" ");
}

function nativeName(element: Element, walk: Walk): string {
  const labels = labelsOf(element)
    .filter((label) => walk.hidden || styleOf(label).display !== "none")
    .map((label) => partName(label, walk));
  if (labels.join("").trim()) return labels.join(" ");
  if (element instanceof HTMLInputElement) {
    const { type } = element;
    if (type === "image") return attribute(element, "alt") || element.value || attribute(element, "title") || "Submit";
    if (type === "button" || type === "submit" || type === "reset")
      return element.getAttribute("value") ?? DEFAULT_CAPTIONS[type] ?? "";
    return DEFAULT_CAPTIONS[type] ?? "";
  }
  if (element.matches("img,area")) return attribute(element, "alt");
  if (element.matches("option,optgroup")) return attribute(element, "label");
  if (!Object.hasOwn(CAPTIONS, element.localName)) return "";
  const caption = element.querySelector(`:scope > ${CAPTIONS[element.localName]}`);
  if (!caption) return "";
  return caption instanceof SVGElement ? caption.textContent : contentName(caption, walk);
}

function ownName(element: Element, walk: Walk, fromContent: boolean): string {
  walk.seen.add(element);
  const given =
    referencedName(element, walk).trim() || attribute(element, "aria-label") || nativeName(element, walk).trim();
  // A name that is not the element's text stands apart from the words around it.
  if (given) return ` ${given} `;
  const content = fromContent && !element.matches("textarea,select") ? contentName(element, walk) : "";
  if (content.trim()) return content;
  const named = element === walk.root || walk.referenced || roleOf(element) !== "generic";
  const hint =
    (named && attribute(element, "title")) ||
    attribute(element, "placeholder") ||
    attribute(element, "aria-placeholder");
  return hint ? ` ${hint} ` : content;
}

function partName(element: Element, walk: Walk, referenced = false): string {
  if (walk.seen.has(element) || (element === walk.root && !referenced)) return "";
  const role = roleOf(element);
  const value = embeddedValue(element, role);
  if (value !== undefined) return ` ${value} `;
  if (role === "generic" && element instanceof HTMLImageElement) return "";
  const isSubtree = role === "group" && roleOf(walk.root) === "treeitem";
  return ownName(element, walk, walk.referenced || !(KEEPS_CONTENT.has(role) || isSubtree));
}

const startAt = (root: Element, asWritten = false): Walk => ({
  root,
  seen: new Set([root]),
  referenced: false,
  hidden: isUnrendered(root),
  letterCase: { asWritten, transformed: false },
});

/** The name, and after it the name in the markup's letter case if `text-transform` makes that another. */
function spellings(element: Element, fromContent: boolean): string[] {
  const walk = startAt(element);
  const names = [ownName(element, walk, fromContent)];
  if (walk.letterCase.transformed) names.push(ownName(element, startAt(element, true), fromContent));
  return names.map(collapseSpace);
}

/** For something clickable that has no role, what it says stands in for a name. */
export const captionsOf: (element: Element) => string[] = perLook((element) =>
  spellings(element, roleOf(element) === "generic" || NAMED_BY_CONTENT.has(roleOf(element))),
);

export function captionOf(element: Element): string {
  return captionsOf(element)[0] ?? "";
}

export function nameOf(element: Element): string {
  return roleOf(element) === "generic" ? (spellings(element, false)[0] ?? "") : captionOf(element);
}

/** Each way in which the element is labelled: `aria-labelledby`, `aria-label` and its `<label>`s, in each spelling. */
export function labelTexts(element: Element): string[] {
  const labels = labelsOf(element);
  if (labels.length === 0 && !element.hasAttribute("aria-label") && !element.hasAttribute("aria-labelledby")) return [];
  const texts = [false, true].flatMap((asWritten) => [
    referencedName(element, startAt(element, asWritten)),
    attribute(element, "aria-label"),
    ...labels.map((label) => partName(label, { ...startAt(element, asWritten), hidden: isUnrendered(label) })),
  ]);
  // A required field's star is often hidden from the name, but people see it.
  return [...texts, ...labels.map(shownText)].filter((text) => text.trim());
}
