// Between strings and bytes. Bytes are held as text with one character for each.
import { makeText, spend } from "../budget.ts";

/** One well-formed character of two to four bytes, or else a stray byte. */
const BEYOND_ASCII =
  /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2}|[\x80-\xff]/g;

export function encodeUtf8(text: string): string {
  makeText(Buffer.byteLength(text));
  return Buffer.from(text, "utf8").toString("latin1");
}

/** Each byte that is part of no character becomes `stray(byte)`. */
export function decodeUtf8(data: string, stray: (byte: number) => string = () => "\ufffd"): string {
  makeText(data.length);
  return data.replace(BEYOND_ASCII, (bytes) => {
    spend(60);
    return bytes.length === 1 ? stray(bytes.charCodeAt(0)) : Buffer.from(bytes, "latin1").toString("utf8");
  });
}
