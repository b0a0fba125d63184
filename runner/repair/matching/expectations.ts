// A check's target is a part of what it expects: `li.done` says that the item is done, and `within` says where it is.
import { mapLeaves } from "../../../base/index.ts";
import type { Query, Sighting } from "../../../browser/index.ts";
import type { ReadyStep } from "../../../dsl/index.ts";
import { classesOf, hasSameClasses, placeOf } from "./surroundings.ts";
import { compareNames, isRelated } from "./wording.ts";

const OWN_KEYS = ["role", "orTag", "name", "text", "label", "placeholder", "testid", "css", "xpath", "mayBeWords"];
const PLAIN_CSS = /^(?:[\w\s>#.-]|:(?:nth|first|last)-(?:child|of-type)(?:\(\d+\))?|\[data-test[\w-]*=[^\]]*\])+$/;

export const onlyReads = ({ verb, grant }: ReadyStep): boolean => grant === "read" || verb.isCheck === true;

/** The step has nothing to say but that its target is there. */
const checksPresence = ({ verb, fields }: ReadyStep): boolean =>
  verb.hasValue === false && Object.keys(fields).every((key) => key === "target" || fields[key] === "visible");

function conditionsOf(query: Query): string {
  const conditions = Object.entries(query).filter(([key]) => ![...OWN_KEYS, "firstMatch"].includes(key));
  return JSON.stringify(mapLeaves(Object.fromEntries(conditions.sort(([a], [b]) => a.localeCompare(b))), String));
}

function marksOf(seen: Sighting): string[] {
  const own = [seen.attributes.id ? [`#${seen.attributes.id}`] : [], classesOf(seen).map((name) => `.${name}`)];
  return [...own.flat(), ...seen.path.flatMap((above) => above.match(/[#.][^#.]+/g) ?? [])];
}

/** Whether each id and class that the selector asks for is still there, or has only been renamed. */
function keepsMarks(css: string, was: Sighting, is: Sighting): boolean {
  const [before, now] = [marksOf(was), marksOf(is)];
  const gained = now.filter((mark) => !before.includes(mark));
  const isRenamed = (mark: string): boolean =>
    gained.some((other) => {
      const likeness = compareNames(mark, other, { isField: true });
      // A class often holds a state, and an id seldom does.
      return isRelated(likeness) || (likeness === "unknown" && mark.startsWith("#") && other.startsWith("#"));
    });
  return PLAIN_CSS.test(css) && (css.match(/[#.][\w-]+/g) ?? []).every((mark) => now.includes(mark) || isRenamed(mark));
}

/** Whether a step that reads would expect something else with `next` in the place of `old`. */
export function changesExpectation(ready: ReadyStep, old: Query, next: Query, was: Sighting, is: Sighting): boolean {
  if (conditionsOf(old) !== conditionsOf(next) || old.xpath !== undefined) return true;
  if (old.css !== undefined && !keepsMarks(old.css, was, is)) return true;
  const [testid = "", newTestid = ""] = [was.attributes.testid, is.attributes.testid];
  if (old.testid !== undefined && compareNames(testid, newTestid, { isField: true }) === "opposed") return true;
  const namesText = (query: Query): boolean =>
    (query.name ?? query.text ?? query.label ?? query.placeholder) !== undefined;
  if (checksPresence(ready)) {
    const isUnchanged =
      was.words !== "" && was.words === is.words && was.role === is.role && placeOf(was, is) === "exact";
    const goesByMark = old.testid !== undefined || /^#[\w-]+$/.test(old.css ?? "");
    return !(goesByMark && !namesText(old) && isUnchanged && hasSameClasses(was, is));
  }
  if (was.kind !== "content") return false;
  const isOwnText = ({ name, words }: Sighting): boolean => name === words;
  return was.role !== is.role || (isOwnText(was) && namesText(old)) || (isOwnText(is) && namesText(next));
}
