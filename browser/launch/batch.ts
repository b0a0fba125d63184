import { spawn } from "node:child_process";

/**
 * Asks Linux to schedule a process that has just started, and all that it goes on to start, as batch work. Its share of
 * the CPU stays the same, but a thread that wakes no longer interrupts the one that woke it. Chrome's threads send each
 * other thousands of small messages, which are then handled several at a time. Without `chrt`, only that speed is lost.
 */
export function scheduleAsBatch(pid: number | undefined): void {
  if (process.platform !== "linux" || pid === undefined) return;
  spawn("chrt", ["-a", "-b", "-p", "0", String(pid)], { stdio: "ignore" }).on("error", () => {});
}
