// Finds the secrets in a line of a file that may not parse, so that an error can quote the line.
import { isSecretName } from "./names.ts";
import { Redactor } from "./redactor.ts";

/** How much of a very long line is searched, on each side of the error. */
const REACH = 1000;
const KEY = /(?<![\w.-])([\w.-]+)["'”’]?\]?\s*(:|=(?!=))\s*/g;
const QUOTED = /"(?:\\.|[^"\\])*"|'(?:''|\\.|[^'\\])*'|`[^`]*`/g;
const WHOLE_VALUE = new RegExp(`^(?:${QUOTED.source})(?=\\s*(?:[,})\\]]|$))`);
const WHOLE_STATEMENT = new RegExp(`^(?:${QUOTED.source})(?=\\s*;)`);
const NEXT_ENTRY = /,\s*["']?[\w.-]+["']?(?::\s|":|\s+=\s).*|[\s,})]*$/;
/** The list of names under the key `secrets`, which is no secret itself. */
const DECLARATION = /\bsecrets["']?\s*[:=]\s*(\[[^\]]{0,2000}\]|(?:-\s+\S+\s*)+|[\w.-]+)/;
const PASSWORD_STEP = /\b(fill|type|target)\b.*passw(or)?d/i;

export interface SourceLine {
  /** The whole file. */
  text: string;
  /** Counted from 1. */
  line: number;
  column: number;
  /** In Starlark and JavaScript, a value without quotes is an expression. */
  isCode: boolean;
}

/** A list may stand at the same depth as its key. */
const depthOf = (text: string): number => text.search(/\S/) + (/^\s*- /.test(text) ? 0.5 : 0);

/** The lines above that open the lists and maps which `line` stands in, innermost first. */
function parentsOf(lines: string[], line: number): string[] {
  let depth = depthOf(lines[line - 1] ?? "");
  return lines
    .slice(0, line - 1)
    .reverse()
    .filter((text) => {
      const isParent = text.trim() !== "" && depthOf(text) < depth;
      if (isParent) depth = depthOf(text);
      return isParent;
    })
    .map((text) => text.slice(-REACH));
}

/** The texts in an expression, without those that it passes to a function or looks up. */
function literalsIn(code: string): string[] {
  if (/^["'`“‘]/.test(code) || /^[^\s(.[]*\d[^\s(.[]*$/.test(code)) return [code];
  return [...code.matchAll(QUOTED)].filter(({ index }) => !/\w[([]$/.test(code.slice(0, index))).map(([text]) => text);
}

function valuesIn(line: string, isSecret: (name: string) => boolean, isCode: boolean): string[] {
  return [...line.matchAll(KEY)].flatMap(({ 0: key, 1: name = "", index }) => {
    if (!isSecret(name)) return [];
    const rest = line.slice(index + key.length);
    // As in the shell command `PGPASSWORD=… npm start`.
    if (key === `${name}=` && name === name.toUpperCase() && !/^["']/.test(rest)) return rest.split(/[\s"']/, 1);
    const isInBrackets = isCode || /[{("]/.test(line.slice(0, index));
    const whole = WHOLE_VALUE.exec(rest) ?? (isCode ? WHOLE_STATEMENT.exec(rest) : null);
    const value = whole?.[0] ?? (isInBrackets && !rest.startsWith("{") ? rest.replace(NEXT_ENTRY, "") : rest);
    return isCode ? literalsIn(value) : [value];
  });
}

/** A parser quotes the part of a value that it stumbled over, so the parts are secret too. */
function partsOf(written: string): string[] {
  const value = written.trim().replace(/^(["'`])(.*)\1$/, "$2");
  if (/^\$\{[^}]*\}?$|^[[{(|>+-]*$/.test(value)) return [];
  const words = value.replace(/\$\{[^}]*\}|[\w.-]+"?:\s/g, " ").match(/[\p{L}\p{N}]{4,}/gu) ?? [];
  const pieces = value
    .replace(/^[*&!"']+/, "")
    .split(/\s*[#,]\s*/)
    .filter((piece) => piece.length > 1);
  return [value, ...pieces, ...words];
}

interface Search {
  isCode: boolean;
  isDeclared: (name: string) => boolean;
}

/** `parents` are as `parentsOf` gives them. */
function learnLine(redactor: Redactor, own: string, parents: string[], { isCode, isDeclared }: Search): void {
  const entersPassword = [own, ...parents.slice(0, 1)].some((near) => PASSWORD_STEP.test(near));
  const isSecret = (name: string): boolean =>
    name !== "secrets" && (isSecretName(name) || isDeclared(name) || (entersPassword && name === "text"));
  const isInSecret = parents.some((parent) =>
    isSecret(/([\w.-]+)["']?\s*[:=]\s*[[{(|>+-]*\s*$/.exec(parent)?.[1] ?? ""),
  );
  const values = valuesIn(own, isInSecret ? () => true : isSecret, isCode);
  if (isInSecret && values.length === 0) values.push(own.replace(/^\s*- |,\s*$/g, ""));
  if (isCode && entersPassword) values.push(...(own.match(QUOTED) ?? []).slice(1));
  for (const part of values.flatMap(partsOf)) redactor.add(part, { declared: true });
}

function withDeclaredIn(texts: string[], isDeclared: Search["isDeclared"]): Search["isDeclared"] {
  const declared = new Set(texts.flatMap((text) => DECLARATION.exec(text)?.[1]?.match(/\w[\w.-]*/g) ?? []));
  return (name) => declared.has(name) || isDeclared(name);
}

/** A redactor for an error at these lines. `isNamed` tells further names that are secret. */
export function redactorForLines(places: SourceLine[], isNamed: Search["isDeclared"] = () => false): Redactor {
  const redactor = new Redactor();
  const isDeclared = withDeclaredIn(
    places.map(({ text }) => text),
    isNamed,
  );
  for (const { text, line, column, isCode } of places) {
    const lines = text.split("\n");
    const own = (lines[line - 1] ?? "").slice(Math.max(0, column - REACH), column + REACH);
    learnLine(redactor, own, parentsOf(lines, line), { isCode, isDeclared });
  }
  return redactor;
}

/** As `redactorForLines`, for every line of a file. */
export function redactorForFile(text: string, isCode: boolean, isNamed: Search["isDeclared"]): Redactor {
  const [redactor, search] = [new Redactor(), { isCode, isDeclared: withDeclaredIn([text], isNamed) }];
  let parents: string[] = [];
  for (const line of text.split("\n").filter((each) => each.trim() !== "")) {
    parents = parents.filter((parent) => depthOf(parent) < depthOf(line));
    const above = parents.map((parent) => parent.slice(-REACH));
    // A long line is searched in stretches that overlap.
    for (let at = 0; at === 0 || at + REACH < line.length; at += REACH)
      learnLine(redactor, line.slice(at, at + 2 * REACH), above, search);
    parents.unshift(line);
  }
  return redactor;
}
