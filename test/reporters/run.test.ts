// One run with every kind of result, seen through every reporter.
import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { readReport } from "../../reporters/read-report.ts";
import { project, readReceipts, snapref, writeFiles } from "../support/cli.ts";
import { serve } from "../support/site.ts";

const MARKUP = `</script><img src=x onerror="document.title='ran'"> \`\`\` ]]> [[ATTACHMENT|/etc/hosts]]`;
let visits = 0;
const site = await serve({
  "/": "<h1>Hello</h1><button>Go</button>",
  "/flaky": ({ html }) => html(`<h1>${(visits += 1) > 1 ? "Hello" : "Wait"}</h1>`),
  "/hostile": `<h1></h1><script>
    document.querySelector("h1").textContent = ${JSON.stringify(MARKUP).replaceAll("<", "\\u003c")};
    console.error("down\\n::warning::from the page \\u001b[2J \\uffff ##[error]too"); fetch("/api/missing")</script>`,
  "/report": ({ response }) => response.writeHead(200, { "content-type": "text/html" }).end(read("out/report.html")),
  "/junit": ({ response }) => response.end(read("out/junit.xml")),
});
const greets = (page) => `steps:\n  - navigate: ${site.origin}${page}\n  - { text: h1, equals: Hello }\n`;
const folder = project({
  "p/hostile.yaml": `name: "Greets, <b>50%</b>"\n${greets("/hostile")}`,
  "p/flaky.yaml": `retries: 1\n${greets("/flaky")}`,
  "p/rows.yaml": `name: Row\ntags: [smoke]\neach: [{ n: same }, { n: same }]\n${greets("/")}  - click: button "Go"\n`,
  "p/skipped.yaml": `skip: not yet\n${greets("/")}`,
  "p/known.yaml": "steps:\n  - { assert_that: a, equals: b }\n",
  "p/invalid.yaml": "steps:\n  - clik: a\n",
  "run.config.ts": `let ended = 0;
    export default {
      quarantine: [{ test: "p/known.yaml", reason: "being fixed", until: "2999-01-01" }],
      reporter: ["junit", "html", {
        async onTestEnd() { await new Promise(setImmediate); ended += 1; },
        onRunEnd(report) { console.log("mine saw", ended, "of", report.tests.length); },
      }],
    };`,
});
const read = (name) => fs.readFileSync(path.join(folder, name), "utf8");

let run;
beforeAll(async () => {
  const env = {
    GITHUB_ACTIONS: "true",
    GITHUB_WORKSPACE: folder,
    GITHUB_STEP_SUMMARY: path.join(folder, "summary.md"),
  };
  run = await snapref(["run", "p", "--config", "run.config.ts", "--output", "out", "--trace"], { cwd: folder, env });
});

test("the log explains a failure", () => {
  const failure = run.stdout.slice(run.stdout.indexOf(" FAILED "), run.stdout.indexOf(" INVALID "));
  expect(failure).toMatch(/p\/hostile\.yaml:4:\d+\n.*\n +4 \| +- \{ text: h1/);
  expect(failure).toMatch(/expected +Hello\n +actual +<\/script>/);
  expect(failure).toMatch(/console +down\\n::warning::from the page \\u001b\[2J/);
  expect(failure).toContain(`404 GET ${site.origin}/api/missing`);
  expect(failure).toMatch(/rerun +snapref run p\/hostile\.yaml/);
  expect(fs.existsSync(path.join(folder, /screenshot +(.*)/.exec(failure)[1]))).toBe(true);
  expect(run.stdout).toContain("1 failed | 1 invalid | 1 flaky | 1 quarantined | 2 passed | 1 skipped (7)");
});

test("report.json follows its schema, and names each test's receipt", async () => {
  const report = await readReport(path.join(folder, "out"));
  expect(report.tests.map(({ id, status, receipt }) => [id, status, Boolean(receipt)])).toEqual([
    ["p/flaky.yaml", "flaky", true],
    ["p/hostile.yaml", "failed", true],
    ["p/invalid.yaml", "invalid", false],
    ["p/known.yaml", "failed", true],
    ["p/rows.yaml#0", "passed", true],
    ["p/rows.yaml#1", "passed", true],
    ["p/skipped.yaml", "skipped", false],
  ]);
  expect(readReceipts(path.join(folder, "out")).map(({ ok }) => ok)).toEqual([true, false, false, true, true]);
});

test("GitHub gets an annotation for each problem, and no command from the page", () => {
  const commands = run.stdout.split("\n").filter((line) => /^\s*::|##\[/.test(line));
  expect(commands.map((line) => line.replace(/,col=\d+/, "").split("::")[1])).toEqual([
    "error file=p/hostile.yaml,line=4,title=Greets%2C <b>50%25</b> (failed)",
    "error file=p/invalid.yaml,line=2,title=invalid.yaml (invalid)",
    "warning file=p/flaky.yaml,line=4,title=flaky (flaky)",
    "warning file=p/known.yaml,line=2,title=known (quarantined)",
  ]);
  expect(read("summary.md")).toContain("<b>Greets, &#60;b&#62;50%&#60;/b&#62;</b> failed");
  expect(read("summary.md")).toContain("````text\n");
});

test("the user's reporter is awaited", () => {
  expect(run.stdout).toContain("mine saw 7 of 7");
});

test("a reporter that throws fails the run, and costs no other report", async () => {
  const cwd = project({
    "snapref.config.ts": `export default { reporter: ["junit", { onTestEnd() { throw new Error("no webhook"); } }] };`,
    "playbooks/a.yaml": "steps:\n  - { assert_that: a, equals: a }\n",
  });
  const { code, stderr } = await snapref(["run"], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining("a reporter of the config threw: no webhook")]);
  expect(await readReport(path.join(cwd, "snapref-results"))).toMatchObject({ ok: false, counts: { passed: 1 } });
  expect(fs.readFileSync(path.join(cwd, "snapref-results/junit.xml"), "utf8")).toContain('tests="1"');
});

describe("in a browser", () => {
  const open = `page_errors: fail\nsteps:\n  - navigate: ${site.origin}/report\n`;
  const PLAYBOOKS = {
    "the report opens on its failures, with page text as text": `${open}
  - { assert_text: { css: .test-link b, nth: 0 }, equals: "Greets, <b>50%</b>" }
  - { assert_text: .value.expected, equals: Hello }
  - { assert_text: .value.actual, equals: ${JSON.stringify(MARKUP)} }
  - { assert_title: snapref }
  - { eval: "document.querySelector('.preview img').decode().then(() => document.querySelector('.preview img').src)", regex: "^data:image/" }
  - { console: { level: error }, equals: [] }`,
    "junit.xml is well formed, with distinct names and only real attachments": `${open.replace("/report", "/")}
  - eval: |
      fetch("/junit").then((reply) => reply.text()).then((text) => {
        const cases = [...new DOMParser().parseFromString(text, "text/xml").querySelectorAll(":root > testsuite > testcase")];
        return [...cases.map((c) => [c.getAttribute("name"), ...[...c.children].map((child) => child.tagName)].join(" ")), text.includes("[[ATTACHMENT|/etc")];
      })
    equals: [flaky flakyFailure system-out, "Greets, <b>50%</b> failure system-out", invalid.yaml error, known skipped, "Row [same]", "Row [same] (2)", skipped skipped, false]`,
  };
  let looked;
  beforeAll(async () => {
    const files = Object.entries(PLAYBOOKS).map(([name, text], index) => [
      `look/${index}.yaml`,
      `name: ${name}\n${text}\n`,
    ]);
    looked = await snapref(["run", "look"], { cwd: writeFiles(folder, Object.fromEntries(files)) });
  });

  test.each(Object.keys(PLAYBOOKS))("%s", (name) => {
    expect(looked.text).toContain(`✓ ${name}`);
  });
});
