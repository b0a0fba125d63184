// @puppeteer/browsers unpacks with yauzl 2, which stalls on a large file from Node 24.16 on. This uses a current one.
import { createWriteStream, mkdirSync, realpathSync, symlinkSync } from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { openPromise } from "yauzl";
import { isInside } from "../../../base/index.ts";

const FILE_TYPE = 0o170000;
const SYMBOLIC_LINK = 0o120000;

/** Unpacks into a folder that exists, with modes and links, both of which the build for macOS needs. */
export async function unzip(archive: string, folder: string): Promise<void> {
  const top = realpathSync(folder);
  const zip = await openPromise(archive);
  const links: [target: string, file: string][] = [];
  // yauzl itself refuses a name that is absolute or holds `..`.
  for await (const entry of zip.eachEntry()) {
    const file = path.join(top, entry.fileName);
    const isFolder = entry.fileName.endsWith("/");
    mkdirSync(isFolder ? file : path.dirname(file), { recursive: true });
    if (isFolder) continue;
    const mode = entry.externalFileAttributes >>> 16;
    const content = await zip.openReadStreamPromise(entry);
    if ((mode & FILE_TYPE) === SYMBOLIC_LINK) links.push([await text(content), file]);
    else await pipeline(content, createWriteStream(file, { mode: mode & 0o111 ? 0o755 : 0o644 }));
  }
  // Links are made last, when every folder exists, so that nothing can be written through one.
  for (const [target, file] of links) {
    const leadsTo = path.resolve(path.dirname(file), target);
    if (!isInside(top, leadsTo)) throw new Error(`the link ${path.relative(top, file)} leads out of the archive`);
    symlinkSync(target, file);
  }
}
