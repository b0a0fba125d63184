// Times Starlark computation through the built CLI: npm run build && npx jiti bench/starlark.ts
// Each round is a new process, and its time is the receipt's.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { builtFile } from "../base/package.ts";
import type { Receipt } from "../dsl/receipt.ts";

const ROUNDS = 3;
const LOOP_TARGET_MS = 1000;
const ARITHMETIC_LOOP = "1,000,000 rounds of arithmetic";
const ENDLESS = "while True:\n    pass";

const WORKLOADS = {
  [ARITHMETIC_LOOP]: "total = 0\nfor n in range(1000000):\n    total = (total + n * n) % 1000003",
  "1,000,000 function calls": "def double(n):\n    return 2 * n\nfor n in range(1000000):\n    double(n)",
  "100,000 rows built, sorted and encoded":
    'rows = [{"id": n, "name": "row %d" % (n * 7919 % 100000)} for n in range(100000)]\n' +
    'json.encode(sorted(rows, key = lambda row: row["name"]))',
  "an endless loop, until its budget ends it": ENDLESS,
};

function time(source: string): number {
  const cwd = mkdtempSync(path.join(os.tmpdir(), "snapref-bench-"));
  try {
    writeFileSync(path.join(cwd, "bench.star"), source);
    spawnSync(process.execPath, [builtFile("snapref.js"), "run", "bench.star", "--output", "out"], { cwd });
    const receipts = path.join(cwd, "out", "receipts");
    const receipt: Receipt = JSON.parse(readFileSync(path.join(receipts, readdirSync(receipts).join()), "utf8"));
    const [failure] = receipt.steps;
    if (failure?.error_class !== (source === ENDLESS ? "policy" : undefined)) {
      throw new Error(`unexpected result: ${failure?.error ?? "it passed"}`);
    }
    return Date.parse(receipt.ended_at) - Date.parse(receipt.started_at);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

for (const [name, source] of Object.entries(WORKLOADS)) {
  const times = Array.from({ length: ROUNDS }, () => time(source)).sort((a, b) => a - b);
  const median = times[Math.floor(ROUNDS / 2)] ?? NaN;
  console.log(`${name}: median ${median} ms (${times.join(", ")})`);
  if (name === ARITHMETIC_LOOP && median > LOOP_TARGET_MS) {
    console.error(`that is over the target of ${LOOP_TARGET_MS} ms`);
    process.exitCode = 1;
  }
}
