import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import { ownerOf, ownerState } from "../../base/process/owner.ts";

export const isRunning = (pid: number) => ownerState(ownerOf(pid)) === "running";

/** Resolves once the process has ended. */
export const ended = (pid: number) => expect.poll(() => isRunning(pid), { timeout: 60_000 }).toBe(false);

/** Every process that has not ended. */
export function listProcesses() {
  const listing = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,stat=,command="], { encoding: "utf8" });
  return [...listing.matchAll(/^ *(\d+) +(\d+) +[^Z ]\S* +(.*)$/gm)].map(([, pid, parent, command]) => ({
    pid: Number(pid),
    parent: Number(parent),
    command: command!,
  }));
}

/** The processes that `root` started, directly or not. */
export function descendants(root: number, all = listProcesses()): ReturnType<typeof listProcesses> {
  return all.filter(({ parent }) => parent === root).flatMap((child) => [child, ...descendants(child.pid, all)]);
}

/** Whether there was still such a process to kill. */
export function kill(pid: number, signal: NodeJS.Signals = "SIGKILL") {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}
