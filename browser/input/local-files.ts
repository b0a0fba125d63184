// Files on our disk that a step hands to the page.
import { statSync } from "node:fs";
import path from "node:path";
import { fileError } from "../../base/index.ts";
import type { FileContent } from "./input-api.ts";

/** Chrome hands the page an empty file for a path that does not exist, so each is checked first. */
export function checkFiles(doing: string, files: string[]): void {
  for (const file of files) {
    try {
      statSync(file);
    } catch (error) {
      throw fileError(doing, file, error);
    }
  }
}

/** For a browser that cannot read our disk. */
export async function contentsOf(doing: string, files: string[]): Promise<FileContent[]> {
  const [{ readFile }, { lookup }] = await Promise.all([import("node:fs/promises"), import("mrmime")]);
  const read = async (file: string): Promise<FileContent> => ({
    name: path.basename(file),
    type: lookup(file) ?? "",
    base64: await readFile(file, "base64").catch((error: unknown) => Promise.reject(fileError(doing, file, error))),
  });
  return Promise.all(files.map(read));
}
