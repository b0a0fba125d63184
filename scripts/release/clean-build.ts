import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { messageOf } from "../../base/errors.ts";
import { npm } from "./command.ts";
import { packChecked } from "./contents.ts";
import { type SourceFile, writeSource } from "./source.ts";

export interface Tarball {
  name: string;
  bytes: Buffer;
}

/** Builds the package in a new folder, with the lockfile's packages from npm's cache. Nothing is downloaded. */
export function cleanBuild(source: SourceFile[], env?: NodeJS.ProcessEnv): Tarball {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "snapref-build-")));
  try {
    writeSource(source, folder);
    try {
      // A package's install script could download by itself.
      npm(["ci", "--ignore-scripts", "--include=dev"], folder, env);
    } catch (error) {
      throw new Error(`${messageOf(error)}\nhint: run npm ci once, so that npm's cache has every package`, {
        cause: error,
      });
    }
    const { filename } = packChecked(folder, [], env);
    return { name: filename, bytes: fs.readFileSync(path.join(folder, filename)) };
  } finally {
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
