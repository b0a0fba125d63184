import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { PACKAGE_ROOT, writeWhole } from "../../base/index.ts";
import { CONFIG_NAMES } from "../config/find.ts";

const SCHEMA = "schemas/playbook.schema.json";
const OUTPUT_ENTRY = "snapref-results/";

const config = (withSample: boolean): string => `import { defineConfig } from "snapref";

export default defineConfig({
  // To test your own application, say how it starts and where it answers:
  // webServer: { command: "npm run dev", url: "http://localhost:3000" },
${withSample ? '  webServer: { folder: "playbooks/_sample" },\n' : ""}  retries: process.env.CI ? 1 : 0,
  trace: "on-failure",
});
`;

const playbook = (schema: string): string => `# yaml-language-server: $schema=${schema}
name: Greets a visitor
steps:
  - navigate: /
  - fill: label "Your name"
    text: Ada
  - click: button "Say hello"
  - assert_text: status
    equals: Hello, Ada!
`;

const SAMPLE_PAGE = `<!doctype html>
<html lang="en">
  <title>Sample</title>
  <form>
    <label>Your name <input name="visitor" /></label>
    <button>Say hello</button>
  </form>
  <p role="status"></p>
  <script>
    document.querySelector("form").addEventListener("submit", (event) => {
      event.preventDefault();
      document.querySelector("p").textContent = "Hello, " + event.target.visitor.value + "!";
    });
  </script>
</html>
`;

const WORKFLOW = `name: Browser tests
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  snapref:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      # Chrome's sandbox needs user namespaces, which Ubuntu keeps from a downloaded browser.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npx --no snapref runtime install --if-missing --with-deps
      - run: npx --no snapref run --reporter html --reporter junit
      - uses: actions/upload-artifact@v6
        if: \${{ !cancelled() }}
        with:
          name: snapref-results
          path: snapref-results
`;

export interface InitResult {
  written: string[];
  kept: string[];
}

/** As the playbook names it: inside the project when the package is installed there, so that it holds for everyone. */
function schemaPath(folder: string): string {
  const installed = path.join("node_modules/snapref", SCHEMA);
  return existsSync(path.join(folder, installed))
    ? `../${installed.split(path.sep).join("/")}`
    : path.join(PACKAGE_ROOT, SCHEMA);
}

function ignoreOutput(folder: string): string[] {
  const file = path.join(folder, ".gitignore");
  const bytes = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
  const text = bytes.toString();
  if (/^\/?snapref-results\/?\s*$/m.test(text)) return [];
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const addition = `${text === "" || text.endsWith("\n") ? "" : newline}${OUTPUT_ENTRY}${newline}`;
  writeWhole(file, Buffer.concat([bytes, Buffer.from(addition)]));
  return [".gitignore"];
}

/** Writes what a project needs to start. Nothing is overwritten, and a project with tests gets no sample. */
export function initProject(folder: string): InitResult {
  const has = (name: string): boolean => existsSync(path.join(folder, name));
  const configName = CONFIG_NAMES.find(has);
  const isNew = !configName && (!has("playbooks") || readdirSync(path.join(folder, "playbooks")).length === 0);
  const files = Object.entries({
    [configName ?? "snapref.config.ts"]: config(isNew),
    ...(isNew && { "playbooks/first.yaml": playbook(schemaPath(folder)), "playbooks/_sample/index.html": SAMPLE_PAGE }),
    ".github/workflows/snapref.yml": WORKFLOW,
  });
  const kept = files.map(([name]) => name).filter(has);
  const missing = files.filter(([name]) => !kept.includes(name));
  for (const [name, content] of missing) writeWhole(path.join(folder, name), content);
  return { written: [...missing.map(([name]) => name), ...ignoreOutput(folder)], kept };
}
