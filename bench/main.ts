// npm run bench [NAME...]. Run it on a quiet machine; docs/project/performance.md has the method.
import os from "node:os";
import { resolveRuntime } from "../browser/runtimes/resolve.ts";
import { check } from "./check.ts";
import { mcp } from "./mcp.ts";
import type { Figure } from "./measure.ts";
import { react } from "./react/react.ts";
import { repair, repairHeldOut } from "./repair/repair.ts";
import { scale } from "./scale.ts";
import { exec, snapshot } from "./session.ts";
import { startSite } from "./site.ts";
import { starlark } from "./starlark.ts";
import { cold, suite } from "./suite.ts";
import { watch } from "./watch.ts";
import { workers } from "./workers.ts";

const BENCHMARKS: Record<string, (origin: string) => Promise<Figure[]>> = {
  suite,
  react,
  workers,
  cold,
  watch,
  snapshot,
  mcp,
  exec,
  starlark,
  check,
  scale,
  repair,
  "repair-held-out": repairHeldOut,
};

const names =
  process.argv.length > 2
    ? process.argv.slice(2)
    : Object.keys(BENCHMARKS).filter((name) => !/^(scale|repair)/.test(name));
const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown !== undefined) {
  console.error(`there is no benchmark ${unknown}; choose from ${Object.keys(BENCHMARKS).join(", ")}`);
  process.exit(2);
}

const { kind, version } = await resolveRuntime({});
console.log(
  `Node ${process.versions.node}, ${kind} ${version}, ${os.availableParallelism()} cores (${os.cpus()[0]?.model})\n`,
);
const origin = await startSite();
for (const name of names) {
  for (const { name: title, result, holds } of (await BENCHMARKS[name]?.(origin)) ?? []) {
    console.log(`${title.padEnd(62)}${result}${holds === false ? "  MISSES ITS TARGET" : ""}`);
    if (holds === false) process.exitCode = 1;
  }
}
