import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { SnaprefError } from "../errors.ts";
import { fileError } from "./files.ts";
import { limitError, type Limits } from "../limits.ts";

/** Bytes 0x80 to 0x9f of Windows-1252, which some versions of Node decode as Latin-1. */
const WINDOWS_1252 = "€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ";

/** Text as editors and spreadsheets save it: UTF-8 or UTF-16, with or without a BOM, else Windows-1252. */
export function decodeText(bytes: Buffer): string {
  return decodeCharacters(bytes).replace(/^\ufeff+/, "");
}

function encodingOf(bytes: Buffer): "utf16le" | "utf16be" | "utf8" | "windows-1252" {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return "utf16be";
  return isUtf8(bytes) ? "utf8" : "windows-1252";
}

function decodeCharacters(bytes: Buffer): string {
  const encoding = encodingOf(bytes);
  const pairs = (): Buffer => Buffer.from(bytes.subarray(0, bytes.length & ~1));
  if (encoding === "utf16le") return pairs().toString("utf16le");
  if (encoding === "utf16be") return pairs().swap16().toString("utf16le");
  if (encoding === "utf8") return bytes.toString("utf8");
  return bytes
    .toString("latin1")
    .replace(/[\u0080-\u009f]/g, (character) => WINDOWS_1252.charAt(character.charCodeAt(0) - 0x80));
}

/** `text` in the encoding of `original`, and with its BOM. Undefined if that encoding cannot hold it. */
export function encodeLike(original: Buffer, text: string): Buffer | undefined {
  const [encoding, whole] = [encodingOf(original), `${/^\ufeff*/.exec(decodeCharacters(original))?.[0]}${text}`];
  if (encoding === "utf16be") return Buffer.from(whole, "utf16le").swap16();
  if (encoding !== "windows-1252") return Buffer.from(whole, encoding);
  const bytes = Buffer.from(
    Array.from(whole, (character) =>
      WINDOWS_1252.includes(character) ? 0x80 + WINDOWS_1252.indexOf(character) : character.charCodeAt(0),
    ),
  );
  return decodeText(bytes) === text ? bytes : undefined;
}

/** The line ends that are not a plain `\n`. */
export const LINE_ENDS: RegExp = /\r+\n?/g;

export function withPlainLineEnds(text: string): string {
  return text.replace(LINE_ENDS, (breaks) => (breaks.endsWith("\n") ? "\n" : "\n".repeat(breaks.length)));
}

/** A user's text file, with each line ending in `\n`. One that is too large is refused before it is read. */
export function readText(file: string, limits: Limits, limit: keyof Limits = "maxFileBytes"): string {
  let text: string;
  try {
    const stats = statSync(file);
    if (stats.size > limits[limit]) throw limitError(limit, limits, `the file has ${stats.size} bytes`);
    // Reading a pipe or a device might never end.
    if (!stats.isFile() && !stats.isDirectory())
      throw new SnaprefError("usage", `cannot read ${file}: it is not a regular file`);
    text = withPlainLineEnds(decodeText(readFileSync(file)));
  } catch (error) {
    throw fileError("read", file, error);
  }
  if (!text.includes("\0")) return text;
  throw new SnaprefError("usage", `${file} is not a text file`, {
    hint: "save it as UTF-8 text; from a spreadsheet, as CSV",
  });
}
