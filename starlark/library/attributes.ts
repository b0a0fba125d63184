// `value.name`. Every look-up goes through a Map, so nothing of a JavaScript prototype can be reached.
import { raise } from "../errors.ts";
import { Builtin } from "../values/callable.ts";
import { Dict, StarSet } from "../values/tables.ts";
import { Bytes, List, Module, Struct, typeOf, type Value } from "../values/values.ts";
import type { Natives } from "./arguments.ts";
import { DICT_METHODS } from "./dict-methods.ts";
import { LIST_METHODS } from "./list-methods.ts";
import { SET_METHODS } from "./set-methods.ts";
import { BYTES_METHODS, STRING_METHODS } from "./string-methods.ts";

interface Methods {
  names: string[];
  bind(receiver: Value, name: string): Builtin | undefined;
}

function methods<Self extends Value>(natives: Natives<Self>, isSelf: (value: Value) => value is Self): Methods {
  const byName = new Map(Object.entries(natives));
  return {
    names: [...byName.keys()].sort(),
    bind(receiver, name) {
      const method = byName.get(name);
      if (!method || !isSelf(receiver)) return undefined;
      return new Builtin(name, (_, args, named) => method(receiver, args, named), receiver);
    },
  };
}

const METHODS_BY_TYPE = new Map([
  ["string", methods(STRING_METHODS, (value) => typeof value === "string")],
  ["bytes", methods(BYTES_METHODS, (value) => value instanceof Bytes)],
  ["list", methods(LIST_METHODS, (value) => value instanceof List)],
  ["dict", methods(DICT_METHODS, (value) => value instanceof Dict)],
  ["set", methods(SET_METHODS, (value) => value instanceof StarSet)],
]);

export function findAttribute(value: Value, name: string): Value | undefined {
  return value instanceof Struct ? value.fields.get(name) : METHODS_BY_TYPE.get(typeOf(value))?.bind(value, name);
}

export function attributeNames(value: Value): string[] {
  return [...(value instanceof Struct ? value.fields.keys() : (METHODS_BY_TYPE.get(typeOf(value))?.names ?? []))];
}

export function getAttribute(value: Value, name: string): Value {
  const found = findAttribute(value, name);
  if (found !== undefined) return found;
  const owner = value instanceof Module ? `module ${value.name}` : typeOf(value);
  const isKey = value instanceof Dict && value.has(name);
  return raise(
    `${owner} has no .${name} field or method`,
    isKey ? { hint: `a dict's key is read as ["${name}"]` } : { misspelt: { name, known: attributeNames(value) } },
  );
}
