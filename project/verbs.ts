import { adoptVerb, VerbRegistry } from "../dsl/step/registry.ts";
import type { Verb } from "../dsl/step/verb.ts";
import { CORE_VERBS } from "../dsl/verbs/core.ts";
import { record, shot } from "../packs/verbs.ts";
import { jobPosting, skill } from "../skills/verbs.ts";

/** In the order of the reference. */
export const BUILT_IN_VERBS = [...CORE_VERBS, shot, record, skill, jobPosting] as const satisfies readonly Verb[];

/** The built-in verbs and the user's own. Throws a `usage` error for a faulty definition. */
export function createRegistry(userVerbs: readonly Verb[] = []): VerbRegistry {
  return new VerbRegistry([...BUILT_IN_VERBS, ...userVerbs.map(adoptVerb)]);
}
