// What the package must hold, and what it must not.
import { existsSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import path from "node:path";
import { transformSync } from "esbuild";
import { NOTICES_FILE } from "../notices.ts";
import { npm } from "./command.ts";

const REQUIRED = [
  "LICENSE",
  "README.md",
  "SECURITY.md",
  "docs/versioning.md",
  `dist/${NOTICES_FILE}`,
  ...["playbook", "report", "script-run-v2", "telemetry-v2"].map((name) => `schemas/${name}.schema.json`),
  ...["page", "job-posting"].map((name) => `skills/shipped/${name}/extract.js`),
];
const ALLOWED =
  /^(package\.json|LICENSE|[A-Z]+\.md|docs\/[\w/-]+\.md|schemas\/.+\.json|(dist|skills)\/.+\.(c?js|css|d\.ts|txt|yaml))$/;
/** Once a bundle is printed afresh, each static import starts a line. */
const IMPORT = /^(?:import|export|\}) (?:.*from )?"([^"]+)";$|\bimport\("([^"]+)"\)/gm;

interface Manifest {
  bin: Record<string, string>;
  exports: Record<string, string | Record<string, string>>;
  dependencies: Record<string, string>;
  peerDependencies?: Record<string, string>;
}

/** What is wrong with a package of these files, which lie in `folder`. */
export function problemsOf(folder: string, files: string[]): string[] {
  const read = (name: string): string => readFileSync(path.join(folder, name), "utf8");
  const { bin, exports, dependencies, peerDependencies } = JSON.parse(read("package.json")) as Manifest;
  const entries = [bin, ...Object.values(exports)]
    .flatMap((entry) => (typeof entry === "string" ? entry : Object.values(entry)))
    .filter((name) => !name.includes("*"))
    .map((name) => path.posix.normalize(name));
  const packages = { ...dependencies, ...peerDependencies };
  const isAtHand = (file: string, specifier: string): boolean =>
    specifier.startsWith(".")
      ? files.includes(path.posix.join(file, "..", specifier))
      : isBuiltin(specifier) || (/^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? "") in packages;
  const ofBundle = (file: string): string[] => [
    ...(read(file).includes(folder) ? [`${file} holds the path of the folder that it was built in`] : []),
    ...[...transformSync(read(file)).code.matchAll(IMPORT)]
      .map(([, eager, lazy]) => eager ?? lazy ?? "")
      .filter((specifier) => !isAtHand(file, specifier))
      .map((specifier) => `${file} imports ${specifier}, which is neither in the package nor a dependency`),
  ];
  return [
    ...[...REQUIRED, ...entries].filter((name) => !files.includes(name)).map((name) => `${name} is missing`),
    ...files.filter((name) => !ALLOWED.test(name)).map((name) => `${name} does not belong in the package`),
    ...Object.values(bin)
      .filter((name) => existsSync(path.join(folder, name)) && !read(name).startsWith("#!/usr/bin/env node\n"))
      .map((name) => `${name} does not start with #!/usr/bin/env node`),
    ...files.filter((name) => /^dist\/.+\.js$/.test(name)).flatMap(ofBundle),
  ];
}

/** Builds and packs the package in `folder`, and throws unless its contents are right. */
export function packChecked(
  folder: string,
  flags: string[],
  env?: NodeJS.ProcessEnv,
): { filename: string; files: number } {
  const printed = npm(
    ["pack", "--json", "--foreground-scripts=false", "--ignore-scripts=false", ...flags],
    folder,
    env,
  );
  const [{ filename, files }] = JSON.parse(printed) as [{ filename: string; files: { path: string }[] }];
  const names = files.map((file) => file.path);
  const problems = problemsOf(folder, names);
  if (problems.length > 0) throw new Error(["the package is not right:", ...problems].join("\n  "));
  return { filename, files: names.length };
}
