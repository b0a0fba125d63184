import { nearestName, quote, textOf, unlikeness } from "../../base/index.ts";
import { hintForGuess } from "../schema/guesses.ts";
import { asWritten } from "../schema/literal.ts";
import { Mistake, type Path, unknownStepKey } from "../schema/mistake.ts";
import type { VerbRegistry } from "./registry.ts";
import { MATCHER_GROUPS, MATCHER_NAMES, STEP_KEYS, stepKeys } from "./step-keys.ts";
import type { Verb } from "./verb.ts";

/** The verb of a step: its `verb`, or else the one key whose definition accepts all the others. */
export function findVerb(step: Record<string, unknown>, verbs: VerbRegistry): Verb {
  const keys = Object.keys(step).filter((key) => step[key] !== undefined);
  const strays = (verb: Verb): string[] => {
    const known = stepKeys(verb);
    return keys.filter((key) => key !== verb.name && !known.includes(key));
  };
  const isLong = keys.includes("verb");
  const names = isLong ? [textOf(asWritten(step.verb))] : keys;
  const candidates = names.flatMap((name) => verbs.get(name) ?? []);
  const [best, second] = candidates.toSorted(
    // A field of a user's verb stays that, even if a built-in verb takes its name.
    (a, b) => strays(a).length - strays(b).length || Number(b.isUsers ?? 0) - Number(a.isUsers ?? 0),
  );
  if (!best) throw isLong ? unknownVerb(["verb"], names.join(), verbs, false) : noVerb(keys, verbs);

  const [stray] = strays(best);
  if (stray === undefined && second && strays(second).length === 0 && best.isUsers === second.isUsers) {
    throw new Mistake([], `the verb could be ${best.name} or ${second.name}`, `say which with verb: ${best.name}`);
  }
  if (stray === undefined) return best;
  if (verbs.get(stray) && !isLong) {
    throw new Mistake(
      [stray],
      `one step has two verbs, ${best.name} and ${stray}`,
      `start a new step with "- ${stray}:"`,
      true,
    );
  }
  // In `{ fil: …, text: … }` the verb is misspelt, and `text` only looks like one.
  const meant = isLong ? undefined : verbs.get(nearestName(stray, verbs.names()) ?? "");
  // The same goes for `{ sendKeys: …, text: … }`.
  const isGuess = !isLong && keys[0] === stray && hintForGuess("verb", stray) !== undefined;
  if (isGuess || (meant && Object.hasOwn(meant.fields, best.name) && !hintForGuess("key", stray)))
    throw unknownVerb([stray], stray, verbs, true);
  throw unknownStepKey([stray], `field of ${best.name}`, stepKeys(best));
}

function noVerb(keys: string[], verbs: VerbRegistry): Mistake {
  const common = [...STEP_KEYS, ...MATCHER_NAMES, ...MATCHER_GROUPS];
  const isField = (key: string): boolean =>
    key === "selector" || verbs.all().some((verb) => Object.hasOwn(verb.fields, key));
  const distance = (key: string): number => unlikeness(key, nearestName(key, verbs.names()) ?? "");
  const [first = ""] = keys;
  if (hintForGuess("verb", first)) return unknownVerb([first], first, verbs, true);
  const [typed] = keys
    .filter((key) => !common.includes(key) && !isField(key))
    .slice(0, 20)
    .toSorted((a, b) => distance(a) - distance(b));
  if (typed !== undefined) return unknownVerb([typed], typed, verbs, true);
  return new Mistake(
    [],
    "the step has no verb",
    "start it with one, such as click:, or remove its dash to make it part of the step above",
  );
}

function unknownVerb(path: Path, typed: string, verbs: VerbRegistry, inKey: boolean): Mistake {
  const [, word = "", rest] = /^(\w+)[:\s]\s*(\S.*)/s.exec(typed) ?? [];
  const nearest = nearestName(typed, verbs.names());
  const hint = verbs.get(word)
    ? `put a colon and a space after the verb: ${word}: ${rest}`
    : (hintForGuess("verb", word || typed) ??
      (nearest ? `did you mean ${nearest}?` : `the verbs are ${verbs.names().join(", ")}`));
  return new Mistake(path, `unknown verb ${quote(typed)}`, hint, inKey);
}
