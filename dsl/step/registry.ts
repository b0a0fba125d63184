import { type ErrorClass, isMap, messageOf, SnaprefError } from "../../base/index.ts";
import { MATCHER_GROUPS, MATCHER_NAMES, RESERVED_KEYS } from "./step-keys.ts";
import type { Verb } from "./verb.ts";

/** The verbs that steps may use, in the order of the reference. */
export class VerbRegistry {
  readonly #verbs = new Map<string, Verb>();

  constructor(verbs: readonly Verb[]) {
    for (const verb of verbs) {
      if (this.#verbs.has(verb.name))
        throw new SnaprefError("usage", `there is already a verb named ${verb.name}`, {
          hint: "give yours another name",
        });
      this.#verbs.set(verb.name, verb);
    }
  }

  get(name: string): Verb | undefined {
    return this.#verbs.get(name);
  }

  all(): Verb[] {
    return [...this.#verbs.values()];
  }

  names(): string[] {
    return [...this.#verbs.keys()];
  }
}

/** Checks a verb of the user's, and throws a `usage` error for a faulty definition. */
export function adoptVerb(verb: Verb): Verb {
  const refuse = (message: string, hint: string): never => {
    throw new SnaprefError("usage", message, { hint });
  };
  if (!isMap(verb) || typeof verb.name !== "string" || typeof verb.run !== "function") {
    refuse(
      "each of the config's verbs needs a name and a run function",
      "make it with defineVerb({ name, summary, fields, run })",
    );
  }
  const { name } = verb;
  const fields = verb.fields ?? {};
  if (!/^[a-z][a-z\d_]*$/i.test(name) || [...RESERVED_KEYS, ...MATCHER_NAMES, ...MATCHER_GROUPS].includes(name)) {
    refuse(`a verb cannot be named "${name}"`, "use letters, digits and _, and no key that every step takes");
  }
  const taken = Object.keys(fields).find((field) => RESERVED_KEYS.includes(field));
  if (taken) refuse(`the verb ${name} has a field named ${taken}, which every step already takes`, "rename the field");
  return {
    // The first release had no `isCheck`, and went by the name.
    isCheck: name.startsWith("assert_"),
    // The steps that it runs wait by themselves.
    waitsForWork: false,
    ...verb,
    isUsers: true,
    fields,
    async run(values, context) {
      try {
        return await verb.run(values, context);
      } catch (error) {
        throw userError(name, error);
      }
    },
  };
}

/** What a user's verb throws is no bug of ours. */
export function userError(name: string, thrown: unknown, otherwise: ErrorClass = "usage"): SnaprefError {
  if (thrown instanceof SnaprefError) return thrown;
  // The config may have imported another copy of this package.
  if (isMap(thrown) && thrown.name === "SnaprefError")
    return SnaprefError.fromData((thrown as unknown as SnaprefError).toData());
  const isAssertion = isMap(thrown) && (thrown.name === "AssertionError" || "matcherResult" in thrown);
  return new SnaprefError(isAssertion ? "assertion" : otherwise, `${name}: ${messageOf(thrown)}`);
}
