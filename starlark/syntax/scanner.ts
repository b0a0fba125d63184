import { MAX_INT_DIGITS, toInt } from "../values/integers.ts";
import { Float, type Value } from "../values/values.ts";
import type { Source } from "./source.ts";
import { scanString } from "./string-literal.ts";

export interface Token {
  /** `name`, `literal`, `newline`, `indent`, `outdent`, `end of file`, or the keyword or punctuation itself. */
  kind: string;
  at: number;
  /** A literal's value, or a name's text. */
  value: Value;
}

const KEYWORDS = new Set("and break continue def elif else for if in lambda load not or pass return while".split(" "));
const RESERVED = new Set(
  "as async await class del except finally from global import is nonlocal raise try with yield".split(" "),
);
const RESERVED_HINTS = new Map([
  ["as", "as an argument it is spelled as_"],
  ["is", "compare with == or !="],
  ["import", 'use load("file.star", "name")'],
  ["from", 'use load("file.star", "name")'],
  ["raise", "use fail(message)"],
]);

const BLANK = /[ \t\f]+|#[^\n]*|\\\n/y;
const INDENTATION = /[ \t]*/y;
const STRING_OPENING = /(?:rb|br|r|b)?(?:"""|'''|"|')/y;
const NAME = /[\p{L}_][\p{L}\d_]*/uy;
const FLOAT = /(?:\d+\.\d*|\.\d+)(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+/y;
const INTEGER = /0[xX][\da-fA-F]+|0[oO][0-7]+|0[bB][01]+|\d+/y;
const PUNCTUATION = /\*\*|(?:\/\/|<<|>>|[-+*/%&|^<>=])=?|!=|[~.,;:()[\]{}]/y;
const TAB_WIDTH = 8;

/** The tokens of `source`, one at a time, so that the first error in the file is the one reported. */
export function* scan(source: Source): Generator<Token, void> {
  const { text } = source;
  const indents = [0];
  const openBrackets: number[] = [];
  let at = 0;
  let lineHasTokens = false;

  const match = (pattern: RegExp, from = at): string => {
    pattern.lastIndex = from;
    return pattern.exec(text)?.[0] ?? "";
  };
  const token = (kind: string, length = 0, value: Value = null): Token => {
    at += length;
    return { kind, at: at - length, value };
  };

  function* indentation(): Generator<Token, void> {
    let width = 0;
    for (const space of match(INDENTATION, text.lastIndexOf("\n", at) + 1)) {
      width += space === "\t" ? TAB_WIDTH - (width % TAB_WIDTH) : 1;
    }
    if (width > (indents.at(-1) ?? 0)) {
      indents.push(width);
      yield token("indent");
    }
    if (!indents.includes(width)) throw source.error(at, "this line's indentation matches no enclosing block");
    for (; indents.at(-1) !== width; indents.pop()) yield token("outdent");
  }

  function number(digits: string, isFloat: boolean): Token {
    if (isFloat) {
      if (!Number.isFinite(Number(digits))) throw source.error(at, "this floating-point number is too large");
      return token("literal", digits.length, new Float(Number(digits)));
    }
    if (/^0+[1-9]/.test(digits)) {
      throw source.error(at, "a number may not start with 0", {
        hint: "put it in quotes if it is text, or start it with 0o if it is octal",
      });
    }
    if (digits.length > MAX_INT_DIGITS) throw source.error(at, "this integer is too large");
    return token("literal", digits.length, toInt(BigInt(digits)));
  }

  function word(name: string): Token {
    if (RESERVED.has(name)) {
      throw source.error(at, `${name} is a reserved word that Starlark does not use`, {
        hint: RESERVED_HINTS.get(name),
      });
    }
    if (name === "f" && match(STRING_OPENING, at + 1)) {
      throw source.error(at, "Starlark has no f-strings", { hint: 'write "Hello %s" % name, or use .format()' });
    }
    return token(KEYWORDS.has(name) ? name : "name", name.length, name);
  }

  function next(): Token {
    const opening = match(STRING_OPENING);
    if (opening) {
      const { value, end } = scanString(source, at, opening);
      return token("literal", end - at, value);
    }
    const name = match(NAME);
    if (name) return word(name);
    const float = match(FLOAT);
    const digits = float || match(INTEGER);
    if (digits) return number(digits, float !== "");
    const mark = match(PUNCTUATION);
    if (!mark) throw unexpectedCharacter(source, at);
    if ("([{".includes(mark)) openBrackets.push(at);
    if (")]}".includes(mark)) openBrackets.pop();
    return token(mark, mark.length);
  }

  while (at < text.length) {
    const blank = match(BLANK);
    if (blank) at += blank.length;
    else if (text[at] !== "\n") {
      if (!lineHasTokens) yield* indentation();
      lineHasTokens = true;
      yield next();
    } else if (lineHasTokens && openBrackets.length === 0) {
      lineHasTokens = false;
      yield token("newline", 1);
    } else at++;
  }
  const unclosed = openBrackets.at(-1);
  if (unclosed !== undefined) throw source.error(unclosed, `this ${text[unclosed]} is never closed`);
  if (lineHasTokens) yield token("newline");
  for (; indents.length > 1; indents.pop()) yield token("outdent");
}

function unexpectedCharacter(source: Source, at: number): Error {
  const code = source.text.codePointAt(at) ?? 0;
  const character = String.fromCodePoint(code);
  const number = `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
  const shown = /[\p{C}\p{Z}]/u.test(character) ? number : `${character} (${number})`;
  const hint = /[‘’“”]/.test(character)
    ? "use straight quotes"
    : /\s/.test(character)
      ? "use a plain space"
      : undefined;
  return source.error(at, `unexpected character ${shown}`, { hint });
}
