import { readdirSync, statSync } from "node:fs";
import { isIP } from "node:net";
import os from "node:os";
import path from "node:path";
import { errorCode, fileError, PACKAGE_ROOT, quote, SnaprefError } from "../base/index.ts";
import { suggestion } from "../dsl/index.ts";

const SHIPPED = path.join(PACKAGE_ROOT, "skills/shipped");
/** For a host that has no skill of its own. */
export const GENERIC_SKILL = "page";

export function userSkillsFolder(setting: string | undefined): string {
  return path.resolve(setting || path.join(os.homedir(), ".snapref", "skills"));
}

/** The entries of a folder in name order; none if there is no such folder. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => !name.startsWith("."))
      .sort();
  } catch (error) {
    if (errorCode(error) === "ENOENT") return [];
    throw fileError("read", folder, error);
  }
}

/** Each skill's folder by its name in lower case. The user's take the place of shipped ones. */
function skillsIn(roots: string[]): Map<string, string> {
  const folders = roots.flatMap((root) =>
    namesIn(root)
      .filter((name) => !name.startsWith("_"))
      .map((name) => path.join(root, name))
      .filter((folder) => statSync(folder, { throwIfNoEntry: false })?.isDirectory()),
  );
  return new Map(folders.map((folder) => [path.basename(folder).toLowerCase(), folder]));
}

/** The names that a host's skill may have, best first: the host, its parent domains, then its labels from the right. */
export function namesForHost(hostname: string): string[] {
  const host = hostname.toLowerCase().replace(/\.$/, "");
  const labels = host.split(".");
  if (isIP(host) || labels.length === 1) return [host];
  const owned = labels.slice(0, -1);
  return [...owned.map((_, at) => labels.slice(at).join(".")), ...owned.filter((label) => label !== "www").reverse()];
}

export function skillForHost(hostname: string, userFolder: string): string | undefined {
  const skills = skillsIn([userFolder]);
  return namesForHost(hostname)
    .map((name) => skills.get(name))
    .find(Boolean);
}

export function skillNamed(name: string, userFolder: string): string {
  const skills = skillsIn([SHIPPED, userFolder]);
  const folder = skills.get(name.toLowerCase());
  if (folder) return folder;
  throw new SnaprefError("usage", `there is no skill named ${quote(name)} in ${userFolder}`, {
    hint: suggestion(name, [...skills.keys()]),
  });
}
