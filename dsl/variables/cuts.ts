import { keysOf } from "./pick.ts";

/** A part of a step's value that is not whole. */
export interface Cut {
  /** The text or list that lacks something, as `pick` would name it. Empty for the value itself. */
  at: string;
  /** Such as "the file is too large to be read as text". */
  why: string;
  hint: string;
  /** Matchers on the whole value do not see this part: see `laterKeys` of a verb. */
  onlyIfPicked?: boolean;
}

/** The cuts in the part of a value that `path` picks, counted from that part. */
export function cutsWithin(cuts: Cut[], path: string): Cut[] {
  const keys = keysOf(path);
  const isLength = keys.at(-1) === "length";
  return cuts.flatMap((cut) => {
    const at = keysOf(cut.at);
    // An index from the end may be any item.
    const leadsThere = (key: string, index: number): boolean =>
      key === at[index] || (index < at.length && /^-\d+$/.test(key)) || (isLength && index === at.length);
    return keys.length <= at.length + 1 && keys.every(leadsThere) && (keys.length <= at.length || isLength)
      ? {
          ...cut,
          at: at.slice(keys.length).join("."),
          ...(keys.length > 0 && cut.onlyIfPicked && { onlyIfPicked: false }),
        }
      : [];
  });
}
