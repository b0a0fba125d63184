// Builds the code for the isolated world as two scripts that share their modules, and so their state. esbuild splits only
// ES modules, which a page cannot be given, so each part is then wrapped as a plain script.
import path from "node:path";
import { build, type BuildOptions, type Metafile, type Plugin } from "esbuild";
import { ENTRY_NAME } from "../browser/model/page-api.ts";

const ENTRIES = { injected: "browser/injected/main.ts", "injected-later": "browser/injected/later.ts" };
const SHARED = "shared";

/** Gives the bundler these texts by name, in place of files. */
const fromTexts = (texts: Record<string, string>): Plugin => ({
  name: "from-texts",
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, (asked) => ({ path: path.parse(asked.path).name, namespace: "text" }));
    bundler.onLoad({ filter: /./ }, ({ path: name }) => ({ contents: texts[name] }));
  },
});

export async function buildInjected(options: BuildOptions): Promise<Metafile> {
  const { outputFiles, metafile } = await build({
    ...options,
    entryPoints: ENTRIES,
    format: "esm",
    splitting: true,
    chunkNames: SHARED,
    minify: false,
    metafile: true,
    write: false,
  });
  const parts = Object.fromEntries(outputFiles.map((file) => [path.parse(file.path).name, file.text]));
  const names = metafile.outputs[`${options.outdir}/${SHARED}.js`]?.exports.join();
  const wrap = (name: string, texts: Record<string, string>): Promise<unknown> =>
    build({ ...options, entryPoints: { [name]: "start" }, plugins: [fromTexts({ ...parts, ...texts })] });
  await wrap("injected", {
    start: `import { ${names} } from "${SHARED}"; import "injected"; ${ENTRY_NAME}.shared ??= () => [${names}];`,
  });
  await wrap("injected-later", {
    start: `import "injected-later";`,
    [SHARED]: `export const [${names}] = ${ENTRY_NAME}.shared();`,
  });
  return metafile;
}
