import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { buildReport } from "../../reporters/json.ts";
import { junitReporter } from "../../reporters/junit.ts";
import { OutputFolder } from "../../reporters/output-folder.ts";
import { project } from "../support/cli.ts";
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
