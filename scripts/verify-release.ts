// Builds the package twice, in different folders, time zones and locales, and requires the same bytes.
import { mkdtempSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { writeWhole } from "../base/files/files.ts";
import { PACKAGE_ROOT } from "../base/package.ts";
import { cleanBuild } from "./release/clean-build.ts";
import { runScript } from "./release/command.ts";
import { readSource, sha256 } from "./release/source.ts";

runScript(() => {
  const source = readSource(PACKAGE_ROOT);
  const first = cleanBuild(source, { TZ: "UTC", LC_ALL: "C" });
  const second = cleanBuild(source, { TZ: "Pacific/Kiritimati", LC_ALL: "sv_SE.UTF-8" });
  if (first.bytes.equals(second.bytes)) return `two builds gave the same ${first.name}: ${sha256(first.bytes)}`;
  const folder = mkdtempSync(path.join(os.tmpdir(), "snapref-builds-"));
  writeWhole(path.join(folder, "first.tgz"), first.bytes);
  writeWhole(path.join(folder, "second.tgz"), second.bytes);
  throw new Error(`two builds of the same source differ: compare them in ${folder}`);
});
