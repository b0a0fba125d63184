import { readFileSync } from "node:fs";
import path from "node:path";
import type { Tarball } from "./clean-build.ts";
import { differencesFrom, sha256, sourceDigest, type SourceFile } from "./source.ts";

const DIGEST = "SOURCE-DIGEST";
const SUMS = "SHA256SUMS";

export function releaseFiles(tarball: Tarball, source: SourceFile[]): Record<string, Buffer | string> {
  const files = { [tarball.name]: tarball.bytes, [DIGEST]: sourceDigest(source) };
  const sums = Object.entries(files).map(([name, content]) => `${sha256(content)}  ${name}\n`);
  return { ...files, [SUMS]: sums.join("") };
}

/** What keeps the release in `folder` from being whole and made of `source`, one line each. */
export function faultsOfRelease(folder: string, source: SourceFile[]): string[] {
  const read = (name: string): Buffer => readFileSync(path.join(folder, name));
  const sums = [...String(read(SUMS)).matchAll(/^(\w+) [ *](.+?)\r?$/gm)].map(([, sum, name = ""]) => ({ sum, name }));
  return [
    ...(sums.some(({ name }) => name.endsWith(".tgz")) ? [] : [`${SUMS} lists no package`]),
    ...sums.filter(({ sum, name }) => sha256(read(name)) !== sum).map(({ name }) => `${name} does not match ${SUMS}`),
    ...differencesFrom(String(read(DIGEST)), source),
  ];
}
