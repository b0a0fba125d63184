// A project in a git repository, with ways to change it and to ask what `--changed` makes of that.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { loadProject, type RunOptions } from "../../../project/index.ts";
import { Loader, selectTests } from "../../../runner/index.ts";
import { project, snapref, writeFiles } from "../../support/cli.ts";

/** New content, null to delete the file, or a text and what replaces it. */
export type Edits = Record<string, string | null | [string, string]>;

export const EVERYTHING = "everything";

export function repository(files: Record<string, string>, subfolder = "") {
  const top = project();
  const cwd = writeFiles(path.join(top, subfolder), files);
  const git = (...args: string[]) =>
    execFileSync(
      "git",
      ["-c", "user.name=a", "-c", "user.email=a@example.test", "-c", "commit.gpgsign=false", ...args],
      {
        cwd: top,
        encoding: "utf8",
        stdio: "pipe",
      },
    );
  const commit = () => {
    git("add", "-A");
    git("commit", "-m", "a change");
  };
  git("init", "-b", "main");
  git("config", "core.autocrlf", "false");
  commit();

  /** Returns a function that undoes them. */
  function edit(edits: Edits): () => void {
    const before: Edits = {};
    for (const [name, change] of Object.entries(edits)) {
      const file = path.join(cwd, name);
      const old = (before[name] = fs.existsSync(file) ? fs.readFileSync(file, "utf8") : null);
      if (Array.isArray(change)) expect(old).toContain(change[0]);
      if (change === null) fs.rmSync(file);
      else writeFiles(cwd, { [name]: Array.isArray(change) ? old!.replace(change[0], () => change[1]) : change });
    }
    return () => void edit(before);
  }

  async function selection(edits: Edits = {}, options: RunOptions = {}) {
    const undo = edit(edits);
    try {
      const loaded = await loadProject({ cwd, changed: true, ...options });
      return await selectTests(loaded, new Loader(loaded));
    } finally {
      undo();
    }
  }

  return {
    top,
    cwd,
    git,
    commit,
    edit,
    selection,
    /** The names of the selected tests, or EVERYTHING if it had to give up. */
    async chosen(edits: Edits = {}, options: RunOptions = {}) {
      const { tests, notices = [] } = await selection(edits, options);
      const names = tests.map(({ info }) => info.name).sort();
      return notices[0]?.includes("runs every test") ? EVERYTHING : names.join(" ");
    },
    run: (...args: string[]) => snapref(["run", ...args], { cwd }),
  };
}
