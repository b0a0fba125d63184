// Teardown removes what the steps made. If they stopped before making it, there is nothing to remove.
import { allSteps, type Step } from "../playbook/playbook.ts";
import type { VerbRegistry } from "../step/registry.ts";
import { variablesGiven } from "../step/step-keys.ts";
import { BUILT_IN_VARIABLES, rootOf, variablesIn } from "../variables/substitution.ts";
import type { Call } from "./call.ts";

/** The variables that steps, and those that they include, would capture or set. */
export function variablesMadeBy(steps: readonly Step[], verbs: VerbRegistry): Set<string> {
  return new Set(
    allSteps(steps).flatMap(({ verb: name, capture, fields }) => {
      const verb = verbs.get(name);
      if (!verb || verb.includes) return [];
      const set = variablesGiven(verb, fields);
      return capture === undefined || verb.hasValue === false ? set : [capture, ...set];
    }),
  );
}

/** The variables that steps, and those that they include, would need from elsewhere. */
export function variablesReadBy(steps: readonly Step[]): string[] {
  return allSteps(steps)
    .flatMap(namesReadBy)
    .filter((name) => !BUILT_IN_VARIABLES.includes(name));
}

function namesReadBy({ position: _position, fragment: _fragment, ...written }: Step): string[] {
  return variablesIn(written).map(rootOf);
}

/** Why a teardown step is passed over, if it needs a variable that an earlier step never got to make. */
export function whyPassedOver(
  step: Step,
  { awaitedVariables, variables, session, substitute }: Call,
): string | undefined {
  if (!awaitedVariables || !substitute) return undefined;
  const missing = namesReadBy(step).find((name) => awaitedVariables.has(name) && !variables.has(name));
  if (missing === undefined) return undefined;
  for (const name of variablesMadeBy([step], session.verbs)) awaitedVariables.add(name);
  return `skipped ${step.verb} in teardown, because no step got as far as setting \${${missing}}`;
}
