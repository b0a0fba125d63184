// What the things around two sightings say about whether they are of one element.
import { quote } from "../../../base/index.ts";
import type { Sighting } from "../../../browser/index.ts";
import { compareNames, isRelated } from "./wording.ts";

const areEqual = (one: string[], other: string[]): boolean => one.join("\n") === other.join("\n");

/** `/orders/17` and `/orders/18` are one page. */
const pageOf = ({ page }: Sighting): string => page.replace(/[^/#]*\d[^/#]*/g, "*");

/** Without classes and numbered ids, which come and go with the page's state. */
const pathOf = ({ path }: Sighting): string[] => path.map((above) => above.replace(/\..*|#[^.]*\d.*/s, ""));

/** The same for the insides of `#order-a` and `#order-b`. */
const shapeOf = ({ path }: Sighting): string[] =>
  path.map((above) => above.replace(/\..*/s, "").replace(/(#.*)[-_].*|\d+/g, "$1"));

export const classesOf = ({ attributes }: Sighting): string[] => attributes.class?.split(" ").sort() ?? [];

export const hasSameClasses = (was: Sighting, is: Sighting): boolean => areEqual(classesOf(was), classesOf(is));

export const hasSameRegion = (was: Sighting, is: Sighting): boolean => was.region === is.region;

/** The texts that are still beside it, on the same side. */
export function keptNeighbours(was: Sighting, is: Sighting): string[] {
  return (["before", "after"] as const).flatMap((side) => (was[side] !== "" && was[side] === is[side] ? is[side] : []));
}

/** `exact`: nothing around it has moved. `near`: some of what was around it still is. */
export function placeOf(was: Sighting, is: Sighting): "exact" | "near" | "elsewhere" {
  const [hasPath, kept] = [areEqual(pathOf(was), pathOf(is)), keptNeighbours(was, is).length];
  const hasSlot = hasPath && was.index === is.index;
  if (hasSlot && (was.before === is.before || was.after === is.after)) return "exact";
  const isAmongSame = (hasSameRegion(was, is) && (hasSlot || kept > 0)) || (hasPath && kept > 0) || kept === 2;
  return isAmongSame ? "near" : "elsewhere";
}

/**
 * Why `is` belongs to something other than `was` did: another page, dialog, form, row or card. With `isPinned`, the
 * target's own `within` has already chosen the row.
 */
export function otherOwner(was: Sighting, is: Sighting, isPinned: boolean): string | undefined {
  const region = compareNames(was.region, is.region);
  if (pageOf(was) !== pageOf(is) && (was.region === "" || region !== "same")) return `it is on another page`;
  if (was.dialog !== undefined || is.dialog !== undefined) {
    if (was.dialog === undefined || is.dialog === undefined) return "only one of the two is in a dialog";
    if (!isRelated(compareNames(was.dialog, is.dialog))) return `it is in another dialog, ${quote(is.dialog)}`;
  }
  const isInOtherForm =
    was.form?.length && is.form?.length && !is.form.some((field) => was.form?.includes(field)) && !isRelated(region);
  if (isInOtherForm) return "it is in another form";
  if (region === "opposed" && placeOf(was, is) !== "elsewhere" && !isPinned) return `it is under ${quote(is.region)}`;
  if (isPinned) return undefined;

  const otherRow = `it belongs to another row or part of the page${is.around[0] ? `, with ${quote(is.around[0])}` : ""}`;
  if (was.twins > 0 || is.twins > 0) {
    // With fewer of its name left, one of the others may have moved up into its place.
    const keepsTwins = is.twins >= was.twins || (is.twins === 0 && was.words !== is.words);
    const hasNeighbours = was.before === is.before && was.after === is.after && was.around.length > 0;
    const isToldApart = areEqual(pathOf(was), pathOf(is))
      ? (was.inRow && was.around.length > 0) ||
        (keepsTwins && (was.before === is.before || placeOf(was, is) === "exact"))
      : keepsTwins && hasNeighbours;
    return isToldApart && areEqual(was.around, is.around) && hasSameRegion(was, is) ? undefined : otherRow;
  }
  // The only card of a list has made way for another.
  if (
    areEqual(shapeOf(was), shapeOf(is)) &&
    was.around[0] !== is.around[0] &&
    was.before !== is.before &&
    !isRelated(compareNames(was.before, is.before))
  )
    return otherRow;
  const rowOf = ({ inRow, around }: Sighting): string | undefined => (inRow ? around[0] : undefined);
  return rowOf(was) === rowOf(is) ? undefined : otherRow;
}
