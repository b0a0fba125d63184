import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Trace } from "../../../../dsl/index.ts";

/** How the components reach a run's files. A page that shows them provides one, and they know of no other source. */
export interface Run {
  /** The folder that the run was started in. */
  root: string;
  /** The address of a file that a result names. Undefined if the page cannot reach it. */
  linkTo(path: string): string | undefined;
  pictureAt(path: string): string | undefined;
  /** Rejects with the reason, in words for the reader. */
  traceAt(path: string): Promise<Trace>;
}

export const RunContext = createContext<Run | undefined>(undefined);

export function useRun(): Run {
  const run = useContext(RunContext);
  if (!run) throw new Error("a RunContext must be provided");
  return run;
}
