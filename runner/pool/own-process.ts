import { setFlagsFromString } from "node:v8";
import { scheduleAsBatch } from "../../browser/index.ts";

/** Node 20's V8. Later ones have no such flag, and by themselves optimise later. */
const HAS_INTERRUPT_BUDGET = process.versions.v8.startsWith("11.");

/**
 * Readies a process that does nothing but run tests, so never a program that has imported snapref. Our code spends its
 * time in thousands of short calls, and optimising those would take more CPU than it saves.
 */
export function dedicateProcess(): void {
  scheduleAsBatch(process.pid);
  if (HAS_INTERRUPT_BUDGET) setFlagsFromString("--interrupt-budget=1500000");
}
