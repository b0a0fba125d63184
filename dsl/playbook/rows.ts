import { isMap, limitError, type Limits, mapEntries, readText, SnaprefError, type Warning } from "../../base/index.ts";
import type { ColumnNames } from "../formats/parse-csv.ts";
import { extensionOf, readDataFile } from "../formats/read-data.ts";
import { SourceFile } from "../formats/source-file.ts";
import { NO_ROWS, NOT_A_ROW, ROWS_USAGE } from "../formats/wrong-shape.ts";
import { asWritten } from "../schema/literal.ts";
import { Mistake } from "../schema/mistake.ts";

export interface Row {
  values: Record<string, unknown>;
  /** The column that names the row. Kept apart, as a map puts keys like "2026" first. */
  first: string;
}

/** Variables as written. One with no value is an empty text. */
export function variablesOf(map: Record<string, unknown>): Record<string, unknown> {
  return mapEntries(map, asWritten);
}

/** The rows of a list of maps in `source`. */
export function rowsOf(list: unknown, source: SourceFile, limits: Limits): Row[] {
  if (!Array.isArray(list) || list.length === 0) throw new Mistake([], NO_ROWS, ROWS_USAGE);
  if (list.length > limits.maxRows) throw limitError("maxRows", limits, `there are ${list.length} rows`);
  return list.map((row: unknown, index) => {
    const [first] = isMap(row) ? source.placesIn(row).keys() : [];
    if (!isMap(row) || first === undefined) throw new Mistake([index], NOT_A_ROW, ROWS_USAGE);
    return { values: variablesOf(row), first };
  });
}

/** The rows of a CSV, JSON or YAML file. */
export async function readRows(
  file: string,
  limits: Limits,
  names: ColumnNames,
  warn: (warning: Warning) => void,
): Promise<Row[]> {
  if ([".json", ".yaml", ".yml"].includes(extensionOf(file))) {
    const { source, data } = readDataFile(file, limits, "maxRows");
    try {
      return rowsOf(data, source, limits);
    } catch (error) {
      throw source.locate(error, data);
    }
  }
  const { parseCsv } = await import("../formats/parse-csv.ts");
  const { columns, rows } = parseCsv(new SourceFile(file, readText(file, limits)), limits, names, warn);
  const [first] = columns;
  if (first !== undefined && rows.length > 0) return rows.map((values) => ({ values, first }));
  throw new SnaprefError("usage", `${file} has no rows, so no test would run`, {
    hint: "name the columns on the first line, and add a line for each test",
  });
}
