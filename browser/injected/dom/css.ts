// CSS across shadow boundaries, and selectors that name an element.
import { perLook } from "./look.ts";
import { parentOf, shadowRoots } from "./tree.ts";

/** Splits at commas, then at descendant and child combinators: `a > b c` gives `a`, `>`, `b`, ` `, `c`. */
function splitSelector(selector: string): string[][] {
  const tokens = selector.trim().match(/\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\s*[>,+~]\s*|\s+|./gs) ?? [];
  const chains: string[][] = [];
  let chain: string[] = [];
  let compound = "";
  let depth = 0;
  for (const token of [...tokens, ","]) {
    depth += Number(token === "(" || token === "[") - Number(token === ")" || token === "]");
    const mark = token.trim();
    if (depth > 0 || (mark !== "" && mark !== ">" && mark !== ",")) {
      compound += token;
      continue;
    }
    chain.push(compound);
    compound = "";
    if (mark === ",") {
      chains.push(chain);
      chain = [];
    } else chain.push(mark);
  }
  return chains;
}

function matchesChain(element: Element, chain: string[], index: number): boolean {
  if (!element.matches(chain[index] ?? "")) return false;
  if (index === 0) return true;
  for (let ancestor = parentOf(element); ancestor; ancestor = parentOf(ancestor)) {
    if (matchesChain(ancestor, chain, index - 2)) return true;
    if (chain[index - 1] === ">" && !(ancestor instanceof HTMLSlotElement)) break;
  }
  return false;
}

/** A test for `selector` in which `my-card button` reaches into the card's shadow root. Throws if it is not CSS. */
export function cssTest(selector: string): (element: Element) => boolean {
  const found = new Set(document.querySelectorAll(selector));
  if (shadowRoots().length === 0) return (element) => found.has(element);
  const chains = splitSelector(selector);
  return (element) =>
    element.matches(selector) || chains.some((chain) => matchesChain(element, chain, chain.length - 1));
}

const stepsBelow = perLook((parent: ParentNode) => {
  const byTag = new Map<string, Element[]>();
  for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
    const siblings = byTag.get(child.localName);
    if (siblings) siblings.push(child);
    else byTag.set(child.localName, [child]);
  }
  const steps = new Map<Element, string>();
  for (const [tag, siblings] of byTag) {
    siblings.forEach((child, i) =>
      steps.set(child, CSS.escape(tag) + (siblings.length > 1 ? `:nth-of-type(${i + 1})` : "")),
    );
  }
  return steps;
});

/** Its tag, and its place among the siblings that have that tag too. */
export const stepTo = (element: Element): string =>
  (element.parentNode && stepsBelow(element.parentNode).get(element)) ?? element.localName;

/** A selector that finds the element within its own document or shadow root. */
export const selectorOf: (element: Element) => string = perLook((element) => {
  const id = element.getAttribute("id");
  const root = element.getRootNode() as Document | ShadowRoot;
  if (id && root.querySelectorAll(`#${CSS.escape(id)}`).length === 1) return `#${CSS.escape(id)}`;
  const step = stepTo(element);
  return element.parentElement && element !== document.body ? `${selectorOf(element.parentElement)} > ${step}` : step;
});

/** The selectors of the shadow hosts around the element, outermost first. */
export function hostSelectors(element: Element): string[] {
  const root = element.getRootNode();
  return root instanceof ShadowRoot ? [...hostSelectors(root.host), selectorOf(root.host)] : [];
}
