// esbuild makes a chunk for each set of entries that share a file. With some fifty lazy entries, a run would load over
// a hundred small files, each at a cost of a millisecond or two. So every other entry is made to take whole groups of
// the files that the hot entries load, which leaves one chunk for each group.
import path from "node:path";
import type { Metafile, Plugin } from "esbuild";
import { PACKAGE_ROOT } from "../base/package.ts";

/** What `snapref run` and `snapref exec` load before they can do anything. */
const HOT_ENTRIES = [
  "cli/main.ts",
  "cli/program.ts",
  "cli/commands/run.ts",
  "runner/execute/run-once.ts",
  "runner/worker/main.ts",
  "runner/worker/jobs.ts",
  "cli/commands/exec.ts",
];
const NAMESPACE = "whole-groups";

/** `inputs` comes from a first build without this plugin. */
export function fewChunks(inputs: Metafile["inputs"]): Plugin {
  /** The files that load with `start`. A package's inner files follow its first one, and are left out. */
  function loadedWith(start: Iterable<string>): Set<string> {
    const files = new Set(start);
    for (const file of files) {
      const imports = file.includes("node_modules") ? [] : (inputs[file]?.imports ?? []);
      for (const { path: other, kind, external } of imports)
        if (kind === "import-statement" && !external) files.add(other);
    }
    return files;
  }
  const missing = HOT_ENTRIES.find((entry) => !inputs[entry]);
  if (missing) throw new Error(`${missing} is no longer a part of the build`);
  const hot = HOT_ENTRIES.map((entry) => loadedWith([entry]));
  const shared = [...loadedWith(HOT_ENTRIES)].filter((file) => !HOT_ENTRIES.includes(file));
  const groupOf = (file: string): string => hot.map((files) => Number(files.has(file))).join("");

  function withWholeGroups(files: Set<string>): string[] {
    const groups = new Set(shared.filter((file) => files.has(file)).map(groupOf));
    const members = shared.filter((file) => groups.has(groupOf(file)));
    const grown = loadedWith([...files, ...members]);
    return grown.size > files.size ? withWholeGroups(grown) : members;
  }

  return {
    name: "few-chunks",
    setup(build) {
      build.onResolve({ filter: /\.ts$/ }, ({ path: written, resolveDir, kind }) => {
        const file = path.relative(PACKAGE_ROOT, path.resolve(resolveDir, written)).replaceAll(path.sep, "/");
        const isEntry = kind === "dynamic-import" || kind === "entry-point";
        return isEntry && !HOT_ENTRIES.includes(file) ? { path: file, namespace: NAMESPACE } : undefined;
      });
      build.onLoad({ filter: /./, namespace: NAMESPACE }, ({ path: file }) => {
        const lines = withWholeGroups(loadedWith([file])).map((member) => `import "./${member}";`);
        return { contents: [...lines, `export * from "./${file}";`].join("\n"), resolveDir: PACKAGE_ROOT };
      });
    },
  };
}
