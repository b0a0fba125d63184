import { existsSync } from "node:fs";
import path from "node:path";

export const CONFIG_NAMES: string[] = ["ts", "mts", "js", "mjs"].map((extension) => `snapref.config.${extension}`);

/** The nearest config, from `folder` up to the top of its package or repository. */
export function findConfig(folder: string): string | undefined {
  const upward = (from: string): string[] =>
    from === path.dirname(from) ? [from] : [from, ...upward(path.dirname(from))];
  const folders = upward(folder);
  const top = folders.findIndex((above) => [".git", "package.json"].some((name) => existsSync(path.join(above, name))));
  // Outside any project, a folder above may be anyone's, and a config is code.
  const searched = folders.slice(0, Math.max(top, 0) + 1);
  return searched.flatMap((above) => CONFIG_NAMES.map((name) => path.join(above, name))).find(existsSync);
}
