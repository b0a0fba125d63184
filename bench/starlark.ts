// Times the Starlark interpreter alone: npx jiti bench/starlark.ts
import { DEFAULT_LIMITS } from "../base/limits.ts";
import { budgetOf } from "../dsl/starlark/errors.ts";
import { parseScript, StarlarkError, Thread } from "../starlark/index.ts";

const ROUNDS = 5;
const LOOP_TARGET_MS = 1000;
const ARITHMETIC_LOOP = "1,000,000 rounds of arithmetic";

const WORKLOADS = {
  [ARITHMETIC_LOOP]: "total = 0\nfor n in range(1000000):\n    total = (total + n * n) % 1000003",
  "1,000,000 function calls": "def double(n):\n    return 2 * n\nfor n in range(1000000):\n    double(n)",
  "100,000 rows built, sorted and encoded":
    'rows = [{"id": n, "name": "row %d" % (n * 7919 % 100000)} for n in range(100000)]\n' +
    'json.encode(sorted(rows, key = lambda row: row["name"]))',
  "an endless loop, until its budget ends it": "while True:\n    pass",
};

async function time(source: string): Promise<number> {
  const start = performance.now();
  await new Thread({ budget: budgetOf(DEFAULT_LIMITS) })
    .run(parseScript("bench.star", source))
    .catch((thrown: unknown) => {
      if (!(source.startsWith("while") && thrown instanceof StarlarkError && thrown.kind === "budget")) throw thrown;
    });
  return performance.now() - start;
}

for (const [name, source] of Object.entries(WORKLOADS)) {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await time(source));
  const median = times.toSorted((a, b) => a - b)[Math.floor(ROUNDS / 2)] ?? NaN;
  console.log(`${name}: median ${median.toFixed(0)} ms, first ${times[0]?.toFixed(0)} ms`);
  if (name === ARITHMETIC_LOOP && median > LOOP_TARGET_MS) {
    console.error(`that is over the target of ${LOOP_TARGET_MS} ms`);
    process.exitCode = 1;
  }
}
