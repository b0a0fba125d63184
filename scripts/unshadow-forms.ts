// Rewrites `element.parentNode` as `unshadowed(element).parentNode` in the code for the isolated world, for every member
// that an element has. browser/injected/dom/unshadowed.ts says why. Destructuring is not rewritten.
import { readFileSync } from "node:fs";
import path from "node:path";
import type { Plugin } from "esbuild";
import { type ESTree, parseSync, Visitor } from "rolldown/utils";
import { PACKAGE_ROOT } from "../base/package.ts";

const HELPER = path.join(PACKAGE_ROOT, "browser/injected/dom/unshadowed.ts");
const DOM_TYPES = `node_modules/@typescript/typescript-${process.platform}-${process.arch}/lib/lib.dom.d.ts`;

/** The members that TypeScript's DOM types give an interface, with those that it inherits. */
function membersOf(name: string, types: string): string[] {
  const declaration = new RegExp(`^interface ${name}(?: extends (.*))? {$([^]*?)^}`, "m").exec(types);
  if (!declaration) throw new Error(`${DOM_TYPES} does not declare ${name}`);
  const [, parents, body = ""] = declaration;
  const own = [...body.matchAll(/^ {4}(?:readonly |get )?(\w+)[(:<?]/gm)].map(([, member = ""]) => member);
  return [...own, ...(parents?.split(", ") ?? []).flatMap((parent) => membersOf(parent, types))];
}

/** Whether a `?.` in it would skip what follows. */
function mayStopEarly(node: ESTree.Node): boolean {
  if (node.type === "MemberExpression") return node.optional || mayStopEarly(node.object);
  return node.type === "CallExpression" && (node.optional || mayStopEarly(node.callee));
}

function rewrite(file: string, members: Set<string>): string {
  let source = readFileSync(file, "utf8");
  const insertions: [at: number, text: string][] = [];
  new Visitor({
    MemberExpression({ object, property, computed, optional }) {
      if (computed || property.type !== "Identifier" || !members.has(property.name)) return;
      insertions.push([object.start, "__unshadowed("], [object.end, ")"]);
      if (!optional && mayStopEarly(object)) insertions.push([property.start - 1, "?"]);
    },
  }).visit(parseSync(file, source).program);
  for (const [at, text] of insertions.sort(([a], [b]) => a - b).reverse())
    source = source.slice(0, at) + text + source.slice(at);
  return `import { unshadowed as __unshadowed } from ${JSON.stringify(HELPER)};${source}`;
}

export const unshadowForms: Plugin = {
  name: "unshadow-forms",
  setup(bundler) {
    const members = new Set(membersOf("HTMLElement", readFileSync(path.join(PACKAGE_ROOT, DOM_TYPES), "utf8")));
    bundler.onLoad({ filter: /browser.injected.|dom-accessibility-api/ }, ({ path: file }) =>
      file === HELPER || file.includes("page-world") ? undefined : { contents: rewrite(file, members), loader: "ts" },
    );
  },
};
