// `template.format(…)`.
import { spend, TextBuilder } from "../budget.ts";
import { raise } from "../errors.ts";
import type { Named } from "../values/callable.ts";
import { plainText, repr } from "../values/repr.ts";
import type { Value } from "../values/values.ts";

const BRACES = /\{\{|\}\}|\{([^}]*)\}|[{}]/g;
const FIELD = /^([^!:]*)(?:!([^:]*))?(?::(.*))?$/s;

export function format(template: string, args: Value[], named: Named): string {
  let automaticCount = 0;
  let isManual = false;

  function argument(name: string): Value {
    if (/^\d*$/.test(name)) {
      const index = name === "" ? automaticCount++ : Number(name);
      isManual ||= name !== "";
      if (isManual && automaticCount > 0) raise("cannot switch between automatic field numbering and manual");
      const value = args[index];
      return value === undefined ? raise(`tuple index out of range: there is no argument ${index}`) : value;
    }
    const value = named.get(name);
    if (value !== undefined) return value;
    if (name.includes(".")) raise(`attribute syntax x.y is not supported in replacement fields: ${name}`);
    if (name.includes("[")) raise(`element syntax a[i] is not supported in replacement fields: ${name}`);
    if (name.includes("{")) raise("nested replacement fields not supported");
    return raise(`keyword ${name} not found`, { misspelt: { name, known: [...named.keys()] } });
  }

  function replacement(field: string): string {
    const [, name = "", conversion = "s", specification] = FIELD.exec(field) ?? [];
    const value = argument(name);
    if (specification) raise(`format specifications are not supported in replacement fields: ${specification}`);
    if (conversion === "s") return plainText(value);
    return conversion === "r" ? repr(value) : raise(`unknown conversion "${conversion}"`);
  }

  const out = new TextBuilder();
  let at = 0;
  for (const { 0: found, 1: field, index } of template.matchAll(BRACES)) {
    spend(40);
    if (found.length === 1) {
      raise(`${found === "{" ? "unmatched" : "single"} '${found}' in format`, { hint: `write it as ${found}${found}` });
    }
    out.add(template.slice(at, index));
    out.add(field === undefined ? found.charAt(0) : replacement(field));
    at = index + found.length;
  }
  out.add(template.slice(at));
  return out.toString();
}
