import { describe, expect, test } from "vitest";
import { watchLoad } from "../../runner/pool/load.ts";
import { project, writeFiles } from "../support/cli.ts";

const MIB = 2 ** 20;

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

  test("is unknown where the cores' times stand still, or a quota's use is not told", () => {
    expect(watchLoad(project({ "proc/stat": stat(0, 0) }))().idleCores).toBeUndefined();
    const root = project({ "proc/stat": stat(0, 0, 0, 0), "sys/fs/cgroup/cpu.max": "150000 100000" });
    const read = watchLoad(root);
    writeFiles(root, { "proc/stat": stat(100, 100, 100, 100) });
    expect(read().idleCores).toBeUndefined();
  });

  test("is what a quota leaves where only its use is told", () => {
    const [stats, quota] = ["sys/fs/cgroup/cpu.stat", { "sys/fs/cgroup/cpu.max": "200000 100000" }];
    const root = project({ "proc/stat": stat(0, 0), ...quota, [stats]: "usage_usec 5" });
    let now = 0;
    const read = watchLoad(root, () => now);
    writeFiles(root, { [stats]: "usage_usec 500005" });
    now = 1000;
    expect(read().idleCores).toBe(1.5);
  });
});
