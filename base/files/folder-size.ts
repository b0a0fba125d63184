import { lstatSync, readdirSync } from "node:fs";
import path from "node:path";

/** The bytes in a file, or in all files below a folder. Links are not followed, and what cannot be read counts as 0. */
export function sizeOnDisk(file: string): number {
  try {
    const stats = lstatSync(file);
    if (!stats.isDirectory()) return stats.size;
    return readdirSync(file).reduce((sum, name) => sum + sizeOnDisk(path.join(file, name)), 0);
  } catch {
    return 0;
  }
}
