// Parsing takes up to a hundred times a file's size in memory, so the outline of a large file is looked at first.
import { firstContent, type ListLimit } from "./long-lists.ts";
import type { SourceFile } from "./source-file.ts";

/** A smaller file is parsed, which finds the more exact fault. */
const LARGE_CHARACTERS = 256 * 1024;
const LIST = /^(\[|-\s)/;
const MAP = /^(\{|[\w-]+:\s)/;

export const NO_ROWS = "there are no rows, so no test would run";
export const NOT_A_ROW = "a row must be a map of variables";
export const ROWS_USAGE = "write a list of maps, one for each test, with no key above it";

/** Refuses a large YAML or JSON file that cannot be a table (`maxRows`) or hold steps (`maxSteps`), whatever follows. */
export function refuseWrongShape(source: SourceFile, listLimit: ListLimit): void {
  const { text } = source;
  const start = text.length > LARGE_CHARACTERS ? firstContent(text, 0) : undefined;
  // Anything may follow a JSON comment.
  if (start === undefined || text[start] === "/") return;
  const startsAs = (shape: RegExp, at: number | undefined): at is number =>
    at !== undefined && shape.test(text.slice(at));
  const isList = LIST.test(text.slice(start));
  if (listLimit === "maxRows") {
    if (!isList) throw source.error(start, NO_ROWS, ROWS_USAGE);
    const row = firstContent(text, start + 1);
    if (startsAs(LIST, row)) throw source.error(row, NOT_A_ROW, ROWS_USAGE);
  } else if (!isList) {
    if (!/\bsteps["']?\s*:/.test(text))
      throw source.error(
        start,
        "there are no steps",
        "write steps: above them; for data, start the file's name with _",
      );
    const each = /^each:(?=\s)/m.exec(text);
    const rows = each ? firstContent(text, each.index + each[0].length) : undefined;
    // A key at the start of a line is the playbook's own, after an empty `each`.
    if (startsAs(MAP, rows) && text[rows - 1] !== "\n") throw source.error(rows, NO_ROWS, ROWS_USAGE);
  }
}
