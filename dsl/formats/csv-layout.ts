// Works out a table's delimiter, and which of its lines is the header.
import { CsvError, parse } from "csv-parse/sync";

const DELIMITERS = [",", ";", "\t"];
const SAMPLE_RECORDS = 50;
const MOST_TITLE_LINES = 10;
const VALUE = /[\d@]/;

export interface Line {
  cells: string[];
  /** The line on which it ends, counted from 1. */
  line: number;
}

export interface Layout {
  delimiter: string;
  /** How many lines of the file a title takes up. */
  titleLines: number;
  /** A line that is read as a row, but holds a name that the playbook uses while the header holds none. */
  rival?: { line: number; name: string };
}

/** What the playbook does with the variable of a given name. */
export interface NameUses {
  isUsed: (name: string) => boolean;
  /** Whether the playbook could run without a column of this name. */
  hasOtherSource: (name: string) => boolean;
}

export function readLines(text: string, { delimiter, titleLines }: Layout, most: number): Line[] {
  const lines: Line[] = [];
  const table = text.replace(new RegExp(`^(?:[^\\n]*\\n){${titleLines}}`), "\n".repeat(titleLines));
  // People who type a table by hand put a space after every delimiter, the header's too.
  const padded = delimiter !== "\t" && (/\S.*/.exec(table)?.[0] ?? "").includes(`${delimiter} `);
  parse(table, {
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

const filled = ({ cells }: Line): string[] => cells.map((cell) => cell.trim()).filter((cell) => cell !== "");

/** The header is the first line, unless there is good reason to take what stands above a later one for a title. */
function headerIndex(lines: Line[], { isUsed, hasOtherSource }: NameUses): number {
  const top = lines.slice(0, MOST_TITLE_LINES + 1);
  const used = top.findIndex((line) => filled(line).some(isUsed));
  const index = used >= 0 ? used : top.findIndex((line) => filled(line).length > 1);
  const [title, header, rows] = [lines.slice(0, index), lines[index], lines.slice(index + 1)];
  if (index <= 0 || !header || rows.length === 0) return 0;
  const names = filled(header);
  const isWider = title.every((line) => filled(line).length < names.length);
  const isSetOff = header.line > (title.at(-1)?.line ?? 0) + 1;
  const isNeeded = names.some((name) => isUsed(name) && !hasOtherSource(name));
  if (used >= 0) return isNeeded || isWider || isSetOff ? index : 0;
  const headsValues = header.cells.some((_, column) => rows.every(({ cells }) => VALUE.test(cells[column] ?? "")));
  return (isSetOff || headsValues) && !names.some((name) => /^\P{L}|@/u.test(name)) ? index : 0;
}

function rivalHeader(lines: Line[], { isUsed }: NameUses): Layout["rival"] {
  const found = lines.slice(0, MOST_TITLE_LINES + 1).find((line) => filled(line).some(isUsed));
  const name = found && filled(found).find(isUsed);
  return found && name && found !== lines[0] && found !== lines.at(-1) ? { line: found.line, name } : undefined;
}

/** The first lines. Before a quote that is never closed there may be only one, which still shows the delimiter. */
function sample(text: string, delimiter: string, most = SAMPLE_RECORDS): Line[] {
  try {
    return readLines(text, { delimiter, titleLines: 0 }, most);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    return most > 1 ? sample(text, delimiter, 1) : [];
  }
}

function judge(text: string, delimiter: string, uses: NameUses): { layout: Layout; score: number[] } {
  const lines = sample(text, delimiter);
  const index = headerIndex(lines, uses);
  const names = lines[index]?.cells ?? [];
  const [width = 1, ...others] = lines.slice(index).map(({ cells }) => cells.length);
  // One cell above rows that all split may be a title. Read as a single column, it would pass unnoticed.
  const mayBeTitle = others.length > 1 && others.every((other) => other > 1);
  const fitting = width > 1 ? 1 + others.filter((other) => other === width).length : mayBeTitle ? 0.5 : 0;
  const headerText = text.split("\n", lines[index]?.line ?? 1).at(-1) ?? "";
  // As in `name;price, EUR, net`.
  const isInNames = delimiter === "," && headerText.includes(";") && !/,\S/.test(headerText);
  const score = [
    Number(width > 1 && names.some((name) => uses.isUsed(name.trim()))),
    fitting,
    // A quote is left in a name when a quoted cell was split.
    -names.filter((name) => name.includes('"')).length,
    // Names hold a comma far more often than a semicolon, and hardly ever a tab.
    width > 1 ? (delimiter === "\t" ? Infinity : isInNames ? 0 : width + (delimiter === ";" ? 0.5 : 0)) : 0,
  ];
  const rival = rivalHeader(lines.slice(index), uses);
  return { layout: { delimiter, titleLines: lines[index - 1]?.line ?? 0, rival }, score };
}

/** Prefers the delimiter that gives a name which the playbook uses, then the one that gives most rows the header's width. */
export function findLayout(text: string, declared: string | undefined, uses: NameUses): Layout {
  const judged = (declared === undefined ? DELIMITERS : [declared]).map((delimiter) => judge(text, delimiter, uses));
  const best = judged.reduce((leader, next) => {
    const at = next.score.findIndex((points, index) => points !== leader.score[index]);
    return (next.score[at] ?? 0) > (leader.score[at] ?? 0) ? next : leader;
  });
  return best.layout;
}
