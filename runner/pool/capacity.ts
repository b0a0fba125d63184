import { readFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";

const MIB = 1024 * 1024;
const MEMORY_FOR_RUNNER = 400 * MIB;
const MEMORY_PER_PLAYBOOK = 250 * MIB;
/** A playbook mostly waits for its page, so two keep a core busy. */
const PLAYBOOKS_PER_CORE = 2;
/** While most playbooks only wait for a timer of their page, one more for each core may start. */
const MOST_PLAYBOOKS_PER_CORE = 3;
/** Past this, one application server is rarely able to keep up. */
const MOST_BY_DEFAULT = 16;

/** How many playbooks share a worker thread and its browser. */
export const PLAYBOOKS_PER_THREAD = 4;

export interface Machine {
  cores: number;
  memoryBytes: number;
}

function readWords(...parts: string[]): string[] {
  try {
    return readFileSync(path.join(...parts), "utf8")
      .trim()
      .split(/\s+/);
  } catch {
    return [];
  }
}

/** A limit may be set on this process's control group or on any above it, in either version of the interface. */
export function containerLimits(root = "/"): Machine {
  const mount = path.join(root, "sys/fs/cgroup");
  const group = readWords(root, "proc/self/cgroup").find((line) => line.startsWith("0::")) ?? "";
  const names = group.slice("0::".length).split("/").filter(Boolean);
  const folders = [mount, ...names.map((_, index) => path.join(mount, ...names.slice(0, index + 1)))];
  const quotas = [
    ...folders.map((folder) => readWords(folder, "cpu.max")),
    [...readWords(mount, "cpu/cpu.cfs_quota_us"), ...readWords(mount, "cpu/cpu.cfs_period_us")],
  ];
  const memories = [
    ...folders.map((folder) => readWords(folder, "memory.max")),
    readWords(mount, "memory/memory.limit_in_bytes"),
  ];
  const least = (limits: number[]): number => Math.min(...limits.filter((limit) => limit > 0));
  return {
    cores: least(quotas.map(([quota, period]) => Number(quota) / Number(period))),
    memoryBytes: least(memories.map(([bytes]) => Number(bytes))),
  };
}

function thisMachine(): Machine {
  const limits = containerLimits();
  return {
    cores: Math.min(os.availableParallelism(), limits.cores),
    memoryBytes: Math.min(os.totalmem(), limits.memoryBytes),
  };
}

function roomFor(perCore: number, { cores, memoryBytes }: Machine): number {
  const byMemory = (memoryBytes - MEMORY_FOR_RUNNER) / MEMORY_PER_PLAYBOOK;
  return Math.max(1, Math.floor(Math.min(cores * perCore, byMemory, MOST_BY_DEFAULT)));
}

/** How many playbooks run at once when `--workers` does not say. */
export function defaultWorkers(machine: Machine = thisMachine()): number {
  return roomFor(PLAYBOOKS_PER_CORE, machine);
}

/** How many more than that may start while the others are resting. */
export function spareWorkers(machine: Machine = thisMachine()): number {
  return roomFor(MOST_PLAYBOOKS_PER_CORE, machine) - defaultWorkers(machine);
}
