import { readFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";

const MIB = 1024 * 1024;
const MEMORY_FOR_RUNNER = 400 * MIB;
const MEMORY_PER_FIREFOX = 700 * MIB;
export const MEMORY_PER_PLAYBOOK: number = 250 * MIB;
/** Past this, one application server is rarely able to keep up. */
const MOST_USUALLY = 16;
const MOST_EVER = 32;

/** How many playbooks share a worker thread and its browser. */
export const PLAYBOOKS_PER_THREAD = 4;

export interface Machine {
  cores: number;
  memoryBytes: number;
}

export function readWords(...parts: string[]): string[] {
  try {
    return readFileSync(path.join(...parts), "utf8")
      .trim()
      .split(/\s+/);
  } catch {
    return [];
  }
}

/** Where the control groups are, and the folders of this process's own and of those above it, outermost first. */
export function controlGroups(root: string): { mount: string; folders: string[] } {
  const mount = path.join(root, "sys/fs/cgroup");
  const group = readWords(root, "proc/self/cgroup").find((line) => line.startsWith("0::")) ?? "";
  const names = group.slice("0::".length).split("/").filter(Boolean);
  return { mount, folders: [mount, ...names.map((_, index) => path.join(mount, ...names.slice(0, index + 1)))] };
}

/** A limit may be set on this process's control group or on any above it, in either version of the interface. */
export function containerLimits(root = "/"): Machine {
  const { mount, folders } = controlGroups(root);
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

/** How many playbooks may run at once when `--workers` does not say. */
export interface WorkerRange {
  /** With a core each, they do not slow each other. */
  least: number;
  /** A playbook mostly waits for its page, so two keep a core busy. */
  usual: number;
  /** The most until tests have shown that the machine and the server can take more. */
  unproven: number;
  most: number;
}

/** `withFirefox`, each playbook has a browser to itself, which takes seconds to start and keeps a core busy. */
export function workerRange({ cores, memoryBytes }: Machine = thisMachine(), withFirefox = false): WorkerRange {
  if (withFirefox) {
    const count = Math.max(
      1,
      Math.floor(Math.min(cores, (memoryBytes - MEMORY_FOR_RUNNER) / MEMORY_PER_FIREFOX, MOST_USUALLY)),
    );
    return { least: count, usual: count, unproven: count, most: count };
  }
  const byMemory = (memoryBytes - MEMORY_FOR_RUNNER) / MEMORY_PER_PLAYBOOK;
  const roomFor = (perCore: number, most: number): number =>
    Math.max(1, Math.floor(Math.min(cores * perCore, byMemory, most)));
  return {
    least: roomFor(1, MOST_USUALLY),
    usual: roomFor(2, MOST_USUALLY),
    unproven: roomFor(3, MOST_USUALLY),
    most: roomFor(8, MOST_EVER),
  };
}
