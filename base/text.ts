/** Trimmed, with each run of white space (no-break spaces too) as one space, and no invisible break hints. */
export function collapseSpace(text: string): string {
  if (!/[\u200b\u00ad]|[^\S ]| {2}/.test(text)) return text.trim();
  return text
    .replace(/[\u200b\u00ad]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** What is left of a text whatever an input mask does to its separators and its letter case. */
export function lettersAndDigits(text: string): string {
  return text
    .normalize("NFC")
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** The first `max` UTF-16 units, never ending inside a character. */
export function head(text: string, max: number): string {
  const splitsPair = text.length > max && /[\ud800-\udbff]/.test(text.charAt(max - 1));
  return text.slice(0, splitsPair ? max - 1 : max).toWellFormed();
}

/** At most about `max` units; a longer text ends `… N more`. Mask secrets first: half a secret is not recognised. */
export function cut(text: string, max: number): string {
  const kept = head(text, max);
  return kept.length === text.length ? kept : `${kept}… ${text.length - kept.length} more`;
}

/** In double quotes and on one line, whatever the text holds. */
export function quote(text: string): string {
  return jsonLine(text.toWellFormed());
}

/** JSON with no character that some reader takes for a line's end or a command. */
export function jsonLine(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\u007f-\u009f\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function escapeRegExp(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\/]/g, "\\$&");
}

/** `1 file`, `2 files`. */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** An icon font's glyph is part of an element's name, but nobody can type it or read it in another font. */
export function withoutIcons(name: string): string {
  return name.replace(/\p{Co}/gu, "");
}
