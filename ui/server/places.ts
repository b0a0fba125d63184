// Which files the page may read, and which of those it may write.
import { existsSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { isInside, shownPath, SnaprefError } from "../../base/index.ts";
import { PLAYBOOK_EXTENSION } from "../../dsl/index.ts";
import { type Project, sideFiles } from "../../project/index.ts";
import { isLeftOut, searchedPlace, type Test } from "../../runner/index.ts";

/** The folders that the project's paths name, or that hold the files which they name. */
export function playbookFolders({ paths }: Project): string[] {
  const folders = paths.map((given) => {
    const place = searchedPlace(given);
    return statSync(place, { throwIfNoEntry: false })?.isFile() ? path.dirname(place) : place;
  });
  return [...new Set(folders)];
}

/** With every link followed, also for a file that does not exist yet. */
function realPlace(file: string): string {
  return existsSync(file) ? realpathSync(file) : path.join(realPlace(path.dirname(file)), path.basename(file));
}

/** Why the file may not be written, if it may not. */
export function whyReadOnly(file: string, project: Project): string | undefined {
  const folders = playbookFolders(project);
  const isAmongPlaybooks = folders.some((folder) => isInside(realPlace(folder), realPlace(file)));
  if (isAmongPlaybooks && !project.configFiles.includes(file)) return undefined;
  const names = folders.map((folder) => `${shownPath(project.cwd, folder) || "."}/`).join(", ");
  return `${shownPath(project.cwd, file)} is not among the playbooks in ${names}, so snapref ui does not write it`;
}

export function requireWritable(file: string, project: Project, hint = "change it in your editor"): void {
  const reason = whyReadOnly(file, project);
  if (reason) throw new SnaprefError("policy", reason, { hint });
}

/** The absolute path of a test's file, of a fragment or script that a test uses, or of one of the config's playbooks. */
export function knownPlaybook(given: string, project: Project, tests: Test[]): string {
  const file = path.resolve(project.cwd, given);
  const isUsed =
    tests.some((test) => test.file === file || test.dependencies.includes(file)) ||
    Object.values(sideFiles(project)).flat().includes(file);
  const isLogin = Object.values(project.logins ?? {}).some(({ storageState }) => storageState === file);
  if (isUsed && !isLogin && PLAYBOOK_EXTENSION.test(file)) return file;
  throw new SnaprefError("policy", `${shownPath(project.cwd, file)} is not a playbook of this suite`, {
    hint: "open it in your editor",
  });
}

/** The absolute path for a playbook that is to be written, and that a run will then find. */
export function newPlaybookPlace(given: string, project: Project): string {
  const named = path.resolve(project.cwd, given.trim());
  const file = PLAYBOOK_EXTENSION.test(named) ? named : `${named}.yaml`;
  const shown = shownPath(project.cwd, file);
  requireWritable(file, project, "choose a name in there");
  if (!/\.ya?ml$/i.test(file))
    throw new SnaprefError("usage", `a recording is written as YAML, so it cannot go into ${shown}`, {
      hint: "end the name with .yaml",
    });
  const isFound = (folder: string): boolean =>
    project.paths.includes(folder) &&
    isInside(folder, file) &&
    !path.relative(folder, file).split(path.sep).some(isLeftOut);
  if (!playbookFolders(project).some(isFound))
    throw new SnaprefError("usage", `${shown} would not be a test of this suite`, {
      hint: "start snapref ui with a folder, and choose a name in it that does not start with _ or a dot",
    });
  if (existsSync(file))
    throw new SnaprefError("usage", `${shown} is already there`, {
      hint: "choose another name, or record more steps for that test",
    });
  return file;
}
