// Whether the time and memory of `snapref check` grow no faster than its input.
import { pathToFileURL } from "node:url";
import { median, runNode, scratch, SNAPREF, timed, type Figure } from "./measure.ts";

const ROUNDS = 5;
const USUAL = 1000;
const GROWTH = 10;
const PRINT_PEAK = 'process.on("exit", () => console.log("peak", process.resourceUsage().maxRSS));';

const lines = (amount: number, line: (index: number) => string): string =>
  Array.from({ length: amount }, (_, index) => `${line(index)}\n`).join("");

const INPUTS: Record<string, (size: number) => Record<string, string>> = {
  steps: (size) => ({
    "playbooks/a.yaml": `steps:\n${lines(size, (n) => `  - fill: label "Field ${n}"\n    text: value ${n}`)}`,
  }),
  "CSV rows": (size) => ({
    "playbooks/a.yaml":
      'each: _rows.csv\nsteps:\n  - navigate: /teas/${id}\n  - { assert_text: h1, equals: "${tea}" }\n',
    "playbooks/_rows.csv": `id,tea,price\n${lines(size, (n) => `${n},"Tea, no. ${n}",4.50`)}`,
  }),
};

async function measure(files: Record<string, string>): Promise<{ ms: number; megabytes: number }> {
  const folder = scratch({ ...files, "peak.mjs": PRINT_PEAK });
  const args = ["--import", pathToFileURL(`${folder}/peak.mjs`).href, SNAPREF, "check"];
  const [times, peaks]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    times.push(await timed(async () => peaks.push(Number(/^peak (\d+)/m.exec(await runNode(args, folder))?.[1]))));
  }
  return { ms: Math.round(median(times)), megabytes: Math.round(median(peaks) / 1024) };
}

export async function check(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [name, filesOf] of Object.entries(INPUTS)) {
    const [usual, large] = [await measure(filesOf(USUAL)), await measure(filesOf(USUAL * GROWTH))];
    figures.push({
      name: `check, 1,000 then 10,000 ${name}`,
      result: `${usual.ms} ms and ${usual.megabytes} MB, ${large.ms} ms and ${large.megabytes} MB`,
      holds: large.ms < usual.ms * GROWTH && large.megabytes < usual.megabytes * GROWTH,
    });
  }
  return figures;
}
