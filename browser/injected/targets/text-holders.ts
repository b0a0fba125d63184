// Narrows a search for a whole text to a few elements, so that the text of the rest of the page need not be worked out.
import { collapseSpace } from "../../../base/text.ts";
import { styleOf } from "../dom/look.ts";
import { isReadAsText, shownText, writtenText } from "../dom/text.ts";
import { elementsMatching, parentOf, shadowRoots } from "../dom/tree.ts";

export const TEXTLESS = "head,script,style,noscript,template,textarea,title";
const FIRST_LETTERS = /[^\s\u200b\u00ad]{1,12}/;

/** The same for a text and for whatever `text-transform` makes of it. */
const folded = (text: string): string => text.toLowerCase().toUpperCase();

/** The elements whose own text may be the beginning of `wanted`. Buttons and lists show text that is in no text node. */
function beginnings(wanted: string): Element[] {
  const whole = folded(wanted);
  const found = [...elementsMatching("input,select")];
  for (const root of [document, ...shadowRoots()]) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let text; (text = walker.nextNode() as Text | null);) {
      const letters = FIRST_LETTERS.exec(text.data)?.[0];
      const parent = letters !== undefined && whole.startsWith(folded(letters)) && parentOf(text);
      if (parent && !parent.matches(TEXTLESS)) found.push(parent);
    }
  }
  return found;
}

/** The element or the nearest one around it whose whole text is `wanted`. */
function showing(wanted: string, element: Element | null): Element | null {
  const texts = element ? [shownText(element), writtenText(element)].map(collapseSpace) : [];
  if (texts.includes(wanted)) return element;
  const isPart = texts.some((text) => text !== "" && wanted.includes(text));
  return element && isPart ? showing(wanted, parentOf(element)) : null;
}

function mayLeaveOut(parent: Element, child: Element): boolean {
  return (
    !isReadAsText(child) ||
    parent.matches("select,input,br,details:not([open])") ||
    styleOf(parent).contentVisibility === "hidden"
  );
}

/**
 * The elements that show exactly `pattern`, with all those around them. Undefined when one of them lies where the text
 * of a part is not that of the whole, as in a closed `<details>`, and only a search of the whole page can tell.
 */
export function holdersOfText(pattern: string): Set<Element> | undefined {
  const wanted = collapseSpace(pattern);
  if (wanted === "") return undefined;
  const holders = new Set<Element>();
  for (const beginning of beginnings(wanted)) {
    for (let element = showing(wanted, beginning); element && !holders.has(element); element = parentOf(element)) {
      holders.add(element);
      const parent = parentOf(element);
      if (parent && mayLeaveOut(parent, element)) return undefined;
    }
  }
  return holders;
}
