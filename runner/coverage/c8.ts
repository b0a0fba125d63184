import { mkdirSync } from "node:fs";
import type { Report } from "c8";

/** The part of istanbul's coverage map that is used here. Each file's data is passed on unread. */
export interface CoverageMap {
  merge(files: Record<string, object>): void;
  toJSON(): Record<string, object>;
}

type C8Options = ConstructorParameters<typeof Report>[0] & { tempDirectory: string; mergeAsync: boolean };
type C8Report = Report & { getCoverageMapFromAllCoverageFiles(): Promise<CoverageMap> };

/** A c8 report over a folder of V8 counts. Its typings lack `mergeAsync`, and the map that `run` reports from. */
export async function c8Report(options: C8Options): Promise<C8Report> {
  const { Report } = await import("c8");
  mkdirSync(options.tempDirectory, { recursive: true });
  // Our own globs filter the result, by the names that users know.
  const everything = { exclude: [], excludeNodeModules: false, allowExternal: true, resolve: "" };
  return new Report({ ...everything, ...options }) as C8Report;
}
