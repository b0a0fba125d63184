import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { buildReport } from "../../reporters/json.ts";
import { junitReporter } from "../../reporters/junit.ts";
import { OutputFolder } from "../../reporters/output-folder.ts";
import { project, snapref } from "../support/cli.ts";
import { seeded } from "../support/sample.ts";
import { scenarios } from "../support/scenarios.ts";
import { attempt, result, step } from "./results.ts";

const AWKWARD = ["<", ">", "&", '"', "'", "]]>", "<!--", "&#0;", "\0", "\x1b", "\r\n", "\ud800", "\udc00", "\uffff"];
const pieces = fc.oneof(fc.constantFrom(...AWKWARD, "🎉".repeat(250)), fc.string({ unit: "binary" }));
const texts = fc.sample(fc.array(pieces), seeded(100)).map((parts) => parts.join(""));

const output = OutputFolder.open(project());
const reporter = junitReporter(output);

async function junitOf(text: string) {
  const position = { file: text, line: 1, column: 1, source: text };
  const error = { class: "assertion", message: text, expected: text, actual: text, hint: text, position } as const;
  const failed = attempt([step({ title: text, error })], { warnings: [text] });
  const named = { name: text, file: text, rerun: text };
  const tests = [
    result([failed], named),
    result([failed, attempt([step()])], { ...named, status: "flaky" }),
    result([], { ...named, status: "skipped", skip: text }),
    result([], { ...named, status: "invalid", errors: [error] }),
  ];
  const run = { root: output.path, started_at: "2030-01-01T00:00:00Z", planned: 4, workers: 1 };
  await reporter.onRunEnd!(buildReport(run, { ok: false, interrupted: false, errors: [error], warnings: [] }, tests));
  return fs.readFileSync(path.join(output.path, "junit.xml"), "utf8");
}

const files: string[] = [];
for (const text of texts) files.push(await junitOf(text));

scenarios({
  "any text gives XML in which the browser's parser finds every case and no fault": {
    routes: { "/files": ({ json }) => json(files) },
    steps: `
      - eval: |
          fetch("/files").then((reply) => reply.json()).then((files) => [...new Set(files.map((file) => {
            const xml = new DOMParser().parseFromString(file, "text/xml");
            return xml.querySelector("parsererror")?.textContent ?? xml.querySelectorAll("testsuite > testcase").length;
          }))])
        timeout: 60s
        equals: [5]`,
  },
});

test("dotted classes split as Jenkins expects, in a run and in a merge", async () => {
  const playbook = '{"name": "Pay", "steps": [{"set": {"a": 1}}]}';
  const cwd = project({
    "snapref.config.mjs": 'export default { reporter: "junit", junit: { classname: "dotted" } };',
    "playbooks/v1.2/pay.json": playbook,
    "playbooks/v1.2/pay.yaml": playbook,
  });
  await snapref(["run", "--output", "run"], { cwd });
  await snapref(["merge", "run", "--output", "merged"], { cwd });
  for (const folder of ["run", "merged"]) {
    expect(fs.readFileSync(path.join(cwd, folder, "junit.xml"), "utf8").match(/classname=.*? file="[^"]+"/g)).toEqual([
      'classname="playbooks.v1_2.pay" name="Pay" file="playbooks/v1.2/pay.json"',
      'classname="playbooks.v1_2.pay" name="Pay (2)" file="playbooks/v1.2/pay.yaml"',
    ]);
  }
});

test.for([
  ["GitLab", (top: string) => ({ CI_PROJECT_DIR: top }), "web/snapref-results/"],
  ["Jenkins", (top: string) => ({ JENKINS_URL: "http://localhost/", WORKSPACE: top }), "web/snapref-results/"],
  ["no server", (top: string) => ({ WORKSPACE: top }), "snapref-results/"],
] as const)("under %s, a run in a subfolder names attachments that are found", async ([, envOf, start]) => {
  const top = project({ "web/playbooks/a.yaml": "steps:\n  - navigate: about:blank\n  - { eval: '1', equals: 2 }" });
  const env = { CI_PROJECT_DIR: undefined, JENKINS_URL: undefined, ...envOf(top) };
  await snapref(["run", "--reporter", "junit"], { cwd: path.join(top, "web"), env });
  const xml = fs.readFileSync(path.join(top, "web/snapref-results/junit.xml"), "utf8");
  expect(xml).toContain(`[[ATTACHMENT|${start}artifacts/`);
});
