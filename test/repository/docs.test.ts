// The examples and links of the README and the manual. The verb reference's examples are run by test/agent.
import fs from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import { parseArgsStringToArgv } from "string-argv";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "../../base/package.ts";
import { buildProgram } from "../../cli/program.ts";
import { readStep } from "../../dsl/step/read-step.ts";
import { createRegistry } from "../../project/verbs.ts";
import { parseExecWords } from "../../sessions/operations/exec-arguments.ts";
import { project, snapref, writeFiles } from "../support/cli.ts";

const read = (file: string) => fs.readFileSync(path.join(PACKAGE_ROOT, file), "utf8");
const pages = globSync(["*.md", "docs/**/*.md", "examples/*/README.md"], { cwd: PACKAGE_ROOT });
const blocks = pages.flatMap((page) =>
  [...read(page).matchAll(/^( *)```(\w+)\n([^]*?)^\1```/gm)].map(([, , language, text], index) => ({
    page,
    index,
    language,
    text: text!,
  })),
);

const LOGINS = ["admin", "customer", "editor", "manager"];
/** Files that examples name without showing them. */
const SUPPORTING = {
  "_flows/add-to-cart.yaml": "- reload",
  "_greet.yaml": "steps: [reload]",
  "snapref.config.ts": `export default { logins: ${JSON.stringify(Object.fromEntries(LOGINS.map((name) => [name, { playbook: "_greet.yaml" }])))} };`,
};

test("every playbook is valid", async () => {
  const folder = project(SUPPORTING);
  fs.cpSync(path.join(PACKAGE_ROOT, "playbooks"), folder, {
    recursive: true,
    filter: (file) => !/playbooks[/\\][^_]/.test(file),
  });
  const playbooks = blocks.flatMap(({ page, index, language, text }) => {
    const name = `${path.basename(page, ".md")}-${index}`;
    if (language === "python") return [[`${name}.star`, text]];
    if (language !== "yaml") return [];
    if (/^steps:/m.test(text)) return [[`${name}.yaml`, text]];
    // The steps of a CI workflow are no playbook.
    return /^(#.*\n)*- (?!uses:|run:|name:)/.test(text) ? [[`${name}.yaml`, `steps:\n${text}`]] : [];
  });
  expect(playbooks.length).toBeGreaterThan(70);
  const { code, text } = await snapref(["check", "."], { cwd: writeFiles(folder, Object.fromEntries(playbooks)) });
  expect(code, text).toBe(0);
});

const commandLines = blocks.flatMap(({ page, text }) =>
  [...text.replaceAll("\\\n", "").matchAll(/(?:^|npx (?:--no )?|\$ )snapref ([^\n#|>&]+)/gm)].map(([, line]) => ({
    page,
    line: line!.trim().replace(/["']$/, (quote) => (line!.split(quote).length % 2 ? quote : "")),
  })),
);

function disarm(command: Command, called: (command: Command) => void) {
  if (command.commands.length === 0) command.action(() => called(command));
  command.configureOutput({ writeOut() {}, outputError() {} });
  for (const child of command.commands) disarm(child, called);
}

test.for(commandLines)("$page: snapref $line", async ({ line }) => {
  const program = await buildProgram(() => true);
  let called: Command | undefined;
  disarm(program, (command) => (called = command));
  await program.parseAsync(parseArgsStringToArgv(line.replace(/\$\{\{.*?\}\}|\$\(\(.*?\)\)|\$\{?\w+\}?/g, "1")), {
    from: "user",
  });
  expect(called).toBeDefined();
  if (called!.name() !== "exec") return;
  const [, name, ...words] = called!.args;
  const verbs = createRegistry();
  expect(readStep(parseExecWords(verbs.get(name!)!, words).step, verbs).verb).toBe(name);
});

test("every npm script that a page names exists", () => {
  const named = pages.flatMap((page) =>
    [...read(page).matchAll(/npm run (?:-s )?([\w:-]+)/g)].map(([, script]) => script),
  );
  const own = [...Object.keys(JSON.parse(read("package.json")).scripts), "dev"];
  expect(named.filter((script) => !own.includes(script!))).toEqual([]);
});

test("every link leads to a file and a heading, and the index links every page", () => {
  const anchors = (file: string) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title!
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const links = pages.flatMap((page) =>
    [
      ...read(page)
        .replace(/```[^]*?```/g, "")
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g),
    ].map(([, file, anchor]) => ({
      page,
      file: file ? path.posix.join(path.posix.dirname(page), file) : page,
      anchor,
    })),
  );
  expect(
    links.filter(
      ({ file, anchor }) =>
        !fs.existsSync(path.join(PACKAGE_ROOT, file)) || (anchor && !anchors(file).includes(anchor)),
    ),
  ).toEqual([]);
  const listed = links.filter(({ page }) => page === "docs/README.md").map(({ file }) => file);
  listed.push("docs/README.md");
  expect(pages.filter((page) => page.startsWith("docs/") && !listed.includes(page))).toEqual([]);
});
