import { type Dirent, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import path from "node:path";
import { fileError, isInside, nearestName, shownPath, SnaprefError } from "../../base/index.ts";
import { isDownload, PLAYBOOK_EXTENSION } from "../../dsl/index.ts";
import { writtenInto } from "../../reporters/index.ts";
import { readPlace } from "./place.ts";

export interface Search {
  cwd: string;
  /** Absolute files, folders and globs. */
  paths: string[];
  output: string;
}

function statOf(file: string): Stats | undefined {
  try {
    return statSync(file);
  } catch {
    return undefined;
  }
}

/** Fragments, data, dot-files and packages are not tests. */
export function isLeftOut(name: string): boolean {
  return name.startsWith("_") || name.startsWith(".") || name === "node_modules";
}

function entriesOf(folder: string): Dirent[] {
  try {
    // By code unit, not by locale: every shard must see the same order.
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    throw fileError("read", folder, error);
  }
}

/**
 * `passed` collects what to skip: folders already searched, and other runs' output, whose receipts look like playbooks.
 */
function* playbooksUnder(folder: string, search: Search, passed: Set<string>): Generator<string> {
  const real = realpathSync(folder);
  if (passed.has(real)) return;
  for (const place of [real, ...writtenInto(real)]) passed.add(place);
  for (const entry of entriesOf(folder)) {
    const file = path.join(folder, entry.name);
    if (isLeftOut(entry.name) || file === search.output || passed.has(path.join(real, entry.name))) continue;
    const kind = entry.isSymbolicLink() ? statOf(file) : entry;
    if (kind?.isDirectory()) yield* playbooksUnder(file, search, passed);
    else if (kind?.isFile() && PLAYBOOK_EXTENSION.test(entry.name) && !isDownload(file)) yield file;
  }
}

/** Windows shells, and quoted arguments, leave globs for the program to expand. */
async function matchGlob(pattern: string, search: Search): Promise<string[]> {
  const { globSync } = await import("tinyglobby");
  const relative = path.relative(search.cwd, pattern).split(path.sep).join("/");
  return globSync(relative, { cwd: search.cwd })
    .filter(
      (file) => PLAYBOOK_EXTENSION.test(file) && !file.split("/").some((name) => name !== ".." && isLeftOut(name)),
    )
    .map((file) => path.resolve(search.cwd, file))
    .filter((file) => !isInside(search.output, file) && !isDownload(file))
    .sort();
}

function missingPath(file: string, cwd: string): SnaprefError {
  const folder = path.dirname(file);
  const siblings = statOf(folder)?.isDirectory() ? entriesOf(folder).map((entry) => entry.name) : [];
  const nearest = nearestName(path.basename(file), siblings);
  return new SnaprefError("usage", `there is no file or folder ${shownPath(cwd, file)}`, {
    hint: nearest
      ? `did you mean ${shownPath(cwd, path.join(folder, nearest))}?`
      : "name a playbook or a folder of them, or start with `snapref init`",
  });
}

/** The playbook files that `paths` name, each once, in a fixed order. A file named outright is never left out. */
export async function discoverPlaybooks(search: Search): Promise<string[]> {
  const passed = new Set<string>();
  const found: string[][] = [];
  for (const { file: given } of search.paths.map(readPlace)) {
    const stats = statOf(given);
    if (stats?.isDirectory()) found.push([...playbooksUnder(given, search, passed)]);
    else if (stats && PLAYBOOK_EXTENSION.test(given)) found.push([given]);
    else if (stats) {
      throw new SnaprefError("usage", `${shownPath(search.cwd, given)} is not a playbook`, {
        hint: "a playbook's name ends in .yaml, .yml, .json or .star",
      });
    } else if (/[*?{[]/.test(path.relative(search.cwd, given))) found.push(await matchGlob(given, search));
    else throw missingPath(given, search.cwd);
  }
  return [...new Set(found.flat())];
}
