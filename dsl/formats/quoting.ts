// Guesses what a line of YAML was meant to say, to show it rewritten with the quotes that it lacks.

const KEY = /(?:[\w$.-]+|"[^"]*"):[ \t]+/y;
const NEXT_KEY = /,\s*(?:[\w$.-]+|"[^"]*"):(?:\s|$)/y;
const QUOTED = /"(?:\\.|[^"\\])*"|'(?:''|[^'])*'/y;
/** Not one inside double quotes, as in `button "Row # 1"`. */
const COMMENT = /^((?:"[^"]*"|[^"])*?)\s+#+(?:\s.*)?$/;
const NEEDS_QUOTES = /^[!&*#@`%"'[\]{}>|,]|^[-?](\s|$)|:(\s|$)|\s#/;

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

function singleQuoted(value: string): string {
  // Dropped: double quotes around an unknown escape, as in "\d+", and a quote that is never closed.
  const meant = /^"[^"]*"$/.test(value) ? value.slice(1, -1) : value.replace(/^(?:"(?=[^"]*$)|'(?=[^']*$))/, "");
  return `'${meant.replaceAll("'", "''")}'`;
}

function isWellQuoted(value: string): boolean {
  return (
    matchAt(QUOTED, value, 0) === value &&
    (value.startsWith("'") || /^(?:[^\\]|\\[0abtnvfre "/\\N_LP]|\\(?:x|u..|U.{6})[\da-fA-F]{2})*$/.test(value))
  );
}

/** The line, trimmed, with each value that needs them in single quotes; undefined if none does. */
export function rewriteWithQuotes(line: string): string | undefined {
  const text = line.trim().replace(COMMENT, "$1");
  const dashes = /^(?:-\s+)*/.exec(text)?.[0] ?? "";
  const start = dashes + (matchAt(KEY, text, dashes.length) ?? "");
  const value = text.slice(start.length);
  const isFlow = /^(\[\s*)?\{\s*["\w$.-]+:\s/.test(value) || (start === dashes && value.startsWith("{"));
  const isList = /^\[[^=]*\]$/.test(value);
  let rewritten = value;
  if (isFlow) rewritten = rewriteFlow(value);
  else if (isList)
    rewritten = value.replace(/(?<=[[,]\s*)[^\s,"'[\]](?:"[^"]*"|[^,"\]])*/g, (item) =>
      rewriteFlowValue(item.trimEnd()),
    );
  else if (start !== "" && NEEDS_QUOTES.test(value) && !isWellQuoted(value) && !/^[>|][-+\d]*$/.test(value))
    rewritten = singleQuoted(value);
  return rewritten === value ? undefined : start + rewritten;
}

function rewriteFlowValue(value: string): string {
  return (NEEDS_QUOTES.test(value) || /[,[\]{}]/.test(value)) && !isWellQuoted(value) ? singleQuoted(value) : value;
}

function rewriteFlow(text: string): string {
  let result = "";
  for (let at = 0; at < text.length;) {
    const key = matchAt(KEY, text, at);
    const piece = key ?? text.charAt(at);
    result += piece;
    at += piece.length;
    if (!key || text[at] === "{") continue;
    const value = text.slice(at, endOfValue(text, at)).trimEnd();
    if (/^\[\s*\{/.test(value)) continue;
    result += /^\[[^=$]*\]$/.test(value)
      ? value
      : /^\[[^=]*\]$/.test(value)
        ? value.replace(/(?<!["'])\$\{[^}]*\}/g, "'$&'")
        : rewriteFlowValue(value);
    at += value.length;
  }
  return result;
}

/** A value ends at the brace that closes its map or at a comma before the next key, unless quotes or brackets are open. */
function endOfValue(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const character = text.charAt(at);
    const quoted =
      character === '"' || (character === "'" && !/\w/.test(text.charAt(at - 1)))
        ? matchAt(QUOTED, text, at)
        : undefined;
    if (quoted) at += quoted.length - 1;
    else if ("([{".includes(character)) depth++;
    else if (depth > 0 && ")]}".includes(character)) depth--;
    else if (depth === 0 && (character === "}" || matchAt(NEXT_KEY, text, at))) return at;
  }
  return text.length;
}
