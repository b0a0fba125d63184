// Bundles the package into dist/. `dependencies` stay external; every other import is bundled, so it loads in one read.
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { build, type BuildOptions } from "esbuild";
import { builtFile, PACKAGE_ROOT } from "../base/package.ts";
import { PICKER_NAME } from "../browser/model/picker-api.ts";
import { RE2_BUNDLE } from "../dsl/matchers/pattern.ts";
import { fewChunks } from "./few-chunks.ts";
import { mendRemoteInterface } from "./mend-remote-interface.ts";
import { bundledPackages, NOTICES_FILE, noticesFor } from "./notices.ts";
import { skipEntryFiles } from "./skip-entry-files.ts";
import { buildInjected } from "./split-injected.ts";
import { unshadowForms } from "./unshadow-forms.ts";

const NODE_ENTRIES = {
  snapref: "cli/main.ts",
  index: "index.ts",
  worker: "runner/worker/main.ts",
  holder: "sessions/holder/main.ts",
  vitest: "sdk/vitest/fixture.ts",
  "vitest-teardown": "sdk/vitest/teardown.ts",
  "vitest-keeper": "sdk/vitest/keeper.ts",
  "web-server-guard": "project/web-server/guard.ts",
};

/** Code that runs in a page. */
const PAGE_ENTRIES = {
  report: "reporters/html/page/main.tsx",
  "report-style": "reporters/html/page/style.css",
  ui: "ui/page/main.tsx",
  "ui-style": "ui/page/style.css",
  replay: "reporters/replay/standalone.ts",
  clipboard: "browser/injected/page-world/clipboard.ts",
  clock: "browser/injected/page-world/clock.ts",
  work: "browser/injected/page-world/work/main.ts",
  storage: "browser/injected/storage/storage.ts",
  history: "browser/injected/page-world/history.ts",
  recording: "browser/injected/recording/main.ts",
  framing: "browser/injected/pictures/framing.ts",
};

const { dependencies } = JSON.parse(readFileSync(path.join(PACKAGE_ROOT, "package.json"), "utf8")) as {
  dependencies: Record<string, string>;
};
const common = {
  absWorkingDir: PACKAGE_ROOT,
  outdir: "dist",
  bundle: true,
  metafile: true,
  logLevel: "warning",
} as const;

rmSync(builtFile(""), { recursive: true, force: true });
const forPages = {
  ...common,
  format: "iife",
  target: "chrome120",
  minify: true,
  plugins: [unshadowForms, skipEntryFiles],
} satisfies BuildOptions;
const pages = await build({ ...forPages, entryPoints: PAGE_ENTRIES });
const injected = await buildInjected(forPages);
// The report calls this for each frame of a replayed page. `with` gives the code that frame's globals for its own.
await build({
  ...forPages,
  entryPoints: { picker: "browser/injected/picker.ts" },
  globalName: "bundle",
  banner: { js: `function ${PICKER_NAME}(view) { with (view) { return (() => {` },
  footer: { js: "return bundle.picker; })(); } }" },
});
const forNode = {
  ...common,
  format: "esm",
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  external: [...Object.keys(dependencies), "vitest", "bufferutil", "utf-8-validate"],
  // Bundled CommonJS packages use __dirname, and call require() for Node's own modules.
  define: { __dirname: "import.meta.dirname" },
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
} satisfies BuildOptions;
const whole = {
  ...forNode,
  entryPoints: NODE_ENTRIES,
  splitting: true,
  plugins: [skipEntryFiles, mendRemoteInterface],
};
const { inputs } = (await build({ ...whole, write: false })).metafile;
const program = await build({
  ...whole,
  minifyWhitespace: true,
  minifySyntax: true,
  plugins: [fewChunks(inputs), ...whole.plugins],
  chunkNames: "chunks/[name]-[hash]",
  // fewChunks imports packages for nothing but their place in a chunk.
  logOverride: { "ignored-bare-import": "silent" },
});
const re2 = await build({
  ...common,
  entryPoints: { [path.parse(RE2_BUNDLE).name]: "re2js" },
  outExtension: { ".js": ".cjs" },
  platform: "node",
  minify: true,
});
const bundled = bundledPackages([pages.metafile, injected, program.metafile, re2.metafile]).map((folder) =>
  path.join(PACKAGE_ROOT, folder),
);
writeFileSync(builtFile(NOTICES_FILE), noticesFor(bundled));

// Bundled first, since loading every verb's TypeScript one file at a time takes seconds.
await build({ ...forNode, entryPoints: { "write-validators": "scripts/write-validators.ts" } });
execFileSync(process.execPath, [builtFile("write-validators.js")], { stdio: "inherit" });
rmSync(builtFile("write-validators.js"));

chmodSync(builtFile("snapref.js"), 0o755);

if (process.argv.includes("--types")) {
  const compiler = path.join(PACKAGE_ROOT, "node_modules/typescript/bin/tsc");
  execFileSync(process.execPath, [compiler, "-p", "tsconfig.types.json"], { cwd: PACKAGE_ROOT, stdio: "inherit" });
}
