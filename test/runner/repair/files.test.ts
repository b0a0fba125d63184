import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { writeFiles } from "../../support/cli.ts";
import { afterChange } from "./changing.ts";

const page = (label, save, result = "Saved") =>
  `<form onsubmit="h.textContent='${result}';return false"><h1 id=h>Edit</h1><label>${label} <input name=t oninput="b.append(value)"></label>` +
  `<button>${save}</button></form><table><tr><td id=b><td><a href=#/x>${save === "Save" ? "Edit" : "Change"}</a></table><button id=x>${save} Ada</button>`;
const RENAMED = [page("Title", "Save"), page("Bob's: title", "Update")];
const PAGES = { form: RENAMED, same: [RENAMED[0]], broken: [RENAMED[0], page("Title", "Update", "Failed")] };
const yaml = (...steps) =>
  `# A note on "Save".\nsteps:\n  - navigate: /form\n${steps.map((step) => `  - ${step}\n`).join("")}`;
const utf16 = (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");

/** Each file, as a function of `pick(before, after)`. */
const REPAIRED = {
  "two.yaml": (pick) =>
    yaml(
      `{fill: ${pick('label "Title"', `'label "Bob''s: title"'`)}, text: hunter-two}   # stays`,
      `click: 'button "${pick("Save", "Update")}"'`,
      "{ assert_text: h1, equals: Saved }",
    ).replace("steps", "vars: { password: hunter-two }\nsteps"),
  "block.yaml": (pick) =>
    yaml(`verb: click\n    target:\n      role: button # why\n      name: "${pick("Save", "Update")}"`),
  "selector.yaml": (pick) => yaml(`{ verb: click, selector: button "${pick("Save", "Update")}" }`),
  "variable.yaml": (pick) =>
    `each: [{ who: Ada }, { who: Ada }]\n${yaml(`click: button "${pick("Save", "Update")} \${who}"`)}`,
  "entries.yaml": (pick) =>
    `${yaml()}tests:\n  - name: a\n    steps: [{ click: button "${pick("Save", "Update")}" }]\n  - name: b\n    steps: [reload]\n`,
  "wide.yaml": (pick) => utf16(yaml("set: { tea: é😀 }", `click: button "${pick("Save", "Update")}"`)),
  "legacy.yaml": (pick) =>
    Buffer.from(yaml("set: { tea: café }", `click: button "${pick("Save", "Update")}"`), "latin1"),
  "data.json": (pick) =>
    `\ufeff{"steps": [{"navigate": "/form"}, // "Save"\r\n {"verb": "click", "target": "button \\"${pick("Save", "Update")}\\""}]}`,
  "script.star": (pick) =>
    `navigate("/form")\nfill("input", unique)\nfor _ in range(2):\n    click({"role": "link", "name": "${pick("Edit", "Change")}", "within": {"role": "row", "has_text": unique}})\nclick(target = 'button "${pick("Save", "Update")}"')  # stays\n`,
  "_shared.yaml": (pick) => `- click: button "${pick("Save", "Update")}"\n`,
  "_login.yaml": (pick) => yaml(`click: button "${pick("Save", "Update")}"`),
};
const UNTOUCHED = {
  "first.yaml": yaml("include: _shared.yaml"),
  "second.yaml": yaml("include: _shared.yaml"),
  "named.yaml": yaml("click: ${targets.save}"),
  "signed-in.yaml": `login: ada\n${yaml()}`,
  "broken.yaml": yaml('click: button "Save"', "{ assert_text: h1, equals: Saved }").replace("/form", "/broken"),
  "computed.star": `navigate("/form")\nclick('button "%s"' % "Save")\n`,
  "from-data.yaml": `vars: { name: Save }\n${yaml('click: button "${name}"')}`,
  "_split.yaml": '- click: button "Save"\n',
  "split-changed.yaml": yaml("include: _split.yaml"),
  "split-same.yaml": yaml("include: _split.yaml").replace("/form", "/same"),
};
const before = (old) => old;
const after = (_, repaired) => repaired;
const CONFIG = `targets: { save: { role: "button", name: 'Save' } }, logins: { ada: { playbook: "playbooks/_login.yaml" } }`;

let changed, preview, untouchedByPreview, fix;
beforeAll(async () => {
  const files = {
    ...UNTOUCHED,
    ...Object.fromEntries(Object.entries(REPAIRED).map(([name, text]) => [name, text(before)])),
  };
  changed = await afterChange(
    PAGES,
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`playbooks/${name}`, text])),
    CONFIG,
  );
  preview = await changed.cli("fix", "playbooks/two.yaml");
  untouchedByPreview = changed.read("playbooks/two.yaml").toString() === files["two.yaml"];
  // An edit since the failure moves every line.
  writeFiles(changed.cwd, { "playbooks/block.yaml": `\n\n${files["block.yaml"]}` });
  fs.chmodSync(path.join(changed.cwd, "playbooks/block.yaml"), 0o600);
  const { stdout, code } = await changed.cli("fix", "--apply", "--json");
  fix = { ...JSON.parse(stdout), code, stdout };
}, 180_000);

test.each(Object.entries(REPAIRED))("only the target's own text changes in %s", (name, text) => {
  const wanted = name === "block.yaml" ? `\n\n${String(text(after))}` : text(after);
  expect(changed.read(`playbooks/${name}`).toString("latin1")).toBe(Buffer.from(wanted).toString("latin1"));
});

test("without --apply it prints a diff, with secrets masked, and the failure remains", () => {
  expect(preview.stdout).toContain(
    `--- a/playbooks/two.yaml\n+++ b/playbooks/two.yaml\n@@ -5,2 +5,2 @@\n-  - {fill: label "Title", text: [redacted]}`,
  );
  expect(preview.stderr).toContain("replaying playbooks/two.yaml, which repeats its effects");
  expect([preview.code, untouchedByPreview]).toEqual([1, true]);
  const folder = path.join(changed.cwd, ".snapref/targets");
  const remembered = fs.readdirSync(folder).map((name) => fs.readFileSync(path.join(folder, name), "utf8"));
  expect([preview.text, fix.stdout, ...remembered].join()).not.toContain("hunter-two");
});

test("a named target is repaired in the config, and a shared line once", () => {
  expect(changed.read("snapref.config.mjs").toString()).toContain(CONFIG.replace("Save", "Update"));
  expect(fix.repairs.filter(({ file }) => file.endsWith("_shared.yaml"))).toMatchObject([
    { line: 1, from: 'button "Save"', to: 'button "Update"', tests: ["playbooks/first.yaml", "playbooks/second.yaml"] },
  ]);
});

test("what cannot be repaired safely is left as it is, with the reason and the suggestion", () => {
  for (const [name, text] of Object.entries(UNTOUCHED)) expect(changed.read(`playbooks/${name}`).toString()).toBe(text);
  const to = 'button "Update"';
  expect(fix.remaining).toMatchObject([
    { test: "playbooks/broken.yaml", why: "it still fails with 1 repair, so none counts", error: { actual: "Failed" } },
    { test: "playbooks/computed.star", tried: [{ to, obstacle: expect.stringContaining("computed") }] },
    { test: "playbooks/from-data.yaml", error: { meant: { target: to, doubt: expect.stringContaining("variable") } } },
    {
      test: "playbooks/split-changed.yaml",
      tried: [{ to, obstacle: expect.stringContaining("split-same.yaml uses") }],
    },
  ]);
  expect(fix.code).toBe(1);
});

test.skipIf(process.platform === "win32")("a repaired file keeps its mode", () => {
  expect(fs.statSync(path.join(changed.cwd, "playbooks/block.yaml")).mode & 0o777).toBe(0o600);
});
