import { CsvError } from "csv-parse/sync";
import { count, limitError, type Limits, quote, SnaprefError, type Warning } from "../../base/index.ts";
import { findLayout, type Line, type NameUses, readLines } from "./csv-layout.ts";
import type { SourceFile } from "./source-file.ts";

const DOS_END_OF_FILE = "\u001a";

/** What the playbook knows about the names of variables. */
export interface ColumnNames extends NameUses {
  isSecret(name: string): boolean;
}

/** A table with a header, as its column names and a map of texts for each row. */
export function parseCsv(
  source: SourceFile,
  limits: Limits,
  known: ColumnNames,
  warn: (warning: Warning) => void,
): { columns: string[]; rows: Record<string, string>[] } {
  const refuse = (line: number, message: string, hint: string): never => {
    // In a row that is at fault, nobody can tell which cell is the secret one.
    const above = source.text.split("\n", Math.min(line - 1, layout.titleLines + 10));
    const isSecret = above.some((names) => names.split(/[,;\t|"]/).some((name) => known.isSecret(name.trim())));
    throw new SnaprefError("usage", message, {
      position: { file: source.file, line, column: 1, source: isSecret ? undefined : source.line(line) },
      hint,
    });
  };
  if (/^```\w*\n/.test(source.text))
    throw source.error(0, "the table starts with a Markdown fence", "remove the ``` lines above and below it");
  // Excel reads and sometimes writes a first line that names the delimiter.
  const [declaration = "", declared] = /^"?sep=(.)"?[,;\t]*(?=\n)/i.exec(source.text) ?? [];
  const text = source.text.slice(declaration.length).replace(DOS_END_OF_FILE, "");
  const layout = findLayout(text, declared, known);
  const { delimiter } = layout;
  let lines: Line[];
  try {
    lines = readLines(text, layout, limits.maxRows + 2);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    return refuse(
      unclosedLine(text),
      "a quoted cell is never closed",
      'end it with a quote, and write a quote inside it as ""',
    );
  }

  const [header, ...body] = lines;
  if (!header) return { columns: [], rows: [] };
  if (body.length > limits.maxRows) throw limitError("maxRows", limits, "the table has too many rows");
  const names = header.cells.map((name) => name.trim());
  const seen = new Set<string>();
  for (const name of names.filter((named) => named !== "")) {
    if (seen.has(name)) refuse(header.line, `two columns are named ${quote(name)}`, "rename one of them");
    seen.add(name);
  }
  const width = names.findLastIndex((name) => name !== "") + 1;
  const rows = body.map(({ cells, line }) => {
    const stray = cells.findIndex((cell, index) => cell.trim() !== "" && !names[index]);
    if (stray >= 0) {
      refuse(
        line,
        `cell ${stray + 1} of this row has no column name above it on line ${header.line}`,
        `name every column on line ${header.line}, or remove that line if it is a title; put a cell that holds ${quote(delimiter)} in double quotes`,
      );
    }
    if (cells.length < width)
      refuse(
        line,
        `this row has ${count(cells.length, "cell")}, and the header has ${width}`,
        `add ${quote(delimiter)} for each empty cell, or remove the line if it is a note`,
      );
    return Object.fromEntries(names.flatMap((name, index) => (name === "" ? [] : [[name, cells[index] ?? ""]])));
  });
  if (layout.rival) {
    const { line, name } = layout.rival;
    warn({
      message: `line ${header.line} is read as the header, though the playbook uses none of its names, and line ${line} has ${quote(name)}: remove what is above line ${line} if it is a title`,
      position: { file: source.file, line: header.line, column: 1 },
    });
  }
  return { columns: [...seen], rows };
}

/** The first line with an odd number of quotes that no later line makes even. */
function unclosedLine(text: string): number {
  let opened = 0;
  for (const [index, line] of text.split("\n").entries())
    if (line.split('"').length % 2 === 0) opened = opened ? 0 : index + 1;
  return opened || 1;
}
