// Patterns for a secret that a page or a URL has rewritten, so that no decoding leads back to it.
import { escapeRegExp } from "../text.ts";

const SHORTEST_PIECE = 4;
/** Nobody types a longer secret into a field with a mask. */
const LONGEST_REFORMATTED = 100;
/** A regular expression has a greatest size. */
const LONGEST_IN_URL = 8000;
// These name their characters, as a pattern with Unicode classes takes many milliseconds to compile.
const SEPARATORS = "[ -/:-@[-`{-~\\t\\u00a0\\u00b7\\u2000-\\u202f]{0,3}";
const CHANGED_BY_URL = /[\\\t\r\n#?]|(^|\/)(\.|%2e){1,2}(\/|$)/i;
const WORD_END = "(?![A-Za-z\\d])";

/** The same letters and digits in any case and grouping. A secret that could be a page's own words has no such form. */
function reformatted(secret: string): RegExp[] {
  const characters = secret.match(/[\p{L}\p{N}]/gu) ?? [];
  const shortest = /\d/.test(secret) ? 8 : 16;
  if (characters.length < shortest || characters.length > LONGEST_REFORMATTED) return [];
  return [new RegExp(characters.join(SEPARATORS), "gi")];
}

/** `piece`, where `before` precedes it. The look back comes last, so that it is tried only where the piece stands. */
function after(before: string, piece: string): RegExp[] {
  const literal = escapeRegExp(piece);
  return piece.length < SHORTEST_PIECE ? [] : [new RegExp(`${literal}${WORD_END}(?<=${before}${literal})`, "g")];
}

/** A URL turns `\` into `/`, drops tabs and dot segments, and is split at `?` and `#`. Pieces count only in a URL. */
function inPathOrQuery(secret: string): RegExp[] {
  if (!CHANGED_BY_URL.test(secret)) return [];
  const pieces = ["http://host/", "http://host/?"].flatMap((start) => {
    const rewritten = new URL(start + secret).href.slice(start.length);
    return [rewritten, ...rewritten.split("#"), ...rewritten.split(/[?#]/)];
  });
  return [...new Set(pieces)].flatMap((piece) => after("[/?#]\\S{0,2000}", piece));
}

function inHost(secret: string): RegExp[] {
  const url = `http://${secret}`;
  if (!/[\p{Lu}\P{ASCII}]/u.test(secret) || /[\s@/\\?#]/.test(secret) || !URL.canParse(url)) return [];
  return after("//[^\\s/]{0,300}", new URL(url).host);
}

export function rewrittenForms(secret: string): RegExp[] {
  if (secret.length > LONGEST_IN_URL) return [];
  // A secret that is a whole URL begins with an address that is no secret.
  if (/^https?:\/\//i.test(secret) && URL.canParse(secret)) {
    const { href, origin } = new URL(secret);
    const [sent = ""] = href.split("#");
    const hasMore = (form: string): boolean => form === href || form.length > origin.length + 16;
    return [...new Set([href, sent])]
      .filter((form) => form !== secret && hasMore(form))
      .flatMap((form) => after("", form));
  }
  return [...reformatted(secret), ...inPathOrQuery(secret), ...inHost(secret)];
}
