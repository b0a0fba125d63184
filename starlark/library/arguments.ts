// How built-ins receive and check their arguments.
import { raise } from "../errors.ts";
import { Builtin, Callable, type Caller, type Named, type Native, type Outcome } from "../values/callable.ts";
import { isInt, typeOf, type Value } from "../values/values.ts";

/** An optional argument that was not given is undefined, so its parameter needs a `?` or a default. */
type Body<Self> = (self: Self, ...args: Value[]) => Outcome;

/** A type's methods, or a module's functions. */
export type Natives<Self> = Record<string, Native<Self>>;

export function builtinsOf(natives: Natives<Caller>, prefix = ""): [string, Value][] {
  return Object.entries(natives).map(([name, run]) => [name, new Builtin(prefix + name, run)]);
}

export function checkCount(args: readonly Value[], least: number, most: number): void {
  if (args.length >= least && args.length <= most) return;
  const wanted = least === most ? least : args.length < least ? `at least ${least}` : `at most ${most}`;
  raise(`got ${args.length} argument${args.length === 1 ? "" : "s"}, want ${wanted}`);
}

export function checkKeywords(named: Named, known: readonly string[]): void {
  for (const name of named.keys()) {
    if (!known.includes(name)) raise(`unexpected keyword argument ${name}`, { misspelt: { name, known } });
  }
}

/** Takes from `least` to `most` arguments, and no keywords. */
export function positional<Self>(least: number, most: number, body: Body<Self>): Native<Self> {
  return variadic((self, args) => {
    checkCount(args, least, most);
    return body(self, ...args);
  });
}

/** Takes any number of arguments, and no keywords. */
export function variadic<Self>(body: (self: Self, args: Value[]) => Outcome): Native<Self> {
  return (self, args, named) => (named.size > 0 ? raise("unexpected keyword arguments") : body(self, args));
}

/** Takes the parameters `names` by position or by keyword. The first `required` of them must be given. */
export function keywords<Self>(names: readonly string[], required: number, body: Body<Self>): Native<Self> {
  return (self, args, named) => {
    checkCount(args, 0, names.length);
    checkKeywords(named, names);
    const bound = args.slice();
    for (const [name, value] of named) {
      if (names.indexOf(name) < args.length) raise(`got multiple values for parameter "${name}"`);
      bound[names.indexOf(name)] = value;
    }
    const missing = names.find((_, index) => index < required && bound[index] === undefined);
    return missing === undefined ? body(self, ...bound) : raise(`missing argument for ${missing}`);
  };
}

export function wrongType(value: Value, wanted: string): never {
  return raise(`got ${typeOf(value)}, want ${wanted}`);
}

export function asString(value: Value): string {
  return typeof value === "string" ? value : wrongType(value, "string");
}

export function asBool(value: Value): boolean {
  return typeof value === "boolean" ? value : wrongType(value, "bool");
}

export function asSmallInt(value: Value): number {
  if (typeof value === "number") return value;
  return isInt(value) ? raise(`${value} out of range`) : wrongType(value, "int");
}

export function asCallable(value: Value): Callable {
  return value instanceof Callable ? value : wrongType(value, "callable");
}
