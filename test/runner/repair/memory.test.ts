import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readMemory, recentMemory, writeMemory } from "../../../runner/repair/memory.ts";
import { project, readJson, snapref, startSnapref } from "../../support/cli.ts";
import { serve } from "../../support/site.ts";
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
  return { stateFolder, file: path.join(stateFolder, "targets/a.json"), planHash: "sha256:1" };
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

const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();

test.for([
  { is: "50 minutes old", isRecent: true },
  { is: "70 minutes old", source: { at: minutesAgo(70) } },
  { is: "from a clock that was ahead", source: { at: minutesAgo(-70) } },
  { is: "without a time", source: { at: undefined } },
  { is: "without its code", source: { code: 7 } },
  { is: "of the playbook before an edit", source: { plan_hash: "sha256:0" } },
  { is: "made without --fast", fields: { source: undefined } },
  { is: "damaged", fields: { targets: [{}] } },
  { is: "of a later version", fields: { version: 2 } },
])("whether a memory is recent that is $is", ({ source, fields, isRecent }) => {
  const text = stored({ source: { at: minutesAgo(50), plan_hash: "sha256:1", code: ["c"], ...source }, ...fields });
  expect(recentMemory(memoryIn({ ".snapref/targets/a.json": text }))).toEqual(
    isRecent && { targets: TARGETS, code: new Set(["c"]) },
  );
});

/** Two pages with a button each. Their heading is data, and the second has a script that `app` can change. */
async function twoPages() {
  const app = { heading: "", script: "", etag: "1", button: "<button>Save</button>" };
  const heading = `<h1></h1><script>fetch("/heading").then((r) => r.json()).then((h) => (document.querySelector("h1").textContent = h))</script>`;
  const site = await serve({
    "/": `${heading}<button>Open</button>`,
    "/edit": ({ html }) => html(`${heading}${app.button}<script src="/edit.js"></script>`),
    "/edit.js": ({ response }) => response.writeHead(200, { ETag: app.etag }).end(app.script),
    "/heading": ({ json }) => json(app.heading),
  });
  const cwd = project({
    "snapref.config.mjs": `export default { baseUrl: "${site.origin}", timeouts: { step: process.env.STEP_TIME } };`,
    "playbooks/a.yaml": 'steps:\n  - navigate: /\n  - click: button "Open"\n  - include: _save.yaml\n',
    "playbooks/_save.yaml": 'steps:\n  - navigate: /edit\n  - click: button "Save"\n',
  });
  const folder = path.join(cwd, ".snapref/targets");
  const file = () => path.join(folder, fs.readdirSync(folder)[0]);
  /** The headings that the buttons are remembered under, after a run in which both pages have this one. */
  const passUnder = async (shown, flag = "--fast") => {
    app.heading = shown;
    const { code, text } = await snapref(["run", flag], { cwd });
    expect(code, text).toBe(0);
    return readMemory({ file: file() }).map(({ seen }) => seen.region);
  };
  return { app, cwd, file, passUnder };
}

test("--fast keeps a recent memory, and renews it after an hour or an edit of the playbook", async () => {
  const { cwd, file, passUnder } = await twoPages();
  expect(await passUnder("A")).toEqual(["A", "A"]);
  expect(await passUnder("B")).toEqual(["A", "A"]);
  const memory = readJson(file());
  fs.writeFileSync(file(), JSON.stringify({ ...memory, source: { ...memory.source, at: minutesAgo(61) } }));
  expect(await passUnder("C")).toEqual(["C", "C"]);
  fs.appendFileSync(path.join(cwd, "playbooks/_save.yaml"), "  - assert_url: /edit\n");
  expect(await passUnder("D")).toEqual(["D", "D"]);
  expect(await passUnder("E", "--no-fast")).toEqual(["E", "E"]);
});

test.for([{ script: "// longer" }, { etag: "2" }, { button: "<button>Save</button><button>Save draft</button>" }])(
  "--fast renews what a test finds after code that has changed, and the rest in the next run: %j",
  async (change) => {
    const { app, passUnder } = await twoPages();
    await passUnder("A");
    Object.assign(app, change);
    expect(await passUnder("B")).toEqual(["A", "B"]);
    expect(await passUnder("C")).toEqual(["C", "C"]);
  },
);

test("a memory that --fast has kept gives a suggestion", async () => {
  const { app, cwd, passUnder } = await twoPages();
  await passUnder("A");
  await passUnder("A");
  app.button = "<button>Update</button>";
  const { text } = await snapref(["run", "--fast"], { cwd, env: { STEP_TIME: "600ms" } });
  expect(text).toMatch(/probably +button "Update" is meant/);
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
