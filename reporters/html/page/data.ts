import type { PageData } from "../page-data.ts";

const data = JSON.parse(document.getElementById("data")?.textContent ?? "") as PageData;

export const { report } = data;

/** The address of a file in the output folder, where the report is too. A file elsewhere has none. */
export function linkTo(path: string): string | undefined {
  return /^([\\/]|[a-z]:)/i.test(path)
    ? undefined
    : `./${path.toWellFormed().split("/").map(encodeURIComponent).join("/")}`;
}

export function pictureAt(path: string): string | undefined {
  return data.pictures[data.embedded[path] ?? -1] ?? linkTo(path);
}
