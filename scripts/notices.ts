// The licences of the packages whose code is really in the bundles, by the bundler's own account.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Metafile } from "esbuild";

export const NOTICES_FILE = "THIRD-PARTY-NOTICES.txt";
const LICENCE_FILE = /^(licen[cs]e|copying|notice)\b/i;
const RULE = "-".repeat(80);

/** The folders of the packages that gave at least a byte to an output. */
export function bundledPackages(metafiles: Metafile[]): string[] {
  const folders = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([file]) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  return [...new Set(folders)];
}

function noticeOf(folder: string): string {
  const read = (name: string): string => readFileSync(path.join(folder, name), "utf8").replaceAll("\r\n", "\n").trim();
  const { name, version, license } = JSON.parse(read("package.json")) as Record<string, string | undefined>;
  const texts = readdirSync(folder)
    .filter((file) => LICENCE_FILE.test(file))
    .sort()
    .map(read);
  if (texts.length === 0) throw new Error(`${name} has no licence file to ship with its code: make it a dependency`);
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

export function noticesFor(folders: string[]): string {
  const opening = "The files in this folder include code of the following packages.";
  return `${[opening, ...new Set(folders.map(noticeOf).sort())].join(`\n\n${RULE}\n`)}\n`;
}
