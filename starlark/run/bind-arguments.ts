// From a call's arguments to a function's parameters.
import { makeItems, SIZE } from "../budget.ts";
import { raise } from "../errors.ts";
import type { Named } from "../values/callable.ts";
import { collect, elementsOf } from "../values/iteration.ts";
import { Dict } from "../values/tables.ts";
import { type Slots, Tuple, typeOf, type Value } from "../values/values.ts";
import type { Closure } from "./frame.ts";

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function spreadArguments(args: Value[], more: Value): Value[] {
  if (!elementsOf(more)) raise(`argument after * must be iterable, not ${typeOf(more)}`);
  return args.concat(collect(more));
}

export function addKeywords(named: Named, more: Value): Named {
  if (!(more instanceof Dict)) return raise(`argument after ** must be a mapping, not ${typeOf(more)}`);
  makeItems(more.length + 1, SIZE.entry);
  const all = new Map(named);
  for (const { key, value } of more.entries()) {
    if (typeof key !== "string") return raise(`keywords must be strings, not ${typeOf(key)}`);
    if (all.has(key)) raise(`got multiple values for parameter "${key}"`);
    all.set(key, value);
  }
  return all;
}

/** The first slots of the function's frame. */
export function bindArguments({ name, node, defaults }: Closure, args: Value[], named: Named): Slots {
  const { parameters, positionalCount, star, starStar } = node;
  if (args.length > positionalCount && !star) {
    const atMost = defaults[positionalCount - 1] === undefined ? "" : "at most ";
    raise(
      `function ${name} accepts ${atMost}${counted(positionalCount, "positional argument")} (${args.length} given)`,
    );
  }
  const slots: Slots = args.slice(0, positionalCount);
  const otherKeywords = starStar && new Dict();
  for (const [keyword, value] of named) {
    const index = parameters.findIndex((parameter) => parameter.name.name === keyword);
    if (index >= 0) {
      if (slots[index] !== undefined) raise(`function ${name} got multiple values for parameter "${keyword}"`);
      slots[index] = value;
    } else if (otherKeywords) otherKeywords.set(keyword, value);
    else {
      const known = parameters.map((parameter) => parameter.name.name);
      raise(`function ${name} got an unexpected keyword argument "${keyword}"`, { misspelt: { name: keyword, known } });
    }
  }
  for (let index = 0; index < parameters.length; index++)
    if (slots[index] === undefined) slots[index] = defaults[index];
  if (slots.includes(undefined)) {
    const missing = parameters.filter((_, index) => slots[index] === undefined).map((parameter) => parameter.name.name);
    raise(`function ${name} missing ${counted(missing.length, "argument")} (${missing.join(", ")})`);
  }
  if (star) slots.push(new Tuple(args.slice(positionalCount)));
  if (otherKeywords) slots.push(otherKeywords);
  return slots;
}
