// `npm run release-dist -- DIR` writes a release there; with `--check` it compares one with this checkout.
import path from "node:path";
import { parseArgs } from "node:util";
import { PACKAGE_ROOT } from "../base/package.ts";
import { cleanBuild } from "./release/clean-build.ts";
import { runScript } from "./release/command.ts";
import { checkDestination, swapIn } from "./release/destination.ts";
import { faultsOfRelease, releaseFiles } from "./release/release-folder.ts";
import { readSource } from "./release/source.ts";

runScript(() => {
  const { values, positionals } = parseArgs({ options: { check: { type: "boolean" } }, allowPositionals: true });
  const [written, ...others] = positionals;
  if (!written || others.length > 0) throw new Error("usage: npm run release-dist -- [--check] DIR");
  // npm starts scripts in the package's folder, wherever the command was typed.
  const given = path.resolve(process.env.INIT_CWD ?? ".", written);
  if (values.check) {
    const faults = faultsOfRelease(given, readSource(PACKAGE_ROOT));
    if (faults.length > 0) throw new Error([`${given} is not a release of this checkout:`, ...faults].join("\n  "));
    return `${given} is a release of this checkout`;
  }
  const folder = checkDestination(given, PACKAGE_ROOT);
  const source = readSource(PACKAGE_ROOT);
  const files = releaseFiles(cleanBuild(source), source);
  swapIn(folder, files);
  return Object.keys(files)
    .map((name) => path.join(folder, name))
    .join("\n");
});
