import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readMemory, writeMemory } from "../../../runner/repair/memory.ts";
import { project, snapref, startSnapref } from "../../support/cli.ts";
import { afterChange } from "./changing.ts";

const texts = {
  tag: "a",
  role: "link",
  kind: "control",
  name: "A",
  words: "A",
  page: "/",
  region: "",
  before: "",
  after: "",
};
const TARGETS = [
  { target: "a", seen: { ...texts, attributes: {}, path: [], around: [], peers: [], index: 0, twins: 0 } },
];
const stored = (fields) => JSON.stringify({ format: "snapref.targets", version: 1, targets: TARGETS, ...fields });

function memoryIn(files) {
  const stateFolder = path.join(project(files), ".snapref");
  return { stateFolder, file: path.join(stateFolder, "targets/a.json") };
}

test.each(["", "{", "null", stored({ targets: [{ target: "a", seen: { attributes: {} } }] })])(
  "a damaged memory is not used, and is replaced: %j",
  (text) => {
    const order = memoryIn({ ".snapref/targets/a.json": text });
    expect(readMemory(order)).toEqual([]);
    writeMemory(order, TARGETS);
    expect(readMemory(order)).toEqual(TARGETS);
    expect(fs.readFileSync(path.join(order.stateFolder, ".gitignore"), "utf8")).toBe("*\n");
  },
);

test("a memory opens with a BOM, CRLF or in UTF-16", () => {
  const text = `\ufeff${stored({})}\r\n`;
  for (const bytes of [text, Buffer.from(text, "utf16le")])
    expect(readMemory(memoryIn({ ".snapref/targets/a.json": bytes }))).toEqual(TARGETS);
});

test("a later version is neither used nor replaced", () => {
  const order = memoryIn({ ".snapref/targets/a.json": stored({ version: 2 }) });
  writeMemory(order, TARGETS);
  expect([readMemory(order), fs.readFileSync(order.file, "utf8")]).toEqual([[], stored({ version: 2 })]);
});

test("a folder that cannot be made is passed over", () => {
  const order = memoryIn({ ".snapref": "a file" });
  writeMemory(order, TARGETS);
  expect(readMemory(order)).toEqual([]);
});

test("with no run, fix says so and leaves nothing behind", async () => {
  const cwd = project();
  const { code, stderr } = await snapref(["fix"], { cwd });
  expect([code, fs.readdirSync(cwd)]).toEqual([2, []]);
  expect(stderr).toContain("there is no finished run in snapref-results");
});

test("a paused test says what is meant, and a negative check of the old target is pointed out", async () => {
  const page = (name) => `<button onclick="this.remove()">${name}</button>`;
  const { cwd, cli } = await afterChange(
    { "": [page("Save"), page("Update")] },
    { "playbooks/a.yaml": 'steps:\n  - navigate: /\n  - click: button "Save"\n  - assert_hidden: button "Save"\n' },
  );
  const run = startSnapref(["run", "--pause-on-failure"], { cwd, env: { STEP_TIME: "600ms" } });
  onTestFinished(() => void run.child.kill("SIGKILL"));
  await run.printed(/PAUSED[^]*probably +button "Update" is meant[^]*snapref close \S+\n/);
  await cli("close", /snapref close (\S+)/.exec(run.seen.text)[1]);
  await run.done;
  const elsewhere = await snapref(["fix", "--browser", "firefox"], {
    cwd,
    env: { SNAPREF_FIREFOX: path.join(cwd, "none") },
  });
  expect([elsewhere.code, elsewhere.text]).toEqual([3, expect.stringContaining("SNAPREF_FIREFOX")]);
  const { code, stdout } = await cli("fix", "--apply");
  expect(stdout).toContain('warning: playbooks/a.yaml:4 still has button "Save" in a negative check');
  expect(code).toBe(0);
});
