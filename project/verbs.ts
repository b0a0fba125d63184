import { adoptVerb, CORE_VERBS, type Verb, VerbRegistry } from "../dsl/index.ts";
import { record, shot } from "../packs/index.ts";
import { jobPosting, skill } from "../skills/index.ts";

/** In the order of the reference. */
export const BUILT_IN_VERBS = [...CORE_VERBS, shot, record, skill, jobPosting] as const satisfies readonly Verb[];

/** The built-in verbs and the user's own. Throws a `usage` error for a faulty definition. */
export function createRegistry(userVerbs: readonly Verb[] = []): VerbRegistry {
  return new VerbRegistry([...BUILT_IN_VERBS, ...userVerbs.map(adoptVerb)]);
}
