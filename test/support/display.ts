import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";

export const HAS_XVFB = !spawnSync("Xvfb", ["-help"]).error;

/** Starts a screen that lasts until the test ends, and gives the value for `DISPLAY`. */
export async function virtualDisplay(size = "1280x1024") {
  const args = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", `${size}x24`];
  const display = spawn("Xvfb", args, { stdio: ["ignore", "pipe", "ignore"] });
  onTestFinished(() => void display.kill());
  return `:${String(await once(display.stdout, "data")).trim()}`;
}
