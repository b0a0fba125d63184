import { messageOf } from "../../base/index.ts";
import type { LaunchSettings } from "../launch/flags.ts";
import { type CheckOutcome, checkBrowser } from "./acceptance.ts";
import { browserOf, type InstalledRuntime } from "./manifest.ts";
import { acceptanceOf, updateManifest } from "./record.ts";
import { verifyRuntime } from "./verify.ts";

interface Spread {
  median: number;
  p95: number;
}

export interface Benchmark {
  samples: number;
  passed: number;
  launch_ms?: Spread;
  check_ms?: Spread;
  /** Of the first sample that failed. */
  error?: string;
}

/** The acceptance check in full: every sample is a new launch, and all must pass. The outcome goes into the manifest. */
export async function benchmarkRuntime(
  found: InstalledRuntime,
  samples: number,
  settings: LaunchSettings,
): Promise<Benchmark> {
  const { runtime, problem } = await verifyRuntime(found);
  if (problem) return { samples, passed: 0, error: problem };
  const passes: CheckOutcome[] = [];
  let error: string | undefined;
  for (let sample = 0; sample < samples; sample += 1) {
    const outcome = await checkBrowser(runtime.path, { ...settings, browser: browserOf(runtime.manifest.kind) }).catch(
      messageOf,
    );
    if (typeof outcome === "string") error ??= outcome;
    else if (outcome.error) error ??= outcome.error;
    else passes.push(outcome);
  }
  updateManifest(runtime, { acceptance: acceptanceOf({ error }) });
  return {
    samples,
    passed: passes.length,
    launch_ms: spreadOf(passes.map(({ launchMs }) => launchMs)),
    check_ms: spreadOf(passes.map(({ checkMs }) => checkMs)),
    error,
  };
}

function spreadOf(times: number[]): Spread | undefined {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number): number => Math.round(sorted[Math.ceil(share * sorted.length) - 1] ?? 0);
  return times.length > 0 ? { median: at(0.5), p95: at(0.95) } : undefined;
}
