// Parsing YAML takes a hundred times a file's size in memory, so a large file is first looked at for its outline.
import { firstContent, type ListLimit } from "./long-lists.ts";
import type { SourceFile } from "./source-file.ts";

/** A smaller file is parsed, which finds the more exact fault. */
const LARGE_CHARACTERS = 256 * 1024;

export const ROWS_USAGE = "write a list of maps, one for each test, with no key above it";

/** Refuses a large YAML file that cannot be a table (`maxRows`) or hold steps (`maxSteps`), whatever follows. */
export function refuseWrongShape(source: SourceFile, listLimit: ListLimit): void {
  const { text } = source;
  const start = text.length > LARGE_CHARACTERS ? firstContent(text, 0) : undefined;
  if (start === undefined) return;
  const isList = /^(\[|-\s)/.test(text.slice(start, start + 2));
  if (listLimit === "maxSteps") {
    if (isList || /\bsteps["']?\s*:/.test(text)) return;
    throw source.error(start, "there are no steps", "write steps: above them; for data, start the file's name with _");
  }
  if (!isList) throw source.error(start, "there are no rows, so no test would run", ROWS_USAGE);
  const row = firstContent(text, start + 1);
  if (row !== undefined && /^(\[|-\s)/.test(text.slice(row, row + 2)))
    throw source.error(row, "a row must be a map of variables", ROWS_USAGE);
}
