// CSS that names an element by what its author gave it, and never by what a framework made up.
import { isLastingClass, isNamingData, type Lasting, lastingOf } from "../../targets/lasting.ts";
import { stepTo } from "../dom/css.ts";
import { testIdAttribute } from "./test-id.ts";

const LONGEST_VALUE = 120;
const MOST_OF_A_KIND = 4;

const tagOf = (element: Element): string => CSS.escape(element.localName);

/** Neither a flag, a link to nowhere, nor data for a script. */
const isTelling = (value: string): boolean =>
  value.length <= LONGEST_VALUE && !/\p{Cc}|^(true|false|#)$|^javascript:|^[[{]/u.test(value);

/** Tests such as `[name="town"]`, for those of `names` whose values last in this way. */
function attributeTests(element: Element, names: string[], lasting: Lasting): string[] {
  return names.flatMap((name) => {
    const value = element.getAttribute(name);
    if (value === null || !isTelling(value) || lastingOf(value) !== lasting) return [];
    if (value === "") return name.startsWith("data-") ? `[${name}]` : [];
    return `[${name}=${JSON.stringify(value)}]`;
  });
}

/** By its id, then its data attributes, then its name, title or address. Those that test tools use come first. */
export function attributeSelectors(element: Element, lasting: "stable" | "numbered"): string[] {
  const id = element.getAttribute("id");
  const rank = (name: string): number => (/^data-(test|qa|cy|e2e)/.test(name) ? 0 : element.getAttribute(name) ? 1 : 2);
  const names = element.getAttributeNames().filter((name) => isNamingData(name) && name !== testIdAttribute());
  const dataThatIs = (kind: Lasting): string[] =>
    attributeTests(
      element,
      names.toSorted((a, b) => rank(a) - rank(b)),
      kind,
    ).slice(0, MOST_OF_A_KIND);
  const data = dataThatIs(lasting);
  const together = lasting === "stable" || data.length === 0 ? data : [...dataThatIs("stable"), ...data];
  const tests = [
    ...data,
    ...(together.length > 1 ? [together.join("")] : []),
    ...attributeTests(element, ["name", "title", "href"], lasting),
  ];
  return [
    ...(id && lastingOf(id) === lasting ? [`#${CSS.escape(id)}`] : []),
    ...tests.map((test) => tagOf(element) + test),
  ];
}

export function classSelectors(element: Element): string[] {
  const names = [...element.classList].filter(isLastingClass).slice(0, MOST_OF_A_KIND);
  return names.map((name) => `${tagOf(element)}.${CSS.escape(name)}`);
}

/** By its type or a class, which it is likely to share. */
export function kindSelectors(element: Element): string[] {
  return [
    ...attributeTests(element, ["type"], "stable").map((test) => tagOf(element) + test),
    ...classSelectors(element),
  ];
}

/** By what it holds, as a button is known by its icon. */
export function contentSelectors(element: Element): string[] {
  const parts = [...element.querySelectorAll("*")];
  if (parts.length > 2 * MOST_OF_A_KIND) return [];
  const inner = [...parts.flatMap((part) => attributeSelectors(part, "stable")), ...parts.flatMap(classSelectors)];
  return inner.slice(0, 2 * MOST_OF_A_KIND).map((css) => `${tagOf(element)}:has(${css})`);
}

/** The way down from the nearest element that a stable attribute names, within one document or shadow root. */
function pathInRoot(element: Element): string {
  const root = element.getRootNode() as Document | ShadowRoot;
  const own = attributeSelectors(element, "stable").find((css) => root.querySelectorAll(css).length === 1);
  const parent = element === document.body ? null : element.parentElement;
  return own ?? (parent ? `${pathInRoot(parent)} > ${stepTo(element)}` : stepTo(element));
}

/** By its place, through the shadow hosts around it. */
export function pathTo(element: Element): string {
  const root = element.getRootNode();
  return root instanceof ShadowRoot ? `${pathTo(root.host)} ${pathInRoot(element)}` : pathInRoot(element);
}
