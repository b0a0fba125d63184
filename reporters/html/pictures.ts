import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import type { Report } from "../events.ts";
import { filesOf } from "../results.ts";
import type { PageData } from "./page-data.ts";

/** With base64's third on top, the report stays small enough to mail. */
const BUDGET_BYTES = 16 * 1024 * 1024;
const TYPES: Record<string, string> = { "89504e": "image/png", ffd8ff: "image/jpeg" };

/** Most needed first: what shows a failure, then the traces of failures, then the same for passes. */
function picturePaths(report: Report): Set<string> {
  const ranked = report.tests
    .flatMap((test) => test.attempts)
    .flatMap((attempt) =>
      filesOf(attempt)
        .filter(({ role }) => role !== "download" && role !== "video")
        .map((file) => ({ path: file.path, rank: (attempt.ok ? 2 : 0) + (file.role === "trace" ? 1 : 0) })),
    );
  return new Set(ranked.sort((a, b) => a.rank - b.rank).map((file) => file.path));
}

function readPicture(file: string, maxBytes: number): { url: string; bytes: number } | undefined {
  try {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > maxBytes) return undefined;
    const content = readFileSync(file);
    const type = TYPES[content.toString("hex", 0, 3)];
    return type ? { url: `data:${type};base64,${content.toString("base64")}`, bytes: content.length } : undefined;
  } catch {
    return undefined; // The page says which pictures it cannot show.
  }
}

export function embedPictures(
  report: Report,
  output: string,
  budget = BUDGET_BYTES,
): Pick<PageData, "pictures" | "embedded"> {
  const places = new Map<string, number>();
  const embedded = new Map<string, number>();
  let left = budget;
  for (const name of picturePaths(report)) {
    const picture = readPicture(path.resolve(output, name), left);
    if (!picture) continue;
    if (!places.has(picture.url)) left -= picture.bytes;
    const place = places.get(picture.url) ?? places.size;
    places.set(picture.url, place);
    embedded.set(name, place);
  }
  return { pictures: [...places.keys()], embedded: Object.fromEntries(embedded) };
}
