import { useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../../../../base/index.ts";
import type { AttemptResult, Trace } from "../../../../dsl/index.ts";
import { useRun } from "../parts/run.ts";

/** Empty while the trace is being opened, and for an attempt that has none. */
export interface OpenedTrace {
  trace?: Trace;
  /** Why it cannot be shown. */
  problem?: string;
}

export function useTrace(attempt: AttemptResult | undefined): OpenedTrace {
  const run = useRun();
  const path = attempt?.trace;
  const [opened, setOpened] = useState<OpenedTrace & { path?: string }>({});
  useLayoutEffect(() => {
    if (path === undefined) return undefined;
    let isWanted = true;
    run.traceAt(path).then(
      (trace) => isWanted && setOpened({ path, trace }),
      (error: unknown) => isWanted && setOpened({ path, problem: messageOf(error) }),
    );
    return () => void (isWanted = false);
  }, [path]);
  return opened.path === path ? opened : {};
}
