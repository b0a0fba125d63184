// The first thing a run does. It imports little, so that the browser and the worker start while the rest loads.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { Deadline, listOf, SnaprefError } from "../base/index.ts";
import { findConfig, type RunOptions, withEnvironment } from "../project/index.ts";
import { discoverPlaybooks } from "./plan/discovery.ts";
import { PLAYBOOKS_PER_THREAD } from "./pool/capacity.ts";
import { Pool } from "./pool/pool.ts";

const BROWSER_KEYS = /\b(firefox|runtime|browserVersion|headful|sandbox|launchArgs|connect|allowOrigins)\b/;

/** A guess made before the config is read. A wrong one costs time only. */
async function likelyPlaybooks(options: RunOptions): Promise<string[]> {
  const resolve = (file: string): string => path.resolve(options.cwd ?? ".", file);
  const named = listOf(options.paths);
  const paths = (named.length > 0 ? named : ["playbooks"]).map(resolve);
  if (BROWSER_KEYS.test(configText(options))) return [];
  return discoverPlaybooks({ cwd: resolve("."), paths, output: resolve(options.output ?? "snapref-results") });
}

/** The browser is started before the config is read, by what its text seems to say. */
function configText({ cwd = ".", config }: RunOptions): string {
  const file = config === undefined ? findConfig(path.resolve(cwd)) : path.resolve(cwd, config);
  return file !== undefined && existsSync(file) ? readFileSync(file, "utf8") : "";
}

export function interruption(): SnaprefError {
  return new SnaprefError("timeout", "the run was interrupted");
}

/** Gives `work` a warm pool and a deadline that ends when the command is interrupted, and ends the pool after it. */
export async function withWarmPool<T>(
  options: RunOptions,
  work: (pool: Pool, stop: Deadline) => Promise<T>,
): Promise<T> {
  const pool = new Pool();
  const stop = new Deadline(Infinity);
  const stopListening = stop.endOn(options.signal, interruption);
  try {
    const files = await likelyPlaybooks(options).catch(() => []);
    if (files.length > 0) {
      pool.choose({
        ...withEnvironment(options),
        fast: options.fast ?? /\bfast"?\s*:\s*true/.test(configText(options)),
      });
      const atOnce = Math.min(files.length, options.workers ?? PLAYBOOKS_PER_THREAD, PLAYBOOKS_PER_THREAD);
      pool.slots(1)[0]?.warm(files.some((file) => !/\.star$/i.test(file)) ? atOnce : 0);
    }
    return await work(pool, stop);
  } finally {
    stopListening();
    await pool.close();
  }
}
