import { readFileSync } from "node:fs";
import { type RawScript, recordOf, type ScriptUse } from "../../coverage/raw.ts";
import type { CodeFiles } from "../code/files.ts";
import type { Matcher } from "../globs.ts";
import { type Origins, originsOf } from "./origins.ts";
import type { ScriptRun } from "./reach.ts";
import { type Span, type TracedScript, traceScript } from "./trace.ts";

/** One script of the application, with every function that a test has seen in it. */
export class SeenScript {
  readonly shown: string;
  /** These two are set by `trace`. */
  origins: Origins = { sources: [], isOpaque: true };
  #traced: TracedScript = { sources: [], partsIn: new Map() };
  readonly #file: string;
  readonly #functions = new Map<string, Span>();

  constructor({ file, shown }: ScriptUse) {
    this.#file = file;
    this.shown = shown;
  }

  /** Returns the functions that ran, or undefined if that is in doubt. */
  note({ ran, idle, isExact }: ScriptUse): Span[] | undefined {
    this.#spansOf(idle);
    const spans = [...new Set(this.#spansOf(ran))];
    // Without its top level, the counts are not all there.
    return isExact && spans.some(({ start }) => start === 0) ? spans : undefined;
  }

  async trace(files: CodeFiles, isIgnored: Matcher): Promise<void> {
    try {
      const raw = JSON.parse(readFileSync(recordOf(this.#file), "utf8")) as RawScript;
      const { map, ...origins } = await originsOf(raw, files, isIgnored);
      this.#traced = traceScript(raw.source, { map, ...origins }, [...this.#functions.values()]);
      // Nobody knows what the bundler copied into a file that cannot be parsed.
      const hasUnparsed = origins.sources.some((source) => source?.names.some((name) => !files.outline(name)));
      this.origins = { ...origins, isOpaque: origins.isOpaque || hasUnparsed };
    } catch {
      // Its page went away before it gave the text, or its map is broken. It stays opaque.
    }
  }

  runOf(ran: Span[] | undefined): ScriptRun {
    return { script: this.#traced, ran };
  }

  #spansOf(offsets: number[]): Span[] {
    return Array.from({ length: offsets.length / 2 }, (_, index) => {
      const [start = 0, end = 0] = offsets.slice(index * 2, index * 2 + 2);
      const span = this.#functions.get(`${start}:${end}`) ?? { start, end };
      this.#functions.set(`${start}:${end}`, span);
      return span;
    });
  }
}
