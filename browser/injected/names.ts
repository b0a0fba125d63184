// Accessible names as Chrome computes them. docs/architecture.md says why this is not the library's computation.
import { collapseSpace } from "../../base/text.ts";
import { isSecretField } from "./controls.ts";
import { perLook, styleOf } from "./look.ts";
import { roleOf } from "./roles.ts";
import { drawnChildren } from "./text.ts";
import { childrenOf, referencedBy } from "./tree.ts";
import { labelsOf } from "./visibility.ts";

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
  const children = walk.hidden ? childrenOf(element) : drawnChildren(element);
  for (const child of [...children, ...referencedBy(element, "aria-owns")]) {
    if (child instanceof Text) text += child.data;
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
  return ownName(element, walk, walk.referenced || !KEEPS_CONTENT.has(role));
}

const startAt = (root: Element): Walk => ({
  root,
  seen: new Set([root]),
  referenced: false,
  hidden: isUnrendered(root),
});

export const nameOf: (element: Element) => string = perLook((element) =>
  collapseSpace(ownName(element, startAt(element), NAMED_BY_CONTENT.has(roleOf(element)))),
);

/** For something clickable that has no role: its name, or else what it says. */
export function captionOf(element: Element): string {
  return roleOf(element) === "generic" ? collapseSpace(ownName(element, startAt(element), true)) : nameOf(element);
}

/** Each way in which the element is labelled: `aria-labelledby`, `aria-label` and its `<label>`s. */
export function labelTexts(element: Element): string[] {
  const labels = labelsOf(element);
  if (labels.length === 0 && !element.hasAttribute("aria-label") && !element.hasAttribute("aria-labelledby")) return [];
  const texts = labels.map((label) => partName(label, { ...startAt(element), hidden: isUnrendered(label) }));
  return [referencedName(element, startAt(element)), attribute(element, "aria-label"), ...texts].filter((text) =>
    text.trim(),
  );
}
