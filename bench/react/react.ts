// A suite on a React application, where loading and starting it is most of a test's cost.
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import type { Figure } from "../measure.ts";
import { peerModules, REACT_LIBRARIES } from "../peers.ts";
import { serveFiles } from "../site.ts";
import { compare } from "../suite.ts";

const TESTS = 36;

type Step =
  [verb: "click" | "see", role: string, name: string] | [verb: "fill", role: string, name: string, text: string];

const see = (text: string): Step => ["see", "text", text];
const press = (name: string): Step => ["click", "button", name];
const rename = (text: string): Step => ["fill", "textbox", "Name", text];

const FLOWS: Step[][] = [
  [
    ["fill", "textbox", "Search", "Hinge"],
    see("20 parts"),
    press("Go to page 2"),
    see("Hinge 58"),
    ["click", "checkbox", "Choose Hinge 58"],
  ],
  [
    press("Add"),
    press("Save"),
    see("A part needs a name"),
    rename("Ladder"),
    ["fill", "combobox", "Shelf", "Gar"],
    ["click", "option", "Garage"],
    press("Save"),
    see("Saved Ladder"),
    see("61 parts"),
  ],
  [
    press("Change Bolt 3"),
    ["click", "menuitem", "Edit"],
    rename("Long bolt"),
    press("Save"),
    ["see", "cell", "Long bolt"],
  ],
  [
    press("Go to page 3"),
    press("Change Washer 23"),
    ["click", "menuitem", "Remove"],
    see("Removed Washer 23"),
    see("59 parts"),
  ],
];

function playbookStep([verb, role, name, text]: Step): object {
  const target = `${role} "${name}"`;
  return verb === "see" ? { assert_visible: target } : { [verb]: target, text };
}

function specLine([verb, role, name, text]: Step): string {
  const target =
    role === "text"
      ? `page.getByText("${name}", { exact: true })`
      : `page.getByRole("${role}", { name: "${name}", exact: true })`;
  return verb === "see"
    ? `await expect(${target}).toBeVisible();`
    : `await ${target}.${verb}(${text ? `"${text}"` : ""});`;
}

function serveStockroom(): Promise<string> {
  const { outputFiles } = buildSync({
    entryPoints: [fileURLToPath(new URL("stockroom.jsx", import.meta.url))],
    nodePaths: [peerModules(REACT_LIBRARIES)],
    bundle: true,
    minify: true,
    jsx: "automatic",
    write: false,
    logLevel: "error",
  });
  const parts = Array.from({ length: 60 }, (_, n) => ({
    id: n + 1,
    name: `${["Hinge", "Washer", "Bolt"][n % 3]} ${n + 1}`,
    shelf: "Attic",
  }));
  return serveFiles({
    "/": `<!doctype html><meta charset=utf-8><title>Stockroom</title><div id=root></div><script src=app.js></script>`,
    "/app.js": outputFiles[0]?.text ?? "",
    "/parts.json": JSON.stringify(parts),
  });
}

export async function react(): Promise<Figure[]> {
  const flows = Array.from({ length: TESTS }, (_, n) => FLOWS[n % FLOWS.length] ?? []);
  const playbooks = flows.map((flow, n) => [
    `playbooks/${n}.json`,
    JSON.stringify({ steps: [{ navigate: "/" }, ...flow.map(playbookStep)] }),
  ]);
  const tests = flows.map(
    (flow, n) => `test("${n}", async ({ page }) => { await page.goto("/"); ${flow.map(specLine).join("\n")} });`,
  );
  const spec = `import { test, expect } from "@playwright/test";\n${tests.join("\n")}`;
  const files = { ...(Object.fromEntries(playbooks) as Record<string, string>), "parts.spec.mjs": spec };
  return compare(`${TESTS} tests of a React application`, await serveStockroom(), files, { rounds: 3, withFast: true });
}
