import { spawnSync } from "node:child_process";
import { readlinkSync } from "node:fs";
import path from "node:path";

/**
 * Asks Linux to schedule this thread, and every browser that it goes on to start, as batch work. Their share of the CPU
 * stays the same, but one that wakes no longer interrupts the one that woke it. The thousands of small messages that
 * Chrome's threads and ours send each other are then handled several at a time. Without `chrt` or `/proc`, only that
 * speed is lost. Our other threads stay as they are, and so does an application that one of them starts.
 */
export function scheduleOwnThreadAsBatch(): void {
  if (process.platform !== "linux") return;
  try {
    spawnSync("chrt", ["-b", "-p", "0", path.basename(readlinkSync("/proc/thread-self"))], { stdio: "ignore" });
  } catch {
    // Some sandboxes have no such link.
  }
}
