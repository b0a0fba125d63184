// The text form of a target: `button "Save"`, `link /inv/i`, a ref, a bare role, or CSS.
import { escapeRegExp, messageOf, nearestName, quote, REDACTED, SnaprefError, withoutUnset } from "../../base/index.ts";
import {
  IN_PAGE,
  LINE_STATES,
  LINE_TEXTS,
  type LineDetails,
  type Query,
  REF_PATTERN,
  ROLES,
  type TextPattern,
} from "../../browser/index.ts";
import { isWholeVariable, type Substitution } from "../variables/substitution.ts";
import { doubtfulTags } from "./tags.ts";

export const FINDERS = ["text", "label", "placeholder", "testid"] as const;
const KINDS = [...ROLES, ...FINDERS, "xpath", "css"];
const CLOSING_QUOTES: Record<string, string> = { '"': '"', "'": "'", "“": "”", "‘": "’" };
const HEAD = /^([A-Za-z][\w-]*|\$\{[^{}]*\})(?:\s*(?=["'“‘])|\s+(?=\/[^*]|\[sr-))/;
const REGEX = /^\/((?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\[])+)\/([a-z]*)(?=\s|$)/s;
const SHOWN_REF = /\[(sr-[0-9a-f]{12}:e\d+)\]/;
const QUOTED = /(?<==)"(?:\\.|[^"\\])*"/gs;
const DETAIL = /\s*([a-z-]+)(?:=(?:"((?:\\.|[^"\\])*)"|(\[redacted\])))?(?=\s|$)/gsy;
const ESCAPE = /\\(?:u[\da-fA-F]{4}|["'\\nrtbf/])/g;

export interface TargetReading {
  substitution: Substitution;
  /** A pasted snapshot line means its ref. In a file, where no ref outlives its session, it means the role and name. */
  live: boolean;
}

export function parseTargetText(written: string, reading: TargetReading): Query {
  const text = written.trim();
  if (ROLES.has(text)) return { role: text, orTag: true };
  return parseNamedTarget(text, reading) ?? parseImpliedCss(text, reading.substitution);
}

/** As `parseCssOrRef`, for a text that is CSS only because it is nothing else. */
export function parseImpliedCss(written: string, substitution: Substitution): Query {
  const query = parseCssOrRef(written, substitution);
  return doubtfulTags(query.css ?? "").length > 0 ? { ...query, mayBeWords: true } : query;
}

/** A kind and what follows it, or undefined if `text` does not start that way. No such text is valid CSS. */
export function parseNamedTarget(text: string, { substitution, live }: TargetReading): Query | undefined {
  const [head, word] = HEAD.exec(text) ?? [];
  if (head === undefined || word === undefined) return undefined;
  const kind = isWholeVariable(word) ? substitution.text(word) : word;
  if (!KINDS.includes(kind)) throw unknownKind(kind);
  const rest = text.slice(head.length);
  const { length, read } = readName(rest, kind);
  const after = rest.slice(length).trim();
  const ref = SHOWN_REF.exec(after.replace(QUOTED, ""))?.[1];
  if (ref && live) return { ref };
  const name = read(substitution);
  const details =
    after === ""
      ? undefined
      : readDetails(
          after.replace(SHOWN_REF, (found) => (ref ? "" : found)),
          substitution,
        );
  const isLine = typeof name === "string" && (ROLES.has(kind) || kind === "text");
  if (after !== "" && !ref && !(details && isLine)) {
    throw new SnaprefError("usage", `the target ${text} goes on after its name`, {
      hint: 'write a quote inside the name as \\", or use the map form for nth, within and has_text',
    });
  }
  // A line that is pasted into a file with its ref outlives the states that it shows.
  const kept = ref ? withoutUnset({ id: details?.id, title: details?.title }) : details;
  if (isLine && kept && Object.keys(kept).length > 0)
    return kind === "text" ? { text: name, details: kept } : { role: kind, name, details: kept };
  if (ROLES.has(kind)) return name === undefined ? { role: kind } : { role: kind, name };
  if (name !== undefined && FINDERS.some((finder) => finder === kind)) return { [kind]: name };
  if (typeof name === "string") return { [kind]: name };
  throw new SnaprefError("usage", `${kind} needs its text in quotes`, { hint: `write ${kind} "…"` });
}

/** What a snapshot's line says after its name, as in `value="tea" disabled`. Undefined if it is anything else. */
function readDetails(written: string, substitution: Substitution): LineDetails | undefined {
  const details: Record<string, string | boolean> = {};
  let end = 0;
  for (const { 0: whole, 1: word = "", 2: quoted, 3: masked } of written.matchAll(DETAIL)) {
    end += whole.length;
    if (whole.trim() === IN_PAGE) continue;
    const [state] = Object.entries(LINE_STATES).find((words) => words.includes(word)) ?? [];
    if (quoted === undefined && masked === undefined) {
      if (state === undefined && word !== "plain") return undefined;
      details[state ?? word] = (state ?? word) === word;
    } else if (LINE_TEXTS.some((key) => key === word))
      details[word] = quoted === undefined ? REDACTED : substitution.text(unescapeName(quoted));
    else return undefined;
  }
  return written.slice(end).trim() === "" ? details : undefined;
}

export function parseCssOrRef(written: string, substitution: Substitution): Query {
  const css = written
    .trim()
    .replace(/"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|[^"']+/gs, (part) =>
      substitution.text(part, /^["']/.test(part) ? (value) => value.replace(/["'\\]/g, "\\$&") : undefined),
    );
  if (REF_PATTERN.test(css)) return { ref: css };
  if (css === "") throw new SnaprefError("usage", "the target is empty", { hint: 'write one such as button "Save"' });
  if (/^\d/.test(css)) {
    const hint = /^[\d.]+\s*(ms|s|m)?$/.test(css)
      ? 'a step waits for something to appear, such as text "Saved", never for a time'
      : `write text ${quote(css)}`;
    throw new SnaprefError("usage", `${css} is not a target`, { hint });
  }
  const [, engine = "xpath", body = css] = /^(text|xpath|css)=(.*)/s.exec(css) ?? [];
  if (body === css && !/^\(*\.?\/\//.test(css)) return { css };
  throw new SnaprefError("usage", `${css} is not CSS`, { hint: `write ${engine} ${quote(body)}` });
}

/** A text of the map form, which is a regular expression if written between slashes. */
export function parseTextPattern(written: string, substitution: Substitution): TextPattern {
  const [, source, flags = ""] = /^\/(.+)\/([gimsu]*)$/s.exec(written) ?? [];
  return source === undefined ? substitution.text(written) : checkedRegex(source, flags, substitution);
}

function readName(
  rest: string,
  kind: string,
): { length: number; read: (substitution: Substitution) => TextPattern | undefined } {
  const closing = CLOSING_QUOTES[rest.charAt(0)];
  if (closing) {
    let end = 1;
    while (end < rest.length && rest[end] !== closing) end += rest[end] === "\\" ? 2 : 1;
    if (end >= rest.length) {
      throw new SnaprefError("usage", `the target ${kind} ${rest} has no closing quote`, {
        hint: `end its name with ${closing}`,
      });
    }
    return { length: end + 1, read: (substitution) => substitution.text(unescapeName(rest.slice(1, end))) };
  }
  if (rest.startsWith("[")) return { length: 0, read: () => undefined };
  const [whole, source, flags = ""] = REGEX.exec(rest) ?? [];
  if (whole === undefined || source === undefined) {
    throw new SnaprefError("usage", `${rest} is neither a quoted text nor a /regular expression/`, {
      hint: `write ${kind} ${quote(rest)}`,
    });
  }
  return { length: whole.length, read: (substitution) => checkedRegex(source, flags, substitution) };
}

/** JSON's escapes. Any other backslash is kept, as in `C:\Users`. */
function unescapeName(name: string): string {
  return name.replace(ESCAPE, (escape) => (escape === "\\'" ? "'" : String(JSON.parse(`"${escape}"`))));
}

function checkedRegex(written: string, flags: string, substitution: Substitution): TextPattern {
  // `g` and `y` would make a pattern remember its last match.
  const pattern = { source: substitution.text(written, escapeRegExp), flags: flags.replace(/[gy]/g, "") };
  try {
    RegExp(pattern.source, pattern.flags);
  } catch (error) {
    throw new SnaprefError("usage", messageOf(error), { hint: "use JavaScript's syntax, or quotes for a plain text" });
  }
  return pattern;
}

function unknownKind(kind: string): SnaprefError {
  const byTag: Record<string, string> = {
    a: "link",
    input: "textbox",
    textarea: "textbox",
    select: "combobox",
    li: "listitem",
  };
  const meant = /^h[1-6]$/.test(kind) ? "heading" : Object.hasOwn(byTag, kind) ? byTag[kind] : nearestName(kind, KINDS);
  return new SnaprefError("usage", `${quote(kind)} is not a role or a kind of target`, {
    hint: meant ? `did you mean ${meant}?` : `start with an ARIA role, or with ${FINDERS.join(", ")} or xpath`,
  });
}
