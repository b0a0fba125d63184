// Finding elements by how a snapshot lists them. Only what is shown is compared, so no secret can be guessed this way.
import { collapseSpace, type Deadline, REDACTED } from "../../base/index.ts";
import type { Page } from "../model/page.ts";
import { type ElementHandle, keyOf } from "../model/world.ts";
import { DETAIL_KEYS, factOf } from "./line.ts";
import { handleOf, type Listed, listPage } from "./listed.ts";
import type { Query } from "./query.ts";

const TEXT_ROLES = new Set(["text", "row", "cell", "gridcell", "columnheader", "rowheader"]);

/** Whether the query is a role and a name, or a text, and asks for nothing else but a `within`. */
export function readsLikeLine(query: Query): boolean {
  const keys = Object.entries(query).flatMap(([key, value]) => (value === undefined || key === "within" ? [] : key));
  return ["name role", "text"].includes(keys.sort().join(" ")) && typeof (query.name ?? query.text) === "string";
}

/** Whether the name may be one that a snapshot has cut, masked or left out, and that no element has. */
export function mayBeOnlyShown({ name, text }: Query): boolean {
  const shown = name ?? text;
  return typeof shown === "string" && (name === "" || shown.includes(REDACTED) || /… \d+ more$/.test(shown));
}

/** The elements whose line has the query's role and name, and of which all its details are so. */
export async function elementsOfLine(
  page: Page,
  { role = "text", name, text, details = {}, includeHidden }: Query,
  scopes: ElementHandle[] | undefined,
  deadline: Deadline,
): Promise<{ elements: ElementHandle[]; complete: boolean }> {
  const asked = name ?? text;
  const wanted = typeof asked === "string" ? collapseSpace(asked) : undefined;
  const conditions = { ...(!includeHidden && { hidden: false }), ...details };
  const around = new Set(scopes?.map(keyOf));
  const isMatch = (listed: Listed): boolean =>
    listed.item.inScope &&
    listed.line.role === role &&
    collapseSpace(listed.line.name) === wanted &&
    !around.has(keyOf(handleOf(listed))) &&
    DETAIL_KEYS.every((key) => conditions[key] === undefined || conditions[key] === factOf(listed.line.facts, key));
  const look = async (withText: boolean): ReturnType<typeof elementsOfLine> => {
    const request = { hidden: conditions.hidden !== false, rects: false, selectors: false, text: withText };
    const { items, complete } = await listPage(page, request, scopes, deadline);
    const handles = items.filter(isMatch).map(handleOf);
    // Two runs of text may belong to one element.
    return { elements: [...new Map(handles.map((handle) => [keyOf(handle), handle])).values()], complete };
  };
  const usual = role === "text" ? undefined : await look(false);
  return usual && (usual.elements.length > 0 || !TEXT_ROLES.has(role)) ? usual : look(true);
}
