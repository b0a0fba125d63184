// Which variables a playbook expects of its table. They tell a CSV file's header from a title.
import type { NameUses } from "../formats/csv-layout.ts";
import type { VerbRegistry } from "../step/registry.ts";
import { variablesGiven } from "../step/step-keys.ts";
import { BUILT_IN_VARIABLES, holdsVariable } from "../variables/substitution.ts";
import { allSteps, type Step } from "./playbook.ts";
import { ANY_VARIABLE, type LoadedSteps, namesIn } from "./step-loader.ts";

/** Whether a step may set the variable `name`. */
function maySet(
  { verb: verbName, fields, capture, fragment, short }: Step,
  name: string,
  verbs: VerbRegistry,
): boolean {
  const verb = verbs.get(verbName);
  if (!verb || verb.isUsers || (verb.includes && !fragment)) return true;
  const takesVariables = Object.values(verb.fields).some(({ kind }) => kind === "variables");
  if (takesVariables && short !== undefined) return true;
  const names = [capture, ...variablesGiven(verb, fields), ...Object.keys(fragment?.vars ?? {})];
  return names.some((set) => set === name || holdsVariable(set));
}

/** For YAML and JSON, with all that they include. `given` are the variables from outside the playbook. */
export function usesInSteps(lists: LoadedSteps[], vars: object, given: object, verbs: VerbRegistry): NameUses {
  const reads = new Set([...namesIn(vars), ...lists.flatMap((list) => [...list.reads])]);
  return {
    isUsed: (name) => reads.has(name) && name !== ANY_VARIABLE,
    hasOtherSource: (name) =>
      BUILT_IN_VARIABLES.includes(name) ||
      name in { ...vars, ...given } ||
      allSteps(lists.flatMap(({ steps }) => steps)).some((step) => maySet(step, name, verbs)),
  };
}

/** For a script and the modules that it loads, which read a row from `params`. */
export function usesInScripts(texts: string[], vars: object, given: object): NameUses {
  const holds = (before: string, name: string, after = ""): boolean =>
    texts.some((text) => ['"', "'"].some((mark) => text.includes(`${before}${mark}${name}${mark}${after}`)));
  const reads = new Set(namesIn(vars));
  const isRequired = (name: string): boolean => reads.has(name) || holds("params[", name);
  return {
    isUsed: (name) => isRequired(name) || holds("params.get(", name),
    hasOtherSource: (name) => name in { ...vars, ...given } || !isRequired(name) || holds("", name, " in params"),
  };
}
