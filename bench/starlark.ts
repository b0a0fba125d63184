// Starlark computation. Each round is a new process, and its time is the receipt's.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Receipt } from "../dsl/results/receipt.ts";
import { medianOf, runNode, scratch, SNAPREF, type Figure } from "./measure.ts";

const WORKLOADS = [
  {
    name: "1,000,000 rounds of arithmetic",
    source: "total = 0\nfor n in range(1000000):\n    total = (total + n * n) % 1000003",
    targetMs: 1000,
  },
  {
    name: "1,000,000 function calls",
    source: "def double(n):\n    return 2 * n\nfor n in range(1000000):\n    double(n)",
  },
  {
    name: "100,000 rows built, sorted and encoded",
    source:
      'rows = [{"id": n, "name": "row %d" % (n * 7919 % 100000)} for n in range(100000)]\njson.encode(sorted(rows, key = lambda row: row["name"]))',
  },
  { name: "an endless loop, until its budget ends it", source: "while True:\n    pass", fails: "policy" },
];

async function time(source: string, fails: string | undefined): Promise<number> {
  const folder = scratch({ "bench.star": source });
  // The receipt says whether it went as it should.
  await runNode([SNAPREF, "run", "bench.star", "--output", "out"], folder).catch(() => {});
  const receipts = path.join(folder, "out", "receipts");
  const { steps, started_at, ended_at } = JSON.parse(
    readFileSync(path.join(receipts, readdirSync(receipts).join()), "utf8"),
  ) as Receipt;
  if (steps[0]?.error_class !== fails) throw new Error(`unexpected result: ${steps[0]?.error ?? "it passed"}`);
  return Date.parse(ended_at) - Date.parse(started_at);
}

export async function starlark(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const { name, source, fails, targetMs = Infinity } of WORKLOADS) {
    const ms = await medianOf(3, () => time(source, fails));
    figures.push({ name: `Starlark: ${name}`, result: `${ms} ms`, holds: ms < targetMs });
  }
  return figures;
}
