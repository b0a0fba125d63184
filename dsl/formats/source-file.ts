import { LineCounter } from "yaml";
import { type ErrorDetails, quote, SnaprefError, type SourcePosition } from "../../base/index.ts";
import { LONGEST_KEPT_LINE } from "../results/masking.ts";
import { Mistake, type Path } from "../schema/mistake.ts";

/** Offsets of an entry's key and value. A list item has one for both. */
export interface Place {
  key: number;
  value: number;
}

/** A file's text, and where each part of the data read from it stands. */
export class SourceFile {
  readonly file: string;
  readonly text: string;
  readonly #lines = new LineCounter();
  readonly #places = new Map<unknown, Map<string, Place>>();

  constructor(file: string, text: string) {
    this.file = file;
    this.text = text;
    this.#lines.addNewLine(0);
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.#lines.addNewLine(at + 1);
  }

  /** The places of a list's or map's entries, to read or to add to. */
  placesIn(container: object): Map<string, Place> {
    const places = this.#places.get(container) ?? new Map<string, Place>();
    this.#places.set(container, places);
    return places;
  }

  /** Adds an entry to a map that is being read. A key that it already has is refused. */
  addEntry(map: object, key: string, value: unknown, place: Place): void {
    const places = this.placesIn(map);
    const earlier = places.get(key);
    if (earlier) {
      const { line } = this.positionAt(earlier.key);
      throw this.error(
        place.key,
        `duplicate key ${quote(key)}: it is also on line ${line}`,
        "remove one, or start a new step with a dash",
      );
    }
    places.set(key, place);
    // Assigning would treat a key named __proto__ specially.
    Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
  }

  /** Line `line`, counted from 1, unless it is too long to show. */
  line(line: number): string | undefined {
    const { lineStarts } = this.#lines;
    const [start = 0, end = this.text.length + 1] = [lineStarts[line - 1], lineStarts[line]];
    return end - start > LONGEST_KEPT_LINE ? undefined : this.text.slice(start, end - 1);
  }

  positionAt(offset: number): SourcePosition {
    const { line, col } = this.#lines.linePos(offset);
    const source = this.line(line);
    return { file: this.file, line, column: col, ...(source !== undefined && { source }) };
  }

  /** Where `path` leads from `root`, or as far as it can be followed. */
  positionOf(root: unknown, path: Path, inKey = false): SourcePosition {
    let [value, offset] = [root, 0];
    for (const [index, key] of path.entries()) {
      const place = this.#places.get(value)?.get(String(key));
      if (!place) break;
      offset = inKey && index === path.length - 1 ? place.key : place.value;
      value = Reflect.get(Object(value), key);
    }
    return this.positionAt(offset);
  }

  error(offset: number, message: string, hint?: string): SnaprefError {
    return new SnaprefError("usage", message, { position: this.positionAt(offset), hint });
  }

  /** `thrown` with a position, unless it has one: a mistake's own path counts from `path`. */
  locate(thrown: unknown, root: unknown, path: Path = []): SnaprefError {
    const error = SnaprefError.from(thrown);
    const own = error instanceof Mistake ? error : undefined;
    return withDetails(error, { position: this.positionOf(root, [...path, ...(own?.path ?? [])], own?.inKey) });
  }
}

/** A copy of `error` with the details that it lacked. */
export function withDetails(error: SnaprefError, details: ErrorDetails): SnaprefError {
  return new SnaprefError(error.errorClass, error.message, { ...details, ...error.details });
}
