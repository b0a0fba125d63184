// What git knows of the project's files. Every name starts at the top of the repository, and has forward slashes.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { errorCode, isInside } from "../../base/index.ts";
import type { Project } from "../../project/index.ts";
import { writtenInto } from "../../reporters/index.ts";
import { relativeName } from "../plan/suite.ts";

const GIT_TIMEOUT_MS = 120_000;
const MANIFEST = "snapref-manifest.jsonl";
/** Installed packages, of which the lockfile speaks, and what runs keep for themselves. */
const NEVER_A_CHANGE = /(^|\/)(node_modules|\.snapref|\.snapref-[\w.-]+)(\/|$)/;
export const BASELINE: RegExp = /(^|[/\\])_baselines[/\\]/;

/** Git could not answer. Its message says why, as the end of a sentence. */
export class GitFailure extends Error {}

/** The working tree at one moment. */
export interface Tree {
  commit: string;
  /** The fingerprint of each file that differs from the commit. */
  dirty: Record<string, string>;
}

/** Undefined when git says no, as it does for a revision that does not exist. */
export function git(cwd: string, args: string[]): Promise<string | undefined> {
  const options = {
    cwd,
    maxBuffer: 2 ** 30,
    timeout: GIT_TIMEOUT_MS,
    env: { ...process.env, GIT_OPTIONAL_LOCKS: "0" },
  };
  return new Promise((resolve, reject) => {
    execFile("git", args, options, (error, output, complaint) => {
      if (!error || error.code === 1) return resolve(error ? undefined : output);
      const said = complaint.split("\n")[0]?.replace(/^fatal: /, "") || "it gave no answer";
      reject(new GitFailure(errorCode(error) === "ENOENT" ? "git is not installed" : `git failed: ${said}`));
    });
  });
}

export async function commitOf(cwd: string, revision: string): Promise<string | undefined> {
  if (revision.startsWith("-") || revision.includes("\0")) return undefined;
  return (await git(cwd, ["rev-parse", "--verify", "--quiet", `${revision}^{commit}`]))?.trim();
}

/** A short hash of what a file or a folder holds. */
export function fingerprintOf(place: string): string {
  const hash = createHash("sha256");
  try {
    const stats = statSync(place);
    if (stats.isFile()) hash.update(readFileSync(place));
    for (const name of stats.isDirectory() ? readdirSync(place).sort() : [])
      if (name !== ".git" && name !== "node_modules") hash.update(`${name}\0${fingerprintOf(path.join(place, name))}`);
    return hash.digest("hex").slice(0, 16);
  } catch {
    return "absent";
  }
}

/** Without links, also where its last parts do not exist. */
function realPlace(place: string): string {
  if (existsSync(place)) return realpathSync.native(place);
  return path.dirname(place) === place ? place : path.join(realPlace(path.dirname(place)), path.basename(place));
}

export class Repository {
  readonly top: string;
  readonly #project: Project;

  private constructor(top: string, project: Project) {
    this.top = top;
    this.#project = project;
  }

  static async of(project: Project): Promise<Repository> {
    const top = await git(project.folder, ["rev-parse", "--show-toplevel"]);
    if (!top) throw new GitFailure("the project is in no git repository");
    const repository = new Repository(realPlace(top.replace(/\r?\n$/, "")), project);
    const own = repository.nameOf(project.folder);
    if (own && (await git(repository.top, ["check-ignore", "--quiet", `./${own}`])) !== undefined)
      throw new GitFailure("git ignores the project's folder");
    const places = project.webServer.map((server) =>
      "folder" in server ? server.folder : (server.cwd ?? project.folder),
    );
    if (places.some((place) => !isInside(repository.top, realPlace(place))))
      throw new GitFailure("a webServer lies outside the git repository");
    return repository;
  }

  nameOf(file: string): string {
    return relativeName(this.top, realPlace(file));
  }

  /** A link has two: its own, and that of the file that it leads to. */
  namesOf(file: string): string[] {
    return [...new Set([path.posix.join(this.nameOf(path.dirname(file)), path.basename(file)), this.nameOf(file)])];
  }

  fileOf(name: string): string {
    return path.resolve(this.top, name);
  }

  /** As a message names it: from the folder that the command was given in. */
  shown(name: string): string {
    return relativeName(realPlace(this.#project.cwd), this.fileOf(name));
  }

  /** Every file whose change git would see. */
  async files(): Promise<string[]> {
    return (await Promise.all([this.#names("ls-files", "-z"), this.#untracked()])).flat();
  }

  async tree(): Promise<Tree> {
    const commit = await commitOf(this.top, "HEAD");
    if (!commit) throw new GitFailure("the git repository has no commit yet");
    const names = await this.differingFrom(commit);
    return { commit, dirty: Object.fromEntries(names.map((name) => [name, fingerprintOf(this.fileOf(name))])) };
  }

  /** A renamed file is there under both its names. */
  async differingFrom(commit: string): Promise<string[]> {
    const [differing, untracked, tagged] = await Promise.all([
      this.#names(
        "diff",
        "--name-only",
        "-z",
        "--no-renames",
        "--no-ext-diff",
        "--ignore-submodules=none",
        commit,
        "--",
      ),
      this.#untracked(),
      this.#names("ls-files", "-v", "-z"),
    ]);
    // Git does not look at a file that is marked assume-unchanged or skip-worktree.
    const unwatched = tagged.filter((line) => /^[a-zS]/.test(line)).map((line) => line.slice(2));
    return [...new Set([...differing, ...untracked, ...unwatched.filter((name) => existsSync(this.fileOf(name)))])];
  }

  /** Undefined when the tree's commit is not in this clone. */
  async changedSince({ commit, dirty }: Tree): Promise<string[] | undefined> {
    if (!(await commitOf(this.top, commit))) return undefined;
    const names = new Set([...(await this.differingFrom(commit)), ...Object.keys(dirty)]);
    return [...names].filter((name) => !Object.hasOwn(dirty, name) || dirty[name] !== fingerprintOf(this.fileOf(name)));
  }

  textAt(commit: string, name: string): Promise<string | undefined> {
    return git(this.top, ["cat-file", "blob", `${commit}:${name}`]).catch(() => undefined);
  }

  /** The text files that hold any of these texts. */
  holding(texts: string[]): Promise<string[]> {
    return this.#names("grep", "-I", "-l", "-z", "--untracked", "-F", ...texts.flatMap((text) => ["-e", text]));
  }

  async #names(...args: string[]): Promise<string[]> {
    const output = await git(this.top, args);
    if (output === undefined && args[0] !== "grep") throw new GitFailure(`git ${args[0]} failed`);
    return (output ?? "").split("\0").filter(Boolean);
  }

  /** Without the results of runs, which a project may have forgotten to ignore. */
  async #untracked(): Promise<string[]> {
    const names = await this.#names("ls-files", "-z", "--others", "--exclude-standard", "--exclude=node_modules");
    const results = names
      .filter((name) => path.posix.basename(name) === MANIFEST)
      .flatMap((name) => [
        name,
        ...writtenInto(path.dirname(this.fileOf(name))).map((file) => relativeName(this.top, file)),
      ]);
    const written = new Set(results);
    return names.filter((name) => !NEVER_A_CHANGE.test(name) && !placesAbove(name).some((place) => written.has(place)));
  }
}

/** `a/b/c` gives `a/b/c`, `a/b` and `a`. */
export function placesAbove(name: string): string[] {
  const parts = name.split("/");
  return parts.map((_, index) => parts.slice(0, parts.length - index).join("/"));
}
