import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { beforeEach, expect, test } from "vitest";
import { parse } from "yaml";
import { DEFAULT_LIMITS } from "../../base/limits.ts";
import { Redactor } from "../../base/secrets/redactor.ts";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import { loadPlaybookFile } from "../../dsl/playbook/load.ts";
import { ALLOW_ALL } from "../../dsl/policy/policy.ts";
import { Variables } from "../../dsl/variables/variables.ts";
import { createRegistry } from "../../project/verbs.ts";
import { playbookText } from "../../sessions/export/playbook-text.ts";
import { SecretVariables } from "../../sessions/export/secrets.ts";
import { project, snapref, writeFiles } from "../support/cli.ts";
import { connectMcp, refsOf } from "../support/mcp.ts";
import { seeded } from "../support/sample.ts";
import { serve } from "../support/site.ts";

const button = (name: string, says: string) => `<button onclick="saw('${says}')">${name}</button>`;
const table = (...numbers: number[]) =>
  `<table>${numbers.map((n, at) => `<tr><td>${at + 1}<td>Invoice ${n}<td>${button("Pay", `invoice ${n}`)}`).join("")}</table>`;
const site = await serve({
  "/twins": `${table(1, 10, 2)}
    <div class=card><h3>Green tea</h3>${button("Add", "green")}</div><div class=card><h3>Black tea</h3>${button("Add", "black")}</div>
    <form aria-label=Billing onsubmit="return false">${button("Save", "billing")}</form>${button("Save", "page")}
    <iframe title=Help src="$OTHER/frame"></iframe>
    <p><button data-testid=gear onclick="saw('gear')">&nbsp;</button>${button("Same", "first")}${button("Same", "second")}
    <div onclick="saw('plain')">Plain</div>${button("/a/ #1: ${x}", "odd")}`,
  "/frame": button("Save", "frame"),
  "/form": `<label>Note <input id=n></label><label>Passcode <input id=p type=password></label>
    <label>PIN <input id=q type=password></label><h1>Order 7</h1>
    <button onclick="saw([n.value, p.value, q.value].join('|'))">Send</button>`,
  "/upload": `<h1>Files</h1>${button("Astray", "astray")}<input aria-label=File type=file onchange="saw(files[0].name)">`,
  "/rows": table(1, 2),
});
const [cwd, env] = [project(), { SNAPREF_HOME: project(), SNAPREF_CHROME: (await resolveRuntime()).path }];
const { call, use } = await connectMcp(["--allow-drive", "--allow-host-read", "--base-url", site.origin], { cwd, env });
beforeEach(async () => {
  await use("close");
  site.seen.length = 0;
});

test("each ref becomes the target that a person would choose, and replays on the same element", async () => {
  await use("navigate", { url: "/twins" });
  const snapshot = await use("snapshot");
  const clicks = { 'button "Pay"': [0, 2], 'button "Add"': [1], 'button "Save"': [0, 2], 'button ""': [0] };
  for (const [start, places] of Object.entries({ ...clicks, 'button "Same"': [1], generic: [0], 'button "/a': [0] }))
    for (const place of places) await use("click", { ref: refsOf(snapshot, start)[place] });
  const clicked = site.seen.splice(0);
  const yaml = await use("export", { verify: true });
  expect(yaml).toMatchInlineSnapshot(`
    "name: Exported session
    steps:
      - navigate: /twins
      - click: { role: button, name: Pay, within: { role: row, has_text: /Invoice 1\\b/ } }
      - click: { role: button, name: Pay, within: { role: row, has_text: /Invoice 2\\b/ } }
      - click: { role: button, name: Add, within: { css: div.card, has_text: Black tea } }
      - click: { role: button, name: Save, within: form "Billing" }
      - click: { role: button, name: Save, within: 'iframe[title="Help"]' }
      - click: testid "gear"
      # Found by position: only that tells it from its twins. Give it a name or a test id.
      - click: body > p > button:nth-of-type(3)
      - click: text "Plain"
      - click: 'button "/a/ #1: $\${x}"'

    # This test has no assertion: it passes whenever its steps can run. Add an assert_ step.
    # Verified: 10 steps passed in a fresh session.
    "
  `);
  expect(site.seen).toEqual(clicked);
});

test("secrets become variables; failures and readings are left out; the runner replays it", async () => {
  await use("navigate", { url: "/form?token=abcdef12&page=2" });
  await use("type", { selector: "#n", text: "costs ${price} # each" });
  await use("type", { target: 'label "Passcode"', text: "p@ss ${word}" });
  await use("type", { target: 'label "PIN"', text: "0042" });
  await use("text", { target: "h1" });
  await use("screenshot");
  await call("act", { steps: [{ click: "#missing", timeout: "1ms" }] });
  const steps = [
    { find: 'button "Send"', capture: "send" },
    { text: "h1", capture: "order" },
    { set: { word: "Order" } },
    { click: "${send}" },
    { assert_text: "h1", equals: "${order}", contains: "${word}" },
  ];
  await use("act", { steps });
  const sent = site.seen.splice(0);
  const yaml = await use("export");
  expect(yaml).toMatchInlineSnapshot(`
    "# Before running this, set these in the environment: TEST_TOKEN, TEST_PASSCODE, TEST_PIN

    name: Exported session
    secrets: [ token, passcode, pin ]
    vars:
      token: \${env.TEST_TOKEN}
      passcode: \${env.TEST_PASSCODE}
      pin: \${env.TEST_PIN}
    steps:
      - navigate: /form?token=\${token}&page=2
      - type: '#n'
        text: 'costs $\${price} # each'
      - type: label "Passcode"
        text: \${passcode}
      - type: label "PIN"
        text: \${pin}
      - text: h1
        capture: order
      - click: button "Send"
      - assert_text: h1
        equals: \${order}
        contains: Order
    "
  `);
  writeFiles(cwd, { "flow.yaml": yaml });
  const secrets = { TEST_TOKEN: "abcdef12", TEST_PASSCODE: "p@ss ${word}", TEST_PIN: "0042" };
  const run = await snapref(["run", "flow.yaml", "--base-url", site.origin], { cwd, env: secrets });
  expect([run.code, site.seen]).toEqual([0, sent]);
});

test("a named session is exported by the command, and a replay that fails says where", async () => {
  const cli = (...args: string[]) => snapref(args, { cwd, env });
  await use("open", { session: "rows" });
  expect((await cli("export", "rows")).stderr).toContain("nothing to export");
  await use("act", {
    session: "rows",
    steps: [{ navigate: "/rows" }, { click: "tr:nth-child(2) button" }],
  });
  site.routes["/rows"] = table(2, 1);
  expect((await cli("export", "rows", "--verify")).code).toBe(0);
  expect(site.seen).toEqual(["invoice 2", "invoice 2"]);
  site.routes["/rows"] = table(1);
  const { code, stdout, stderr } = await cli("export", "rows", "--verify");
  expect([code, parse(stdout).steps.length]).toEqual([1, 2]);
  expect(stderr).toMatch(/^snapref: selector: the replay failed on line 4 \(click/);
});

test("an export is named, trimmed by its numbers, replayed as trimmed, and saved with relative inputs", async () => {
  writeFiles(cwd, { "data/a.txt": "a" });
  const cli = (...args: string[]) => snapref(["export", "trim", ...args], { cwd, env });
  await snapref(["open", "trim", "--base-url", site.origin], { cwd, env });
  const steps = [
    { navigate: "/form" },
    { type: 'label "PIN"', text: "0042" },
    { navigate: "/upload" },
    { text: "h1", capture: "heading" },
    { click: 'button "Astray"' },
    { upload: 'label "File"', files: "data/a.txt" },
    { assert_text: "h1", equals: "${heading}" },
    { eval: "saw('late');\nsaw('later')" },
  ];
  await use("act", { session: "trim", steps });
  const [numbered, lost, beyond] = await Promise.all([cli("--numbered"), cli("--leave-out", "2,4"), cli("--to", "9")]);
  expect(numbered.stdout.match(/# step \d/g)?.join("")).toBe(steps.map((_, at) => `# step ${at + 1}`).join(""));
  expect(parse(numbered.stdout).steps.at(-1)).toEqual(steps.at(-1));
  expect(lost.stderr).toContain("step 7 uses ${heading}, which step 4 captures");
  expect(beyond.stderr).toContain("there is no step 9: the export has 8 steps");

  site.seen.length = 0;
  const trim = ["--from", "3", "--to", "7", "--leave-out", "5", "--name", "Sends: a file", "--tag", "smoke"];
  const saved = JSON.parse((await cli(...trim, "--output", "tests/send.yaml", "--verify", "--json")).stdout);
  expect([saved, site.seen]).toMatchObject([{ steps: 4, env: [], has_assertion: true, verified: true }, ["a.txt"]]);
  expect(fs.readFileSync(path.join(cwd, "tests/send.yaml"), "utf8")).toMatchInlineSnapshot(`
    "name: "Sends: a file"
    tags: [ smoke ]
    steps:
      - navigate: /upload
      - text: h1
        capture: heading
      - upload: label "File"
        files: [ ../data/a.txt ]
      - assert_text: h1
        equals: \${heading}
    "
  `);
  const [again, unchecked] = await Promise.all([cli("--output", "tests/send.yaml"), cli("--to", "6")]);
  expect([again.code, again.stderr]).toEqual([2, expect.stringContaining("exists already")]);
  expect(unchecked.stderr).toContain("no assertion");
  await use("close", { session: "trim" });
});

test("any typed text, with or without a secret in it, is read back as it was", async () => {
  const secret = "s3${cr&t'#";
  const pieces = fc.oneof(fc.constantFrom(secret, "$", "${a}", " #", ": ", "\n", "'", '"', "007", "null"), fc.string());
  const texts = fc.sample(fc.array(pieces, { maxLength: 4 }), seeded(300)).map((parts) => parts.join(""));
  const redactor = new Redactor();
  redactor.add(secret);
  const secrets = new SecretVariables(redactor, []);
  const steps = texts.flatMap((text) => {
    const written = secrets.write(text, "note");
    return [
      { verb: "fill", short: "target", targets: ["target"], keys: { target: { css: "#n" }, text: written } },
      { verb: "eval", short: "js", targets: [], keys: { js: "args", args: { texts: [written] } } },
    ];
  });
  const yaml = playbookText({ name: "any" }, { steps, secrets: secrets.all() });
  expect(redactor.reveals(yaml)).toBe(false);
  const file = path.join(writeFiles(cwd, { "any.yaml": yaml }), "any.yaml");
  const { playbooks, errors } = await loadPlaybookFile(file, { verbs: createRegistry(), limits: DEFAULT_LIMITS });
  expect(errors).toEqual([]);
  const variables = Variables.create(new Redactor());
  variables.define(Object.fromEntries(secrets.all().map(({ name, value }) => [name, value])));
  const read = playbooks[0]!.steps.map(({ fields }) =>
    variables.substitution(ALLOW_ALL).value(fields.text ?? fields.args),
  );
  expect(read).toEqual(texts.flatMap((text) => [text, { texts: [text] }]));
});

test("a request's credentials become variables by their names", () => {
  const written = new SecretVariables(new Redactor(), []).write({ Authorization: "Bearer a", pwd: 12, page: 2 }, "x");
  expect(written).toEqual({ Authorization: "${authorization}", pwd: "${pwd}", page: 2 });
});
