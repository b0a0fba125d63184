import { spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll } from "vitest";
import { builtFile } from "../../base/package.ts";

const NEUTRAL = { NO_COLOR: "1", CI: undefined, GITHUB_ACTIONS: undefined, GITHUB_STEP_SUMMARY: undefined };
const folders: string[] = [];
afterAll(() => folders.forEach((folder) => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 })));

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

/** A temporary folder holding `files`, removed after the test file has run. */
export function project(files: Record<string, string | Uint8Array> = {}) {
  folders.push(fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "snapref-test-"))));
  return writeFiles(folders.at(-1)!, files);
}

export interface CliOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  /** Runs it in a pseudo-terminal, to which `child.stdin` types. This needs util-linux's `script`. */
  inTerminal?: boolean;
  /** Another program's script, to run in place of snapref's. */
  script?: string;
}

const inShell = (words: string[]) => words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");

/** Starts the built CLI. `printed(pattern)` resolves once its output matches; `done` once it has ended. */
export function startSnapref(args: string[], { cwd, env, inTerminal, script }: CliOptions = {}) {
  const command = [process.execPath, script ?? builtFile("snapref.js"), ...args];
  const [program, ...words] = inTerminal ? ["script", "-qefc", `exec ${inShell(command)}`, os.devNull] : command;
  const child = spawn(program!, words, {
    cwd,
    env: { ...process.env, ...NEUTRAL, ...env },
  });
  const seen = { stdout: "", stderr: "", text: "" };
  const waiting = new Set<() => void>();
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (data: string) => {
      seen[stream] += data;
      seen.text += data;
      waiting.forEach((check) => check());
    });
  }
  const done = new Promise<typeof seen & { code: number | null }>((resolve) => {
    child.on("close", (code) => resolve({ code, ...seen }));
  });
  const printed = (pattern: RegExp) =>
    new Promise<void>((resolve, reject) => {
      const check = () => pattern.test(seen.text) && resolve();
      waiting.add(check);
      check();
      void done.then(() => reject(new Error(`ended without printing ${pattern}:\n${seen.text}`)));
    });
  return { child, seen, printed, done };
}

export const snapref = (args: string[], options?: CliOptions) => startSnapref(args, options).done;

export const readJson = (...parts: string[]) => JSON.parse(fs.readFileSync(path.join(...parts), "utf8"));

export const readReceipts = (output: string) =>
  fs.readdirSync(path.join(output, "receipts")).map((name) => readJson(output, "receipts", name));
