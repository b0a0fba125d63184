import path from "node:path";
import { build } from "esbuild";
import { build as roll } from "rolldown";
import { beforeAll, describe, expect, test } from "vitest";
import { FULL } from "../../support/sample.ts";
import { type Edits, EVERYTHING, repository } from "./repository.ts";

const NAMES = ["basket", "help", "lazy", "search"];
const ALL = NAMES.join(" ");

const FILES = {
  ".gitignore": "www/*.js*\n",
  "snapref.config.mjs": 'export default { webServer: { folder: "www" } };',
  "www/index.html": `${NAMES.map((name) => `<button>${name}</button>`).join("")}<p></p><script type=module src=main.js></script>`,
  "src/main.ts": `import * as parts from "./parts.ts";
import "./look.css";
const all: Record<string, () => unknown> = { ...parts, lazy: async () => (await import("./lazy.tsx")).open() };
onclick = async (event) => {
  document.querySelector("p")!.textContent = String(await all[(event.target as Element).textContent!]());
};
`,
  "src/parts.ts": `import { track as note, unused } from "./tools/index.ts";
export { track } from "./tools/index.ts";
export const LIMIT = 5;
class Basket {
  size = () => "basket";
  get title() { return this.size(); }
  empty() { return "emptied"; }
}
export function basket() {
  const never = () => "never";
  return location.hash ? never() : new Basket().title + " is open";
}

export const search = () => "search is open", help = () => { note(); return "help is open"; };
`,
  "src/tools/index.ts": 'export * from "./track.ts";\n',
  "src/tools/track.ts": 'export function track() {}\r\nexport function unused() {\r\n  return "shaken";\r\n}\r\n',
  "src/lazy.tsx": `import { Words } from "./wörds & more.ts";
const h = (tag: () => string) => tag();
const Title = () => "lazy" + Words.Open;
export const open = () => <Title />;
`,
  "src/wörds & more.ts": 'export const enum Words { Open = " is open" }\n',
  "src/look.css": "p { color: red }\n",
  ...Object.fromEntries(
    NAMES.map((name) => [
      `playbooks/${name}.yaml`,
      `steps:\n- navigate: /\n- click: button "${name}"\n- wait_text: ${name} is open\n`,
    ]),
  ),
};

const BUNDLERS: Record<string, (cwd: string) => Promise<unknown>> = {
  esbuild: (cwd) =>
    build({
      absWorkingDir: cwd,
      entryPoints: ["src/main.ts"],
      outdir: "www",
      format: "esm",
      jsxFactory: "h",
      bundle: true,
      splitting: true,
      minify: true,
      sourcemap: true,
    }),
  rolldown: (cwd) =>
    roll({
      cwd,
      input: "src/main.ts",
      moduleTypes: { ".css": "empty" },
      transform: { jsx: { runtime: "classic", pragma: "h" } },
      output: { dir: path.join(cwd, "www"), minify: true, sourcemap: true },
    }),
};

const parts = (from: string, to: string): Edits => ({ "src/parts.ts": [from, to] });

// Vite builds with rolldown.
describe.each(FULL ? Object.keys(BUNDLERS) : ["rolldown"])("a bundle that %s has minified", (bundler) => {
  const app = repository(FILES);
  beforeAll(async () => {
    await BUNDLERS[bundler]!(app.cwd);
    const { code, text } = await app.run("--record-impact");
    expect(text).toContain("recorded the impact of 4 tests");
    expect(text).not.toContain("source map");
    expect(code).toBe(0);
  });

  test.each<[string, Edits, string]>([
    ["nothing", {}, ""],
    ["one of two functions on a line", parts("search is open", "search is shut"), "search"],
    [
      "lines added to one function, and a later one",
      {
        "src/parts.ts": FILES["src/parts.ts"]
          .replace("  const never", "\n\n  const never")
          .replace("help is", "help was"),
      },
      "basket help",
    ],
    ["a class field's function", parts('=> "basket"', '=> "bag"'), "basket"],
    ["a method that never ran", parts("emptied", "cleared"), ""],
    ["a signature", parts("function basket()", "async function basket()"), ALL],
    ["a function added between two", parts("}\n\nexport", "}\nfunction added() {}\nexport"), ALL],
    ["a constant", parts("LIMIT = 5", "LIMIT = 6"), ALL],
    ["the first use of an import, in a method that never ran", parts('"emptied"', "unused()"), ALL],
    ["an import() in a method that never ran", parts('"emptied"', 'import("./gone.ts")'), ALL],
    ["a syntax error in a method that never ran", parts('"emptied"', '"emptied'), EVERYTHING],
    ["a function that the bundler dropped", { "src/tools/track.ts": ["shaken", "stirred"] }, ALL],
    [
      "a function whose call the bundler dropped, though it kept the function",
      { "src/tools/track.ts": ["{}", "{ throw 1; }"] },
      "help",
    ],
    ["only the line ends", { "src/tools/track.ts": FILES["src/tools/track.ts"].replaceAll("\r", "") }, ""],
    ["the top of a lazy chunk", { "src/lazy.tsx": ["const h", "let h"] }, "lazy"],
    ["a component in a lazy chunk", { "src/lazy.tsx": ['"lazy"', '"idle"'] }, "lazy"],
    ["an import of styles", { "src/lazy.tsx": ["const h", 'import "./look.css";\nconst h'] }, EVERYTHING],
    ["imported styles", { "src/look.css": ["red", "blue"] }, EVERYTHING],
    ["the page", { "www/index.html": ["<p>", "<p hidden>"] }, EVERYTHING],
    ["a deleted source", { "src/lazy.tsx": null }, EVERYTHING],
  ])("a change of %s", async (_, edits, expected) => {
    expect(await app.chosen(edits)).toBe(expected);
  });

  test.each<[Edits, string]>([
    [{ "src/main.ts": ["(await import", "(await  import"] }, "ran lazy in src/main.ts, which changed"],
    [{ "src/tools/track.ts": ["shaken", "stirred"] }, "may have run unused in src/tools/track.ts, which changed"],
  ])("the reason for %j says only what is known", async (edits, reason) => {
    expect(new Set((await app.selection(edits)).reasons!.values())).toEqual(new Set([reason]));
  });

  test("a server of which the browser imports only a type is still a server", async () => {
    const edits = {
      ...parts("search is open", "search is shut"),
      "src/main.ts": ["const all", 'import { Api } from "../api/app.ts";\nlet api: Api;\nconst all'] as [
        string,
        string,
      ],
      "api/app.ts": 'import { search } from "../src/parts.ts";\nexport type Api = {};\nsearch();',
    };
    const { notices } = await app.selection(edits, { changed: { map: { api: [] } } });
    expect(notices?.[0]).toMatch(/every test, because .* api\/app.ts imports it/);
  });

  test("a file that imports only a type from the browser's code is no server", async () => {
    const edits = {
      ...parts("search is open", "search is shut"),
      "src/types.ts": 'import { search } from "./parts.ts";\nexport type Search = typeof search;',
    };
    expect(await app.chosen(edits, { changed: { map: { "src/types.ts": [] } } })).toBe("search");
  });

  test("a constant that was inlined from a file with no code left", async () => {
    expect(await app.chosen({ "src/wörds & more.ts": ["open", "shut"] })).toMatch(/^(lazy|everything)$/);
  });
});
