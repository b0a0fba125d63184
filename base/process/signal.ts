/** Sends a signal to a process, or to the whole group that it leads. Returns false if nothing was left to signal. */
export function signalProcess(pid: number, signal: NodeJS.Signals, scope: "process" | "group"): boolean {
  try {
    // Windows has no process groups.
    return process.kill(scope === "group" && process.platform !== "win32" ? -pid : pid, signal);
  } catch {
    return false;
  }
}
