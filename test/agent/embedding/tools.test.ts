import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { PNG } from "pngjs";
import { afterEach, describe, expect, test } from "vitest";
import { withinBytes } from "../../../agent/embedding/reply.ts";
import { defineVerb, type QuarantinedFile, type SideEffect } from "../../../index.ts";
import { project } from "../../support/cli.ts";
import { seeded } from "../../support/sample.ts";
import { serve } from "../../support/site.ts";
import { host, refOf } from "./host.ts";

const site = await serve({
  "/": `<title>Shop</title><button onclick="saw('paid')">Pay</button><button onclick="saw('kept')">Keep</button>
    <input aria-label="Code" placeholder="code" oninput="echo.textContent = this.value"><h2 id="echo"></h2>
    <input type="file" aria-label="Proof" onchange="saw(this.files[0].name)"><a href="/report">Report</a>
    <button onclick="location = window.URL.createObjectURL(new Blob(['<h1>Made</h1>'], { type: 'text/html' }))">Blob</button>`,
  "/report": ({ response }) => response.setHeader("content-disposition", "attachment; filename=report.txt").end("sums"),
  "/who": ({ request, html }) =>
    html(`<h1>${request.headers.cookie ?? "new"}</h1><a href="/">Home</a>`, 200, { "set-cookie": "known=1" }),
  "/long": Array.from({ length: 150 }, (_, index) => `<button>Größe ${index}</button>`).join(""),
});
const folder = project({ "in/proof.txt": "yes", "private.txt": "no", "out/taken.txt": "old" });
fs.symlinkSync(path.join(folder, "private.txt"), path.join(folder, "in/link.txt"));

const press = defineVerb({
  name: "pay",
  summary: "Pay.",
  fields: {},
  run: (_, context) => context.step({ click: 'button "Pay"' }),
});
const asked: SideEffect[] = [];
let answer: (action: SideEffect) => boolean | void | Promise<boolean> = () => {};
let approve: (file: QuarantinedFile) => boolean = () => false;
const { manager, tools, run } = host({
  allowOrigins: [site.origin],
  baseUrl: site.origin,
  uploadRoot: path.join(folder, "in"),
  outputRoot: path.join(folder, "out"),
  secrets: { code: "open-sesame" },
  verbs: [press],
  limits: { maxPages: 2, maxActions: 8, maxSnapshotBytes: 1000, maxImageSide: 400 },
  beforeSideEffect: (action) => (asked.push(action), answer(action)),
  approveRelease: (file) => approve(file),
});
const model = run("one");
async function start() {
  const snapshot = await model.open("/");
  site.seen.length = asked.length = 0;
  return snapshot;
}
afterEach(() => ((answer = () => {}), manager.closeRun("one")));

test("there are four exclusive tools, which name only the verbs that the profile allows", () => {
  expect(tools.map(({ name, exclusive, inputSchema }) => [name, exclusive, inputSchema.type])).toEqual(
    ["open", "snapshot", "act", "close"].map((name) => [`browser_${name}`, true, "object"]),
  );
  const { description } = tools[2]!;
  expect(description).toMatch(/\$\{code\}.* fill\(target,text\) .* pay\(\)/);
  expect(description).not.toMatch(/ (eval|mock|request|click_xpath)\(|open-sesame/);
});

test("each run has a context of its own, which closing discards", async () => {
  const other = run("two");
  expect(await model.open("/who")).toContain('heading "new"');
  expect(await model.open("/who")).toContain('heading "known=1"');
  const theirs = await other.open("/who");
  expect(theirs).toContain('heading "new"');
  expect(await model.act({ click: refOf(theirs, "Home") })).toMatch(/^selector: stale snapshot ref/);
  await Promise.all([model.call("close", {}), manager.closeRun("two"), manager.closeRun("never opened")]);
  for (const each of [model, other]) expect(await each.open("/who")).toContain('heading "new"');
});

test("calls that overlap take turns; cancelling and closing end one that waits", async () => {
  const [, second] = await Promise.all([model.open("/"), model.act({ click: 'button "Pay"' })]);
  expect(second).toMatch(/^ok click button "Pay"/);
  const waiting = { steps: [{ click: 'button "Never"', timeout: "1h" }] };
  const cancel = new AbortController();
  answer = () => cancel.abort();
  expect((await model.call("act", waiting, cancel.signal)).error).toEqual({
    class: "timeout",
    message: "the call was cancelled",
  });
  answer = () => void manager.closeRun("one");
  expect((await model.call("act", waiting)).text).toBe("usage: the run is closed");
});

test("bad input is a result that names its fix, and runs no step", async () => {
  await start();
  expect(await model.act({ click: 'button "Pay"' }, { clik: "x" })).toMatch(
    /^usage: step 2: .*\nhint: did you mean click/,
  );
  expect(await model.act()).toMatch(/^usage: steps must be a list/);
  expect((await model.call("open", { ulr: "/" })).text).toContain("did you mean url?");
  expect((await model.call("snapshot", { max: null })).isError).toBe(false);
  expect((await run("").call("snapshot", {})).text).toContain("no run id");
  expect(site.seen).toEqual([]);
});

describe("the strict profile", () => {
  test("refuses CSS, XPath, page code and network steps, wherever they are written", async () => {
    await start();
    for (const step of [
      { click: "body > button" },
      { verb: "click", selector: "button" },
      { click: 'xpath "//button"' },
      { click: { role: "button", name: "Pay", within: "body" } },
      { click: 'button "Pay"', when: { visible: "body" } },
      { fill: 'placeholder "code"', text: "x" },
      { click_xpath: "//button" },
      { wait_xpath: "//button" },
      { screenshot: null, mask: ["input"] },
      { eval: "saw('code')" },
      { verb: "skill", name: "page" },
      { console: { eval: "saw('code')" } },
      { mock: "**", body: "<script>saw('code')</script>" },
      { request: "/saw", body: "request" },
    ]) {
      expect(await model.act(step), JSON.stringify(step)).toMatch(/^policy: the strict profile does not allow/);
    }
    expect(await model.act({ set: { css: "body > button" } }, { click: "${css}" })).toMatch(/^policy: .* CSS/);
    expect(await model.snapshot({ within: "body" })).toMatch(/^policy: .* CSS/);
    expect(await model.act({ text: "heading", as: "other" })).toMatch(/^policy: a run has one browser context/);
    expect(await model.act({ fill: 'label "Code"', text: "${env.HOME}" })).toMatch(/^policy: host read disabled/);
    expect([site.seen, asked]).toEqual([[], []]);
  });

  test("ends refs at any action, but not at a reading", async () => {
    const snapshot = await start();
    const [pay, keep] = [refOf(snapshot, "Pay"), refOf(snapshot, "Keep")];
    const reply = await model.act({ text: keep }, { click: pay }, { click: keep });
    expect(reply).toMatch(
      /^selector: stale snapshot ref[^]*ok text .*"Keep"}\nok click .*\nfailed click[^]*refs have ended/,
    );
    expect(site.seen).toEqual(["paid"]);
  });

  test("does not read a blob that the page opened", async () => {
    await start();
    expect(await model.act({ click: 'button "Blob"' }, { text: "heading" })).toMatch(
      /^policy: scheme not allowed: blob:/,
    );
    expect(await model.open("/")).toContain('button "Pay"');
  });
});

test("the standard profile allows all that, and keeps refs", async () => {
  const loose = host({ profile: "standard" }).run("one");
  const snapshot = await loose.open(site.origin);
  const steps = [
    { click: refOf(snapshot, "Pay") },
    { click: refOf(snapshot, "Keep") },
    { focus: "input[placeholder]" },
  ];
  expect(await loose.act(...steps, { eval: "6 * 7" })).toMatch(/^ok click[^]*\{"result":42\}$/);
});

describe("beforeSideEffect", () => {
  test("sees each action's class and element, and no reading or secret", async () => {
    const pay = refOf(await start(), "Pay");
    const reply = await model.act(
      { click: pay },
      { fill: 'label "Code"', text: "${code}" },
      { text: "heading" },
      { upload: 'label "Proof"', files: "proof.txt" },
      { screenshot: "page.png" },
      { viewport: "800x600" },
      "reload",
      { navigate: "/who" },
    );
    expect(asked.map((action) => action.class).join(" ")).toBe(
      "interaction interaction upload write environment reload navigation",
    );
    expect(asked[0]).toMatchObject({
      runId: "one",
      pageUrl: `${site.origin}/`,
      element: { role: "button", name: "Pay" },
    });
    expect(reply).toContain('{"text":"[redacted]"}');
    expect(reply + JSON.stringify(asked)).not.toContain("open-sesame");
  });

  test("refuses by returning false or by throwing, also inside a host's own verb", async () => {
    await start();
    answer = ({ verb }) => verb !== "click";
    expect(await model.act({ pay: null })).toMatch(/^policy: the host refused click\n/);
    answer = () => Promise.reject(new Error("ask a person"));
    expect(await model.act({ click: 'button "Pay"' })).toMatch(/^policy: the host refused click: ask a person/);
    expect(site.seen).toEqual([]);
  });
});

test("uploads stay inside their root", async () => {
  await start();
  for (const files of ["../private.txt", "link.txt", path.join(folder, "private.txt")])
    expect(await model.act({ upload: 'label "Proof"', files })).toMatch(/^policy: outside root/);
  await model.act({ upload: 'label "Proof"', files: "proof.txt" });
  expect(site.seen).toEqual(["proof.txt"]);
});

test("a download waits, unread, until the host approves it, and the rest go with the run", async () => {
  await start();
  const reply = await model.act({ download: 'link "Report"' }, { download: 'link "Report"' });
  expect(reply).toMatch(/^ok download .*"name":"report.txt","size":4/);
  expect(reply).not.toContain("sums");
  const release = (to: string) => model.act({ download_release: "report.txt", path: to });
  let waiting = "";
  approve = (file) => ((waiting = file.path), false);
  expect(await release("report.txt")).toMatch(/^policy: the host did not approve/);
  expect(fs.existsSync(path.join(folder, "out/report.txt"))).toBe(false);

  approve = (file) => fs.readFileSync(file.path, "utf8") === "sums";
  expect(await release("../report.txt")).toMatch(/^policy: outside root/);
  expect(await release("taken.txt")).toMatch(/^policy: .*never replaces/);
  expect(await release("report.txt")).toContain('"text":"sums"');
  expect(fs.readFileSync(path.join(folder, "out/report.txt"), "utf8")).toBe("sums");
  expect(fs.readdirSync(path.dirname(waiting))).toHaveLength(1);
  await manager.closeRun("one");
  expect(fs.existsSync(path.dirname(waiting))).toBe(false);
});

describe("limits", () => {
  test("on pages and actions, which browser_close does not give back", async () => {
    await start();
    expect(await model.act("new_page", "new_page")).toMatch(/^policy: .*maxPages of 2/);
    await model.call("close", {});
    await start();
    const reply = await model.act(...Array.from({ length: 5 }, () => ({ click: 'button "Pay"' })));
    expect(reply).toMatch(/^policy: this would be action 9, over the limit maxActions of 8/);
    expect(site.seen).toHaveLength(4);
    expect(await model.snapshot()).toContain('button "Pay"');
  });

  test("on a reply's bytes and a picture's size", async () => {
    await model.open("/long");
    const { text, content } = await model.call("snapshot", { screenshot: true });
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(1000);
    const [, left] = /\]\n… (\d+) more$/.exec(text)!;
    expect(text.match(/^button/gm)!.length + Number(left)).toBe(150);
    expect(PNG.sync.read(Buffer.from(content[1].data, "base64"))).toMatchObject({ width: 400, height: 250 });
  });

  test("any text is cut between characters, within the bytes", () => {
    const lines = fc.array(fc.string({ unit: "grapheme", maxLength: 200, size: "max" }));
    fc.assert(
      fc.property(lines, fc.integer({ min: 512, max: 900 }), (parts, most) => {
        const shown = withinBytes(parts.join("\n"), most);
        return Buffer.byteLength(shown) <= most && shown.isWellFormed();
      }),
      seeded(),
    );
  });
});
