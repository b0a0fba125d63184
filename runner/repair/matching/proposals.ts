// New targets for an element, those that change the least coming first.
import { type Query, ROLES, type Sighting, STATE_KEYS } from "../../../browser/index.ts";
import { withoutIcons, withoutUnset } from "../../../base/index.ts";
import { classesOf } from "./surroundings.ts";
import { compareNames, isRelated } from "./wording.ts";

const IDENTIFIER = /^[A-Za-z][\w-]*$/;

/** The part of a target that says which of several like elements is meant, or in which state. A repair keeps it. */
function conditionsOf(query: Query): Query {
  const { within, has, near, nth, hasText, hasNotText, includeHidden, firstMatch } = query;
  const states = Object.fromEntries(STATE_KEYS.map((key) => [key, query[key]]));
  return withoutUnset({ hasText, hasNotText, has, ...states, near, within, nth, includeHidden, firstMatch });
}

/** Whether it picks by data or state, such as a row by its text, and not only by where things happen to be. */
export function picksByData(query: Query | undefined): boolean {
  if (!query) return false;
  const { within, nth: _nth, includeHidden: _hidden, firstMatch: _first, ...picking } = conditionsOf(query);
  const isRow = ["row", "listitem", "article", "treeitem"].includes(query.role ?? "") && query.name !== undefined;
  return Object.keys(picking).length > 0 || isRow || isState(query) || picksByData(within);
}

/** CSS that asks for a state or for data. */
const isState = ({ css = "" }: Query): boolean =>
  /:(checked|not|has|disabled|enabled)|\[(aria-|data-(?!test))/.test(css);

/** The same keys with the element's new values. */
function renamed(old: Query, was: Sighting, is: Sighting): Query {
  const name = withoutIcons(is.name).trim();
  const now: Query = { role: is.role, name, text: is.words, label: name, ...is.attributes };
  const changes = (["role", "name", "text", "label", "placeholder", "testid"] as const)
    .filter((key) => old[key] !== undefined && !(key === "role" && was.role === is.role))
    .map((key) => [key, key === "name" ? name : now[key]]);
  const hasText = old.hasText === was.words && was.kind !== "content" ? { hasText: is.words } : {};
  return { ...old, ...Object.fromEntries(changes), ...hasText, ...(old.css && { css: renamedCss(old.css, was, is) }) };
}

/** The selector with each of the element's own attributes, and the one class that was swapped, brought up to date. */
function renamedCss(css: string, was: Sighting, is: Sighting): string {
  const [before, now] = [classesOf(was), classesOf(is)];
  const [lost, gained] = [before.filter((name) => !now.includes(name)), now.filter((name) => !before.includes(name))];
  return css.replace(/([#.])([\w-]+)|(?<==["']?)[\w-]+(?=["']?\])/g, (part, sign?: string, name?: string) => {
    const key = Object.keys(was.attributes).find((each) => was.attributes[each] === part) ?? "";
    const isOwn =
      sign === "#" ? name === was.attributes.id : lost.length === 1 && gained.length === 1 && name === lost[0];
    const next = sign ? isOwn && (sign === "#" ? is.attributes.id : gained[0]) : is.attributes[key];
    return next && IDENTIFIER.test(next) ? `${sign ?? ""}${next}` : part;
  });
}

/** Ways to find the element that do not go by its text. */
function byMarks(is: Sighting): Query[] {
  const { id = "", testid } = is.attributes;
  const classes = classesOf(is).filter((name) => IDENTIFIER.test(name) && !/\d/.test(name));
  return [
    ...(testid ? [{ testid }] : []),
    ...(IDENTIFIER.test(id) && !/\d{3}/.test(id) ? [{ css: `#${id}` }] : []),
    ...classes.map((name) => ({ css: `${is.tag}.${name}` })),
  ];
}

/** The `within` of a dialog or region whose title has been reworded. */
function renamedScopes({ within }: Query, is: Sighting): Query[] {
  const name = within?.name;
  if (typeof name !== "string" || picksByData(within)) return [];
  return [is.dialog ?? "", is.region]
    .filter((title) => title !== name && isRelated(compareNames(name, title)))
    .map((title) => ({ ...within, name: title }));
}

/** None is yet known to find the element. `durable` is the target that an export would write for it. */
export function proposals(old: Query, was: Sighting, is: Sighting, durable: Query | undefined): Query[] {
  const inPlace = renamed(old, was, is);
  const { within: _scope, nth: _nth, ...own } = durable ?? {};
  const byName = is.name !== "" && ROLES.has(is.role) ? [{ role: is.role, name: withoutIcons(is.name).trim() }] : [];
  const finders = is.kind === "content" ? [...byMarks(is), own] : [own, ...byName, ...byMarks(is)];
  const { within: _within, nth: _place, ...unplaced } = inPlace;
  // A state in CSS cannot be carried over to another finder.
  const others = isState(old) ? [] : finders.filter((finder) => Object.keys(finder).length > 0);
  return [
    inPlace,
    ...renamedScopes(old, is).map((within) => ({ ...inPlace, within })),
    ...others.map((finder) => ({ ...finder, ...conditionsOf(old) })),
    // The element has a new wrapper.
    ...(inPlace.css?.includes(" > ") ? [{ ...inPlace, css: inPlace.css.replaceAll(" > ", " ") }] : []),
    ...(picksByData(old) ? [] : [unplaced, ...(durable ? [durable] : [])]),
  ].filter((query) => Object.values(query).every((value) => value !== undefined && value !== ""));
}
