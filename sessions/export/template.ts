// A journal keeps texts as the page got them, except for the variables that a replay can work out anew.
import { isMap, Leaf, textOf } from "../../base/index.ts";
import { INNER_KEYS, type Query } from "../../browser/index.ts";
import { PLACEHOLDER, type Substitution, variablesIn } from "../../dsl/index.ts";

export type TemplatePart = string | { variable: string };

/** A text with variables in it. In a journal, any other text is literal. */
export class Template extends Leaf {
  readonly parts: TemplatePart[];

  constructor(parts: TemplatePart[]) {
    super();
    this.parts = parts;
  }
}

/** A target that is written out only after its secrets have become variables, because writing it adds quotes. */
export class KeptTarget extends Leaf {
  readonly query: Query;

  constructor({ cutFrom: _cutFrom, ...query }: Query) {
    super();
    this.query = query;
    for (const key of INNER_KEYS) if (query[key]) query[key] = new KeptTarget(query[key]).query;
  }
}

/** A written value in which each variable is either kept, if `isLive`, or replaced by its value. */
export function templateOf(
  written: unknown,
  substitution: Substitution,
  isLive: (variable: string) => boolean,
  isCode = false,
): unknown {
  const inner = (value: unknown): unknown => templateOf(value, substitution, isLive);
  if (Array.isArray(written)) return written.map(inner);
  if (isMap(written))
    return Object.fromEntries(Object.entries(written).map(([key, item]) => [substitution.text(key), inner(item)]));
  if (typeof written !== "string") return written;
  const resolve = (text: string): unknown => (isCode ? substitution.code(text) : substitution.value(text));
  if (!variablesIn(written).some(isLive)) return resolve(written);

  const parts: TemplatePart[] = [];
  let done = 0;
  for (const { 0: whole, 1: name, index } of written.matchAll(PLACEHOLDER)) {
    if (name === undefined || !isLive(name.trim())) continue;
    parts.push(textOf(resolve(written.slice(done, index))), { variable: name.trim() });
    done = index + whole.length;
  }
  return new Template([...parts, textOf(resolve(written.slice(done)))]);
}
