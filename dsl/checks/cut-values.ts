// What a value lacks cannot be found in it, so a negative matcher proves nothing about a value that was cut.
import { SnaprefError } from "../../base/index.ts";
import type { Step } from "../playbook/playbook.ts";
import { hasNegativeMatcher } from "../step/absence.ts";
import type { Verb } from "../step/verb.ts";
import { type Cut, cutsWithin } from "../variables/cuts.ts";
import { isWholeVariable, variablesIn } from "../variables/substitution.ts";
import type { Variables } from "../variables/variables.ts";

/** Throws if the matchers, which have held, say what is not in a value whose picked part was cut. */
export function refuseNegativeOnCut(cuts: Cut[], pick = "", matchers: Record<string, unknown> = {}): void {
  const cut = hasNegativeMatcher(matchers) && cutsWithin(cuts, pick).find(({ onlyIfPicked }) => !onlyIfPicked);
  if (!cut) return;
  throw new SnaprefError("usage", `cannot check what the value does not hold, because ${cut.why}`, { hint: cut.hint });
}

/** A check of plain data, as `assert_that` is, has the cuts of the variables that it is given. */
export function cutsPassedOn(verb: Verb, { fields }: Step, variables: Variables): Cut[] {
  if (!verb.needsMatcher || verb.absence) return [];
  return Object.values(fields).flatMap((written) => {
    const cuts = variablesIn(written).flatMap((path) => variables.cutsIn(path));
    return typeof written === "string" && isWholeVariable(written) ? cuts : cuts.map((cut) => ({ ...cut, at: "" }));
  });
}
