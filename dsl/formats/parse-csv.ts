import { CsvError, parse } from "csv-parse/sync";
import { SnaprefError } from "../../base/errors.ts";
import { limitError, type Limits } from "../../base/limits.ts";
import { count, quote } from "../../base/text.ts";
import type { SourceFile } from "./source-file.ts";

const DELIMITERS = [",", ";", "\t"];
const SAMPLE_RECORDS = 50;
const DOS_END_OF_FILE = "\u001a";

interface Line {
  cells: string[];
  line: number;
}

/** A table with a header, as its column names and a map of texts for each row. */
export function parseCsv(source: SourceFile, limits: Limits): { columns: string[]; rows: Record<string, string>[] } {
  const refuse = (line: number, message: string, hint: string): never => {
    throw new SnaprefError("usage", message, {
      position: { file: source.file, line, column: 1, source: source.line(line) },
      hint,
    });
  };
  // Excel reads and sometimes writes a first line that names the delimiter.
  const [declaration = "", declared] = /^"?sep=(.)"?[,;\t]*(?=\n)/i.exec(source.text) ?? [];
  const text = source.text.slice(declaration.length).replace(DOS_END_OF_FILE, "");
  const delimiter = declared ?? guessDelimiter(text);
  let lines: Line[];
  try {
    lines = readLines(text, delimiter, limits.maxRows + 2);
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
        `the first line must name every column, with no title above it; put a cell that holds ${quote(delimiter)} in double quotes`,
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
  return { columns: [...seen], rows };
}

function readLines(text: string, delimiter: string, most: number): Line[] {
  const lines: Line[] = [];
  // People who type a table by hand put a space after every delimiter, the header's too.
  const padded = delimiter !== "\t" && (/\S.*/.exec(text)?.[0] ?? "").includes(`${delimiter} `);
  parse(text, {
    delimiter,
    record_delimiter: "\n",
    relax_column_count: true,
    relax_quotes: true,
    skip_records_with_empty_values: true,
    skip_empty_lines: true,
    ltrim: padded,
    to: most,
    on_record(cells: string[], { lines: line }) {
      lines.push({ cells: padded ? cells.map((cell) => cell.trimEnd()) : cells, line });
      return cells;
    },
  });
  return lines;
}

/** Of the delimiters in the header, the one that gives the most rows the header's width, then the most columns. */
function guessDelimiter(text: string): string {
  const scored = DELIMITERS.map((delimiter) => {
    let widths: number[] = [];
    try {
      widths = readLines(text, delimiter, SAMPLE_RECORDS).map(({ cells }) => cells.length);
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
    }
    const [width = 1, ...others] = widths;
    // One cell above rows that all split is a title. Read as a single column, it would pass unnoticed.
    if (width === 1 && others.length > 1 && others.every((other) => other > 1))
      return { delimiter, width, fitting: 0.5 };
    return { delimiter, width, fitting: width > 1 ? widths.filter((other) => other === width).length : 0 };
  });
  const [best] = scored.toSorted((a, b) => b.fitting - a.fitting || b.width - a.width);
  return best?.delimiter ?? ",";
}

/** The first line with an odd number of quotes that no later line makes even. */
function unclosedLine(text: string): number {
  let opened = 0;
  for (const [index, line] of text.split("\n").entries())
    if (line.split('"').length % 2 === 0) opened = opened ? 0 : index + 1;
  return opened || 1;
}
