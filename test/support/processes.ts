import { expect } from "vitest";
import { ownerOf, ownerState } from "../../base/owner.ts";

export const isRunning = (pid: number) => ownerState(ownerOf(pid)) === "running";

/** Resolves once the process has ended. */
export const ended = (pid: number) => expect.poll(() => isRunning(pid), { timeout: 60_000 }).toBe(false);
