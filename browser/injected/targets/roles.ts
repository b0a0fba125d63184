// Roles as Chrome's accessibility tree has them: dom-accessibility-api's tables, and our corrections.
import { getRole } from "dom-accessibility-api";
import { ROLES } from "../../targets/query.ts";
import { perLook } from "../dom/look.ts";
import { allElements, closest, elementsMatching, parentOf } from "../dom/tree.ts";

const MORE_TAGS: Record<string, string> = {
  address: "group",
  blockquote: "blockquote",
  caption: "caption",
  code: "code",
  del: "deletion",
  dfn: "term",
  em: "emphasis",
  hgroup: "group",
  html: "generic",
  ins: "insertion",
  legend: "generic",
  mark: "mark",
  meter: "meter",
  p: "paragraph",
  s: "deletion",
  search: "search",
  strong: "strong",
  sub: "subscript",
  sup: "superscript",
  time: "time",
};
const TABLE_PARTS = new Set(["tr", "td", "th", "thead", "tbody", "tfoot"]);
const SECTIONING = "article,aside,main,nav,section,[role=article],[role=complementary],[role=main],[role=navigation]";

export const CONTROL_ROLES: ReadonlySet<string> = new Set(
  `button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider
  spinbutton switch tab textbox treeitem`.split(/\s+/),
);

export const CELL_ROLES: ReadonlySet<string> = new Set(["cell", "gridcell", "columnheader", "rowheader"]);

/** For the roles that targets use most, what can have them without a `role` attribute. */
const NATIVE_BEARERS: ReadonlyMap<string, string> = new Map([
  ["button", "button,input,summary"],
  ["link", "a,area,link"],
  ["textbox", "input,textarea,[contenteditable]"],
  ["heading", "h1,h2,h3,h4,h5,h6"],
  ["listitem", "li"],
  ["option", "option"],
  ["row", "tr"],
  ["dialog", "dialog"],
  ["status", "output"],
  ...[...CELL_ROLES].map((role) => [role, "td,th"] as const),
  ...["combobox", "listbox"].map((role) => [role, "input,select,datalist"] as const),
  ...["checkbox", "radio", "switch", "searchbox", "slider", "spinbutton"].map((role) => [role, "input"] as const),
  ...["alert", "menu", "menuitem", "tab", "treeitem"].map((role) => [role, "[role]"] as const),
]);

/** All the elements that have the role, among as few others as a selector can manage. */
export function mayHaveRole(role: string): readonly Element[] {
  const native = NATIVE_BEARERS.get(role);
  return native ? elementsMatching(`${native},[role*=${role} i]`) : allElements();
}

/** ARIA has two spellings of this role. */
export const canonicalRole = (role: string): string => (role === "image" ? "img" : role);

export function isEditingHost(element: Element): element is HTMLElement {
  if (!(element instanceof HTMLElement) || !element.isContentEditable) return false;
  return element === document.body || !element.parentElement?.isContentEditable;
}

const hasAuthorName = (element: Element): boolean => element.matches("[aria-label],[aria-labelledby],[title]");
const isPresentational = (role: string | null | undefined): boolean => role === "none" || role === "presentation";

function tablePartRole(element: Element): string {
  const tableRole = element.closest("table")?.getAttribute("role");
  if (isPresentational(tableRole)) return "generic";
  if (element.localName === "td") return tableRole === "grid" || tableRole === "treegrid" ? "gridcell" : "cell";
  if (element.localName !== "th") return element.localName === "tr" ? "row" : "rowgroup";
  const scope = element.getAttribute("scope");
  if (scope) return scope.startsWith("row") ? "rowheader" : "columnheader";
  const besideData = [
    element.previousElementSibling,
    element.nextElementSibling,
    element.parentElement?.lastElementChild,
  ];
  return besideData.some((cell) => cell?.localName === "td" && cell.hasChildNodes()) ? "rowheader" : "columnheader";
}

function implicitRole(element: Element): string {
  const tag = element.localName;
  if (element instanceof HTMLInputElement) {
    if (element.type === "hidden") return "generic";
    if (element.type === "checkbox" && element.hasAttribute("switch")) return "switch";
    if (element.type === "file") return "button";
    // Password, date, time and colour fields have no role of their own in ARIA.
    return (!element.hasAttribute("role") && getRole(element)) || "textbox";
  }
  if (element.hasAttribute("contenteditable") && isEditingHost(element)) return "textbox";
  if (TABLE_PARTS.has(tag)) return tablePartRole(element);
  if (tag === "section" && !hasAuthorName(element)) return "generic";
  if (tag === "header" || tag === "footer") {
    if (closest(parentOf(element), (ancestor) => ancestor.matches(SECTIONING))) return "generic";
  }
  if (tag === "li" && isPresentational(element.parentElement?.getAttribute("role"))) return "generic";
  if (tag === "svg") return hasAuthorName(element) || element.querySelector(":scope > title") ? "img" : "generic";
  if (Object.hasOwn(MORE_TAGS, tag)) return MORE_TAGS[tag] ?? "generic";
  // The library would return an unknown or overruled `role` attribute as it is.
  const role = getRole(element.hasAttribute("role") ? withoutRole(element) : element);
  return role && ROLES.has(role) ? role : "generic";
}

function withoutRole(element: Element): Element {
  const twin = document.implementation.createHTMLDocument().importNode(element);
  twin.removeAttribute("role");
  return twin;
}

export const roleOf: (element: Element) => string = perLook((element) => {
  const written = element.getAttribute("role")?.toLowerCase().split(/\s+/);
  const role = written?.find((token) => ROLES.has(token) || isPresentational(token));
  if (role === undefined) return implicitRole(element);
  if (!isPresentational(role)) return canonicalRole(role);
  const overruled = element.matches("a[href],button,input,select,textarea,[tabindex],[aria-label],[aria-labelledby]");
  return overruled ? implicitRole(element) : "generic";
});
