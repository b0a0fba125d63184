const pending = new Set<() => void>();
const runAll = (): void => pending.forEach((cleanUp) => cleanUp());

/**
 * Runs `cleanUp` if this thread exits without unwinding, as at a second Ctrl-C. Returns a function that cancels it.
 * All share one listener, because Node warns of more than ten.
 */
export function atExit(cleanUp: () => void): () => void {
  if (pending.size === 0) process.on("exit", runAll);
  pending.add(cleanUp);
  return () => {
    if (pending.delete(cleanUp) && pending.size === 0) process.off("exit", runAll);
  };
}
