// Elements in words, for refs to remember and for errors to show.
import { head } from "../../../base/text.ts";
import type { Description, Identity } from "../../model/page-api.ts";
import type { Query } from "../../targets/query.ts";
import { isControl } from "../input/controls.ts";
import { bounded, LONGEST_TEXT, markupOf } from "../dom/quoting.ts";
import { perLook } from "../dom/look.ts";
import { captionOf, labelTexts, nameOf } from "./names.ts";
import { canonicalRole, roleOf } from "./roles.ts";
import { testIdOf } from "./test-id.ts";
import { shownText, wholeText } from "../dom/text.ts";
import { allElements, childrenOf, closest, parentOf } from "../dom/tree.ts";
import { isAriaHidden, isVisible } from "../dom/visibility.ts";

const MOST_LOOKALIKES = 1500;

const isTableRow = (element: Element): boolean => element.localName === "tr" || roleOf(element) === "row";
const isItem = (element: Element): boolean => element.localName === "li" || roleOf(element) === "listitem";

export const inTableRow: (element: Element) => boolean = perLook((element) => {
  const parent = parentOf(element);
  return isTableRow(element) || (parent !== null && inTableRow(parent));
});

const rowText = perLook((row: Element) => ({ shown: bounded(shownText(row)), whole: bounded(wholeText(row)) }));

/** The element's table row or list item. Cards have neither: then the nearest thing around it that says more than it. */
export const rowOf: (element: Element) => Element | null = perLook((element) => {
  const saysMore = (ancestor: Element): boolean => rowText(ancestor).shown !== rowText(element).shown;
  const row =
    closest(element, (ancestor) => isTableRow(ancestor) || (isItem(ancestor) && saysMore(ancestor))) ??
    closest(parentOf(element), saysMore);
  return row === document.body || row === document.documentElement ? null : row;
});

export function identityOf(element: Element, withRow: boolean): Identity {
  const row = withRow ? rowOf(element) : null;
  return { role: roleOf(element), name: head(captionOf(element), LONGEST_TEXT), ...(row && { row: rowText(row) }) };
}

export function describe(element: Element): Description {
  const visible = isVisible(element);
  return {
    ...identityOf(element, true),
    name: bounded(nameOf(element)),
    markup: markupOf(element),
    text: bounded(visible ? shownText(element) : wholeText(element)),
    visible,
    ariaHidden: isAriaHidden(element),
  };
}

const hasOwnText = (element: Element): boolean =>
  childrenOf(element).some((child) => child instanceof Text && child.data.trim() !== "");

/** The elements among which a slip in `query` is likely to have its answer. `text` holds what to compare it with. */
export function lookalikes(query: Query): Description[] {
  const comparedText = (element: Element): string | null | undefined => {
    if (query.testid !== undefined) return testIdOf(element);
    if (query.placeholder !== undefined) return element.getAttribute("placeholder");
    if (query.label !== undefined) return labelTexts(element)[0] ?? (isControl(element) ? nameOf(element) : null);
    if (query.role !== undefined) {
      return roleOf(element) === canonicalRole(query.role) || isControl(element) ? nameOf(element) : null;
    }
    if (query.css !== undefined) {
      const id = element.getAttribute("id");
      return query.css.includes("#") ? id && `#${id}` : element.classList[0] && `.${[...element.classList].join(".")}`;
    }
    return hasOwnText(element) ? shownText(element) : null;
  };
  const found: Description[] = [];
  for (const element of allElements()) {
    const text = comparedText(element);
    if (typeof text !== "string" || !isVisible(element)) continue;
    const name = bounded(nameOf(element));
    found.push({
      role: roleOf(element),
      name,
      markup: markupOf(element),
      text: bounded(text),
      visible: true,
      ariaHidden: isAriaHidden(element),
    });
    if (found.length === MOST_LOOKALIKES) break;
  }
  return found;
}
