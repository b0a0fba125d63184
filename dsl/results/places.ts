import type { SourcePosition } from "../../base/index.ts";

/** The rest of a path that starts at `root`. Works on a report from any system, so it does not use `node:path`. */
export function pathBelow(root: string, file: string): string | undefined {
  const isBelow = file.startsWith(root) && /^[\\/]/.test(file.slice(root.length));
  return isBelow ? file.slice(root.length + 1).replaceAll("\\", "/") : undefined;
}

/** `playbooks/cart.yaml:3:5`. */
export function placeOf(root: string, { file, line, column }: SourcePosition): string {
  return `${pathBelow(root, file) ?? file}:${line}:${column}`;
}
