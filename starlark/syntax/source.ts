import { type Advice, type Place, StarlarkError } from "../errors.ts";

/** A script's text. Everything else holds offsets into it, which become lines and columns only when shown. */
export class Source {
  readonly file: string;
  readonly text: string;
  #lineStarts: number[] | undefined;

  constructor(file: string, text: string) {
    this.file = file;
    this.text = text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  }

  place(offset: number): Place {
    const starts = (this.#lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1)]);
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    const start = starts[low] ?? 0;
    const source = this.text.slice(start, starts[low + 1]).trimEnd();
    return { file: this.file, line: low + 1, column: offset - start + 1, source };
  }

  error(offset: number, message: string, advice?: Advice): StarlarkError {
    const error = new StarlarkError("static", message, advice);
    error.trace = [this.place(offset)];
    return error;
  }
}
