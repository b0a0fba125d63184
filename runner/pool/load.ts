// How much CPU and memory is unused right now, whoever uses the rest.
import os from "node:os";
import { containerLimits, controlGroups, readWords } from "./capacity.ts";

export interface Load {
  /** Since the last reading. Undefined where the system does not tell, as in some sandboxes. */
  idleCores: number | undefined;
  freeBytes: number;
}

interface Ticks {
  idle: number;
  all: number;
}

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);
const leastKnown = (...numbers: number[]): number =>
  Math.max(0, Math.min(...numbers.filter((each) => !Number.isNaN(each))));

/** The number after `name` in a file of names and numbers. NaN if there is none. */
function numberAfter(name: string, words: string[]): number {
  return words.includes(name) ? Number(words[words.indexOf(name) + 1]) : NaN;
}

/** Each core that this process may run on. On Linux, `os.cpus()` lists the others too, and reads a file for each. */
function coreTicks(root: string): Ticks[] {
  const [stat, status] = [readWords(root, "proc/stat"), readWords(root, "proc/self/status")];
  if (stat.length === 0) return os.cpus().map(({ times }) => ({ idle: times.idle, all: sum(Object.values(times)) }));
  const ranges = (status[status.indexOf("Cpus_allowed_list:") + 1] ?? "").split(",").map((range) => range.split("-"));
  const isAllowed = (core: number): boolean =>
    ranges.some(([from, to = from]) => core >= Number(from) && core <= Number(to));
  return stat.flatMap((word, at) => {
    if (!/^cpu\d+$/.test(word) || (status.includes("Cpus_allowed_list:") && !isAllowed(Number(word.slice(3)))))
      return [];
    const ticks = stat.slice(at + 1, at + 9).map(Number);
    return [{ idle: ticks[3] ?? 0, all: sum(ticks) }];
  });
}

/** The CPU time and the memory that the container with these limits has used. NaN where it is not told. */
function containerUse(root: string): { cpuMs: number; bytes: number } {
  const { mount, folders } = controlGroups(root);
  const limitedBy = (file: string): string => folders.findLast((each) => Number(readWords(each, file)[0]) > 0) ?? mount;
  const [cpu, memory] = [limitedBy("cpu.max"), limitedBy("memory.max")];
  // The kernel takes cached files back when it needs their memory.
  const second =
    Number(readWords(memory, "memory.current")[0]) - numberAfter("inactive_file", readWords(memory, "memory.stat"));
  const first =
    Number(readWords(mount, "memory/memory.usage_in_bytes")[0]) -
    numberAfter("total_inactive_file", readWords(mount, "memory/memory.stat"));
  return {
    cpuMs:
      numberAfter("usage_usec", readWords(cpu, "cpu.stat")) / 1e3 ||
      Number(readWords(mount, "cpuacct/cpuacct.usage")[0]) / 1e6,
    bytes: second || first,
  };
}

/** Returns a function that reads the load. `now` is in milliseconds. */
export function watchLoad(root = "/", now = (): number => performance.now()): () => Load {
  const limits = containerLimits(root);
  const isLimited = Number.isFinite(limits.cores) || limits.memoryBytes < os.totalmem();
  const read = (): { at: number; cores: Ticks[]; cpuMs: number; bytes: number } => ({
    at: now(),
    cores: coreTicks(root),
    ...(isLimited ? containerUse(root) : { cpuMs: NaN, bytes: NaN }),
  });
  let last = read();
  return () => {
    const [before, after] = [last, (last = read())];
    const gained = (key: keyof Ticks): number =>
      sum(after.cores.map((core) => core[key])) - sum(before.cores.map((core) => core[key]));
    const ofMachine = (gained("idle") / gained("all")) * after.cores.length;
    const ofQuota = limits.cores - (after.cpuMs - before.cpuMs) / (after.at - before.at);
    // An idle machine says nothing of what is left of a quota.
    const isKnown = Number.isFinite(ofQuota) || (Number.isFinite(ofMachine) && limits.cores >= after.cores.length);
    return {
      idleCores: isKnown ? leastKnown(ofMachine, ofQuota) : undefined,
      // macOS counts its caches as used, so there the number says nothing.
      freeBytes: leastKnown(process.platform === "darwin" ? Infinity : os.freemem(), limits.memoryBytes - after.bytes),
    };
  };
}
