// Coverage sees the browser alone. This looks for signs that the server runs a source file as well.
import path from "node:path";
import { isMap, jsonIn } from "../../../base/index.ts";
import type { Project } from "../../../project/index.ts";
import { textIfAny } from "../../coverage/sources.ts";
import { closureOf, type CodeFiles } from "../code/files.ts";
import type { Matcher } from "../globs.ts";
import { placesAbove, type Repository } from "../repository.ts";

const IMPORT = /(?:\bfrom|\bimport\s*\(?|\brequire\s*\()\s*["'`]([^"'`\n]+)["'`]/g;
/** As in `require(path.join(root, "src/rules.js"))`. */
const COMPUTED_IMPORT =
  /\b(?:import|require)\s*\(\s*[\w$][^;\n]{0,200}?["'`][./]*([^"'`\n]{1,200}\.[cm]?[jt]sx?)["'`]/g;
const TYPE_IMPORT = /\b(?:import|export)\s+type\s[^"';]*?from\s*["'][^"'\n]+["']/g;
export const UNIT_TEST: RegExp =
  /\.(test|spec|stories|story|cy|bench|d)\.\w+$|(^|\/)(__tests__|__mocks__|\.storybook)\//;
/** What the helpers of unit tests import. */
const TEST_LIBRARY = /["'](vitest|@jest\/globals|@testing-library\/[\w/-]+|@vue\/test-utils)["']/;
/** These run the application's own components on the server, with no import to show it. */
const RENDERERS = [
  "next",
  "nuxt",
  "astro",
  "gatsby",
  "vike",
  "@sveltejs/kit",
  "@remix-run/dev",
  "@react-router/dev",
  "@angular/ssr",
  "@solidjs/start",
  "@tanstack/react-start",
  "@builder.io/qwik-city",
];

export class ServerUse {
  readonly #repository: Repository;
  /** For each file that is imported from outside the browser's code, where that began. */
  readonly #importers = new Map<string, string>();

  /** `inBrowser` are the files that scripts were made from. */
  constructor(repository: Repository, code: CodeFiles, inBrowser: Set<string>, isIgnored: Matcher, project: Project) {
    this.#repository = repository;
    /** Parsing is slow, so only an import of a file that `matters` is checked for being of types alone. */
    const importsOf = (name: string, matters: Matcher): string[] => {
      const text = (code.text(name) ?? "").replace(TYPE_IMPORT, "");
      const found = [...text.matchAll(IMPORT), ...text.matchAll(COMPUTED_IMPORT)];
      return found.flatMap(([, written = ""]) =>
        code
          .imported(written, name)
          .filter((other) => !matters(other) || !code.outline(name)?.typeImports.includes(written)),
      );
    };
    const browsers = closureOf(inBrowser, (name) => importsOf(name, (other) => !inBrowser.has(other)));
    const isForUnitTests = (name: string): boolean =>
      UNIT_TEST.test(name) ||
      [...(code.text(name) ?? "").matchAll(IMPORT)].some(([written]) => TEST_LIBRARY.test(written));
    const outside = code.names.filter((name) => !browsers.has(name) && !isIgnored(name) && !isForUnitTests(name));
    const started = project.webServer.flatMap((server) =>
      "command" in server
        ? server.command.split(/[\s"'=]+/).map((word) => repository.nameOf(path.resolve(server.cwd ?? ".", word)))
        : [],
    );
    // A command that builds the application names its entry too, and that is no program of the server.
    const programs = started.filter((name) => code.names.includes(name) && !inBrowser.has(name));
    for (const first of [...programs, ...outside]) {
      const unseen = (name: string): string[] =>
        importsOf(name, (other) => browsers.has(other)).filter((other) => !this.#importers.has(other));
      for (const name of closureOf(unseen(first), unseen)) this.#importers.set(name, first);
    }
  }

  /** Why the server may run a file, if there is a sign of that. */
  signOf(name: string): string | undefined {
    const importer = this.#importers.get(name);
    if (importer)
      return `${this.#repository.shown(importer)} imports it and ran in no browser (if no server runs that, list it in changed.ignore)`;
    for (const folder of [...placesAbove(name).slice(1), "."]) {
      const manifest = jsonIn(textIfAny(this.#repository.fileOf(`${folder}/package.json`)) ?? "");
      const lists = isMap(manifest) ? [manifest.dependencies, manifest.devDependencies].filter(isMap) : [];
      const renderer = RENDERERS.find((each) => lists.some((list) => each in list));
      if (renderer) return `${renderer} may run it on the server`;
    }
    return undefined;
  }
}
