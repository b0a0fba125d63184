import { fromEngine, StarlarkError } from "./errors.ts";
import { UNIVERSE } from "./library/universe.ts";
import { parseFile } from "./syntax/parse-statement.ts";
import { type Resolution, resolve } from "./syntax/resolve.ts";
import { Source } from "./syntax/source.ts";
import type { Statement } from "./syntax/tree.ts";

/** A file that has been parsed and resolved. It can be run any number of times. */
export interface Script {
  source: Source;
  body: Statement[];
  /** Its `errors` are the undefined names and misplaced statements. A script that has any refuses to run. */
  resolution: Resolution;
}

/** Throws the first syntax error. `hostNames` are predeclared beside the language's own. */
export function parseScript(file: string, text: string, hostNames: Iterable<string> = []): Script {
  const source = new Source(file, text);
  try {
    const body = parseFile(source);
    return { source, body, resolution: resolve(source, body, new Set([...UNIVERSE.keys(), ...hostNames])) };
  } catch (thrown) {
    const error = fromEngine(thrown);
    if (error instanceof StarlarkError && error.trace.length === 0) error.trace = [source.place(0)];
    throw error;
  }
}
