// Undoes one layer of escaping while remembering where each character came from, so that a secret can be found in the
// decoded text and masked in the original.

export interface Escaping {
  pattern: RegExp;
  decode(escape: string): string;
}

const JSON_LETTERS: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: "\u00a0" };

const PERCENT: Escaping = {
  pattern: /%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|%f[0-4](?:%[89ab][\da-f]){3}|%[\da-f]{2}/gi,
  decode: (escape) => Buffer.from(escape.replaceAll("%", ""), "hex").toString(escape.length > 3 ? "utf8" : "latin1"),
};
/** JSON, and the escaped punctuation of regular expressions and CSS. */
const BACKSLASH: Escaping = {
  pattern: /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|[bfnrt!-/:-@[-`{-~])/g,
  decode: (escape) =>
    escape.length > 2
      ? String.fromCharCode(Number.parseInt(escape.slice(2), 16))
      : (JSON_LETTERS[escape.charAt(1)] ?? escape.charAt(1)),
};
const ENTITY: Escaping = {
  pattern: /&(?:#\d{1,7}|#x[\da-f]{1,6}|amp|lt|gt|quot|apos|nbsp);/gi,
  decode(escape) {
    const name = escape.slice(1, -1).toLowerCase();
    return ENTITIES[name] ?? String.fromCodePoint(Math.min(Number(name.replace("#", "0")), 0x10ffff));
  },
};
export const ESCAPINGS: readonly Escaping[] = [PERCENT, BACKSLASH, ENTITY];

/** Pages collapse white space and forms send it as `+`, so every run of either counts as one space. */
export const SPACING: Escaping = { pattern: /[\s+]{2,}|[^\S ]|\+/g, decode: () => " " };

export interface DecodedText {
  text: string;
  /** The offset in the original text of an offset in this one. */
  origin(offset: number): number;
}

/** `source` with one layer undone, or undefined if it has no such escape. */
export function decodeLayer(source: DecodedText, escaping: Escaping): DecodedText | undefined {
  const ends: number[] = [];
  const shifts: number[] = [];
  let shift = 0;
  const text = source.text.replace(escaping.pattern, (escape: string, at: number) => {
    const decoded = escaping.decode(escape);
    shift += escape.length - decoded.length;
    ends.push(at + escape.length - shift);
    shifts.push(shift);
    return decoded;
  });
  if (ends.length === 0) return undefined;
  return { text, origin: (offset) => source.origin(offset + (shifts[countAtMost(ends, offset) - 1] ?? 0)) };
}

function countAtMost(sorted: number[], limit: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? Infinity) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
