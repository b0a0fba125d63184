import { isMap, limitError, type Limits, SnaprefError, someLeaf, textOf } from "../../base/index.ts";
import { sizeOf } from "./size.ts";

export const PLACEHOLDER: RegExp = /\$\$\{|\$\{([^{}]*)\}/g;
const WHOLE = /^\$\{([^{}]*)\}$/;
const SAFE_IN_CODE = /^[\p{L}\p{M}\p{N} _.-]*$/u;

/** Replaces `${…}` in what a step says. */
export interface Substitution {
  /** A text that is one whole `${name}` gives the value as it is. Lists and maps are searched. */
  value(written: unknown): unknown;
  /** `escape` is applied to each value put in. */
  text(written: string, escape?: (value: string) => string): string;
  code(written: string): string;
}

export interface Found {
  value: unknown;
  /** It came from a page or a data row, not from the playbook's author. */
  foreign: boolean;
  /** A built-in name that came after the first release, so a template literal in page code may mean its own. */
  isLater?: boolean;
}

export interface VariableSource {
  /** The variable's value, or the error that says why there is none. */
  find(name: string): Found | SnaprefError;
  /** `value` was made from a foreign one. */
  markForeign(value: unknown): void;
}

export const NO_SUBSTITUTION: Substitution = {
  value: (written) => written,
  text: (written) => written,
  code: (written) => written,
};

export function holdsVariable(written: unknown): boolean {
  return someLeaf(written, (leaf) => typeof leaf === "string" && leaf.includes("${"));
}

export function isWholeVariable(written: string): boolean {
  return WHOLE.test(written);
}

/** The variable that a path such as `order.lines[0]` starts from. */
export function rootOf(path: string): string {
  return path.split(/[.[]/, 1)[0] ?? "";
}

export function substitutionFrom(source: VariableSource, limits: Limits): Substitution {
  let bytes = 0;
  // Only what came before counts, so that one large captured value can always be used.
  const counted = (found: Found): Found => {
    if (bytes > limits.maxVariableBytes)
      throw limitError("maxVariableBytes", limits, `the variables that are put in here come to ${bytes} bytes`);
    bytes += sizeOf(found.value).bytes;
    return found;
  };
  const need = (name: string): Found => {
    const found = source.find(name.trim());
    if (found instanceof SnaprefError) throw found;
    return counted(found);
  };

  const text: Substitution["text"] = (written, escape = (value) => value) => {
    let foreign = false;
    const result = written.replace(PLACEHOLDER, (_, name?: string) => {
      if (name === undefined) return "${";
      const found = need(name);
      foreign ||= found.foreign;
      return escape(textOf(found.value));
    });
    if (foreign) source.markForeign(result);
    return result;
  };

  const value = (written: unknown): unknown => {
    if (Array.isArray(written)) return written.map(value);
    if (isMap(written))
      return Object.fromEntries(Object.entries(written).map(([key, item]) => [text(key), value(item)]));
    if (typeof written !== "string") return written;
    const name = WHOLE.exec(written)?.[1];
    if (name === undefined) return text(written);
    const found = need(name);
    if (found.foreign) source.markForeign(found.value);
    return found.value;
  };

  const code = (written: string): string =>
    written.replace(PLACEHOLDER, (placeholder, name?: string) => {
      if (name === undefined) return "${";
      const found = name.startsWith("env.") ? need(name) : source.find(name);
      if (found instanceof SnaprefError || (found.isLater && written.includes("`"))) return placeholder;
      counted(found);
      if (!found.foreign || SAFE_IN_CODE.test(textOf(found.value))) return textOf(found.value);
      throw new SnaprefError(
        "usage",
        `${placeholder} comes from a page or a data row, and holds characters that could run as code`,
        {
          hint: `pass it as args: { value: "${placeholder}" } and read args.value in the code`,
        },
      );
    });

  return { value, text, code };
}

/** The variables that a written value names. */
export function variablesIn(written: unknown): string[] {
  if (Array.isArray(written) || isMap(written)) return Object.values(written).flatMap(variablesIn);
  if (typeof written !== "string") return [];
  return [...written.matchAll(PLACEHOLDER)].flatMap(([, name]) => name?.trim() ?? []);
}

/** They have a value though nothing sets them. */
export const BUILT_IN_VARIABLES = ["env", "targets", "unique", "worker"];
