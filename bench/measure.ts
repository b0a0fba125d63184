import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { writeWhole } from "../base/files/files.ts";
import { builtFile } from "../base/package.ts";

export const SNAPREF = builtFile("snapref.js");

/** One line of the results. With `holds: false`, a target was missed. */
export interface Figure {
  name: string;
  result: string;
  holds?: boolean;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export async function medianOf(rounds: number, measure: (round: number) => Promise<number>): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) times.push(await measure(round));
  return median(times);
}

/** A temporary folder holding `files`, removed when the benchmark ends. */
export function scratch(files: Record<string, string> = {}): string {
  const folder = mkdtempSync(path.join(os.tmpdir(), "snapref-bench-"));
  for (const [name, text] of Object.entries(files)) writeWhole(path.join(folder, name), text);
  process.setMaxListeners(0).on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Starts a Node program. `done` gives what it printed, and rejects if it fails: a wrong result is not worth timing. */
export function startNode(
  args: string[],
  cwd: string,
): { child: ChildProcessWithoutNullStreams; done: Promise<string> } {
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...process.env, CI: undefined, GITHUB_ACTIONS: undefined },
  });
  let printed = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (data: Buffer) => (printed += data.toString()));
  const done = new Promise<string>((resolve, reject) => {
    child.on("close", (code) =>
      code === 0 ? resolve(printed) : reject(new Error(`${args.join(" ")} failed:\n${printed.slice(-2000)}`)),
    );
  });
  return { child, done };
}

export const runNode = (args: string[], cwd: string): Promise<string> => startNode(args, cwd).done;
