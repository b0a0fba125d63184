// Folders import each other through their `index.ts`. esbuild would load all of a folder for one name taken from it,
// and start-up depends on loading little, so this plugin points each such import at the file that defines the name.
import { readFileSync } from "node:fs";
import path from "node:path";
import type { Plugin } from "esbuild";

const STATIC = /^(import|export) \{([^}]*)\} from "(\.[^"]*\/index\.ts)";/gm;
/** `const { a } = await import(…)` and `(await import(…)).a`. */
const LAZY = /(?<=(?:const \{([^}]*)\} = )?await import\(")\.[^"]*\/index\.ts(?="\)(?:\)\s*\.(\w+))?)/g;
const RE_EXPORT = /^export (?:\{([^}]*)\}|\* as (\w+)) from "([^"]+)";/gm;

interface Origin {
  file: string;
  isNamespace: boolean;
}

/** The values in a list such as `a, type B, c as d`. */
const valuesIn = (list: string): string[] =>
  list
    .split(",")
    .map((part) => part.trim())
    .filter((part) => part !== "" && !part.startsWith("type "));

function originOf(name: string, entry: string): Origin {
  for (const [, list = "", namespace, from = ""] of readFileSync(entry, "utf8").matchAll(RE_EXPORT)) {
    if (namespace === name || valuesIn(list).includes(name))
      return { file: path.resolve(path.dirname(entry), from), isNamespace: namespace === name };
  }
  throw new Error(`${entry} does not export ${name}`);
}

function rewrite(file: string, source: string): string {
  const origin = (name: string, entry: string): Origin => originOf(name, path.resolve(path.dirname(file), entry));
  const direct = source.replace(STATIC, (whole, word: string, list: string, entry: string) => {
    const statements = valuesIn(list).map((value) => {
      const [name = "", , local = name] = value.split(" ");
      const { file: from, isNamespace } = origin(name, entry);
      return `${word} ${isNamespace ? `* as ${local}` : `{ ${value} }`} from ${JSON.stringify(from)};`;
    });
    // Later lines keep their numbers.
    return statements.join(" ") + whole.replace(/[^\n]/g, "");
  });
  return direct.replace(LAZY, (entry, list: string | undefined, member: string | undefined) => {
    const [only, another] = new Set(valuesIn(list ?? member ?? "").map((name) => origin(name, entry).file));
    if (only === undefined || another) throw new Error(`${file}: take names of one file from import("${entry}")`);
    return JSON.stringify(only).slice(1, -1);
  });
}

export const skipEntryFiles: Plugin = {
  name: "skip-entry-files",
  setup(build) {
    build.onLoad({ filter: /\.tsx?$/, namespace: "file" }, ({ path: file }) => ({
      contents: rewrite(file, readFileSync(file, "utf8")),
      loader: file.endsWith("x") ? "tsx" : "ts",
    }));
  },
};
