// Whether time per playbook and peak memory stay level as a suite grows. Linux only: it reads /proc.
import { readdirSync, readFileSync } from "node:fs";
import { scratch, SNAPREF, startNode, timed, type Figure } from "./measure.ts";
import { playbooks } from "./suite.ts";

const SAMPLE_EVERY_MS = 1000;
const MOST_GROWTH = 1.2;

function read(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

/** The proportional set size of a process and all below it, which counts shared pages once. */
function megabytes(root: number): number {
  const parents = readdirSync("/proc")
    .filter(Number)
    .map((pid) => ({ pid: Number(pid), parent: Number(/\) \S (\d+)/.exec(read(`/proc/${pid}/stat`))?.[1]) }));
  const own = (pid: number): number =>
    Number(/^Pss:\s+(\d+)/m.exec(read(`/proc/${pid}/smaps_rollup`))?.[1] ?? 0) / 1024;
  const total = (pid: number): number =>
    parents.filter(({ parent }) => parent === pid).reduce((sum, child) => sum + total(child.pid), own(pid));
  return total(root);
}

async function measure(origin: string, tests: number): Promise<{ ms: number; peak: number }> {
  const { child, done } = startNode([SNAPREF, "run", "--base-url", origin], scratch(playbooks(tests)));
  let peak = 0;
  const sampler = setInterval(() => (peak = Math.max(peak, megabytes(child.pid ?? 0))), SAMPLE_EVERY_MS);
  const ms = await timed(() => done).finally(() => clearInterval(sampler));
  return { ms: ms / tests, peak };
}

export async function scale(origin: string): Promise<Figure[]> {
  const [small, large] = [await measure(origin, 100), await measure(origin, 1000)];
  const figure = (name: string, key: "ms" | "peak", unit: string): Figure => ({
    name: `${name}, 100 then 1,000 playbooks`,
    result: `${Math.round(small[key])} ${unit}, ${Math.round(large[key])} ${unit}`,
    holds: large[key] < small[key] * MOST_GROWTH,
  });
  return [figure("time per playbook", "ms", "ms"), figure("peak memory of Node and the browser", "peak", "MB")];
}
