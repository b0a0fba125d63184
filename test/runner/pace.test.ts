import { describe, expect, test } from "vitest";
import { Pace, type Reading } from "../../runner/execute/pace.ts";
import { workerRange } from "../../runner/pool/capacity.ts";
import { watchLoad } from "../../runner/pool/load.ts";
import { project, writeFiles } from "../support/cli.ts";

const [MIB, TICK_MS, TIMEOUT_MS] = [2 ** 20, 100, 10_000];
const range = workerRange({ cores: 2, memoryBytes: 16_000 * MIB });

/** A step takes this much of a core, and then this much of the server. */
type Step = { cpuMs: number; serverMs: number };

/** Runs tests on a model of two cores, of which others use `busyCores`, and of a server that answers `atOnce` requests. */
function simulate(steps: Step[], { tests = 40, busyCores = 0, atOnce = Infinity, memoryMib = 16_000, fixed = 0 } = {}) {
  const pace = new Pace(range, TIMEOUT_MS);
  let running: { at: number; left: Step; ms: number; longest: number }[] = [];
  const result = { ms: 0, most: 0, longestStepMs: 0 };
  for (let waiting = tests; waiting + running.length > 0; result.ms += TICK_MS) {
    for (; waiting > 0 && running.length < (fixed || pace.limit); waiting--)
      running.push({ at: 0, left: { ...steps[0]! }, ms: 0, longest: 0 });
    result.most = Math.max(result.most, running.length);
    const [working, asking] = [true, false].map((works) => running.filter(({ left }) => left.cpuMs > 0 === works));
    for (const { left } of working!) left.cpuMs -= TICK_MS * Math.min(1, 2 / (working!.length + busyCores));
    for (const { left } of asking!) left.serverMs -= TICK_MS * Math.min(1, atOnce / asking!.length);
    for (const own of running) {
      own.longest = Math.max(own.longest, (own.ms += TICK_MS));
      result.longestStepMs = Math.max(result.longestStepMs, own.ms);
      if (own.left.cpuMs > 0 || own.left.serverMs > 0) continue;
      pace.stepEnded("abcdefgh"[own.at]!, own.ms, running.length);
      Object.assign(own, { left: { ...steps[++own.at] }, ms: 0 });
      if (own.at === steps.length) pace.testEnded(own.longest);
    }
    running = running.filter(({ at }) => at < steps.length);
    const reading: Reading = {
      idleCores: Math.max(0, 2 - busyCores - working!.length),
      freeBytes: (memoryMib - 250 * running.length) * MIB,
      running: running.length,
      longestStepMs: Math.max(0, ...running.map(({ ms }) => ms)),
    };
    if (running.length > 0) pace.review(reading);
  }
  return result;
}

const LOAD = { cpuMs: 200, serverMs: 0 };
const asks = (serverMs: number): Step[] => [LOAD, ...Array.from({ length: 3 }, () => ({ cpuMs: 0, serverMs }))];

describe("the number of tests at once", () => {
  test("rises while tests wait for a slow server", () => {
    expect(simulate(asks(1000), { fixed: 4 }).ms / simulate(asks(1000)).ms).toBeGreaterThan(2);
  });

  test("is two for each core when short steps fill the CPU", () => {
    expect(simulate([LOAD, LOAD, LOAD]).most).toBe(4);
  });

  test("is one for each core when more would make heavy steps time out", () => {
    const heavy = [LOAD, { cpuMs: 6000, serverMs: 0 }];
    expect(simulate(heavy, { fixed: 4 }).longestStepMs).toBeGreaterThan(TIMEOUT_MS);
    expect(simulate(heavy)).toMatchObject({ most: 2, longestStepMs: 6000 });
  });

  test("does not rise while other programs fill the CPU", () => {
    expect(simulate(asks(1000), { busyCores: 2 }).most).toBeLessThanOrEqual(4);
  });

  test("stops rising when a server that answers one request at a time falls behind", () => {
    expect(simulate(asks(1000), { atOnce: 1, fixed: 16 }).longestStepMs).toBeGreaterThan(TIMEOUT_MS);
    for (const ms of [100, 300, 1000, 1500])
      expect(simulate(asks(ms), { atOnce: 1, tests: 200 }).longestStepMs).toBeLessThan(TIMEOUT_MS);
  });

  test("leaves memory for one more test, and never falls to none", () => {
    expect([1500, 0].map((memoryMib) => simulate(asks(1000), { memoryMib, tests: 12 }).most)).toEqual([5, 2]);
  });
});

describe("the load", () => {
  const stat = (...idle: number[]) =>
    `cpu 1 1 1 1\n${idle.map((ticks, n) => `cpu${n} ${(idle[0] ? 100 : 0) - ticks} 0 0 ${ticks} 0 0 0 0 0 0`).join("\n")}\nintr 5`;

  test("counts only the cores that the process may use", () => {
    const root = project({ "proc/stat": stat(0, 0, 0, 0), "proc/self/status": "Cpus_allowed_list:\t0,2-3\nMems: 1" });
    const read = watchLoad(root);
    writeFiles(root, { "proc/stat": stat(50, 100, 25, 0) });
    expect(read().idleCores).toBe(0.75);
  });

  test.for([
    {
      limits: { "cpu.max": "150000 100000", "memory.max": 100 * MIB, "cpu.stat": "usage_usec 5" },
      used: {
        "cpu.stat": "usage_usec 1000005",
        "memory.current": 90 * MIB,
        "memory.stat": `inactive_file ${20 * MIB}`,
      },
    },
    {
      limits: {
        "cpu/cpu.cfs_quota_us": 150_000,
        "cpu/cpu.cfs_period_us": 100_000,
        "memory/memory.limit_in_bytes": 100 * MIB,
        "cpuacct/cpuacct.usage": 0,
      },
      used: {
        "cpuacct/cpuacct.usage": 1e9,
        "memory/memory.usage_in_bytes": 90 * MIB,
        "memory/memory.stat": `total_inactive_file ${20 * MIB}`,
      },
    },
  ])("in a container is what its limits leave, however idle the host is", ({ limits, used }) => {
    const inGroup = (files: object) =>
      Object.fromEntries(Object.entries(files).map(([name, text]) => [`sys/fs/cgroup/${name}`, String(text)]));
    const root = project({ "proc/stat": stat(0, 0, 0, 0), ...inGroup(limits) });
    let now = 0;
    const read = watchLoad(root, () => now);
    writeFiles(root, { "proc/stat": stat(100, 100, 100, 100), ...inGroup(used) });
    now = 1000;
    expect(read()).toEqual({ idleCores: 0.5, freeBytes: 30 * MIB });
  });
});
