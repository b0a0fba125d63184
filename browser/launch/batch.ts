// Asks Linux to schedule threads, and all that they go on to start, as batch work. Their share of the CPU stays the same,
// but one that wakes no longer interrupts the one that woke it. The thousands of small messages that Chrome's threads and
// ours send each other are then handled several at a time. Without `chrt` or `/proc`, only that speed is lost.
import { spawn } from "node:child_process";
import { readlinkSync } from "node:fs";
import path from "node:path";

function makeBatch(id: string, ...flags: string[]): void {
  spawn("chrt", [...flags, "-b", "-p", "0", id], { stdio: "ignore" }).on("error", () => {});
}

/** For a process that has just started. */
export function scheduleAsBatch(pid: number | undefined): void {
  if (process.platform === "linux" && pid !== undefined) makeBatch(String(pid), "-a");
}

/** The other threads stay as they are, and so does an application that one of them starts. */
export function scheduleOwnThreadAsBatch(): void {
  if (process.platform !== "linux") return;
  try {
    makeBatch(path.basename(readlinkSync("/proc/thread-self")));
  } catch {
    // Some sandboxes have no such link.
  }
}
