const TOKEN = /"(?:[^"\\]|\\.)*"?|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s"{}[\],:]+/gs;
const DEEPEST = 40;

/** JSON with a value on each line. It is not parsed, so large numbers keep their digits and a cut text still works. */
export function layOutJson(text: string): string {
  let depth = 0;
  const newLine = (): string => `\n${"  ".repeat(Math.max(0, Math.min(depth, DEEPEST)))}`;
  const pieces = (text.match(TOKEN) ?? []).map((token) => {
    if (token === "{" || token === "[") depth += 1;
    if (token === "}" || token === "]") depth -= 1;
    if (token === "{" || token === "[" || token === ",") return token + newLine();
    if (token === "}" || token === "]") return newLine() + token;
    return token === ":" ? ": " : token;
  });
  return pieces.join("");
}

/** Whether a body is JSON, or was before it was cut. */
export function isJson(text: string, isCut: boolean): boolean {
  if (!/^\s*[[{]/.test(text)) return false;
  if (isCut) return /^[\s[]*\{\s*"/.test(text);
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
