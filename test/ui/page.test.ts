// The page of `snapref ui`, driven by snapref, and judged by the project's files and by what the test site saw.
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { type BrowserSession, openSession } from "../../index.ts";
import { project, writeFiles } from "../support/cli.ts";
import { serve } from "../support/site.ts";
import { givePatience, startUi } from "./socket.ts";

const LIVE = 'application "Live page"';
const EDITOR = "textbox /^Source of/";
const MARKUP = "<img src=x onerror=alert(1)>";

/** Each control fills a band of 100 pixels far from the corner, so that a point which is scaled wrongly misses it. */
const bands = (...controls: string[]) =>
  `<style>body > * { position: absolute; left: 900px; width: 300px; height: 80px; margin: 0; box-sizing: border-box }</style>
  <body>${controls.map((control, at) => control.replace(/^<\w+/, `$& style="top:${at * 100}px"`)).join("")}`;
const band = (at: number) => ({ x: 1050, y: at * 100 + 40 });

let label = "Send";
const site = await serve({
  "/shop": bands(
    `<button onclick="saw('cancelled')">Cancel</button>`,
    `<button onclick="saw('ordered'); document.title = 'Ordered'">Order now</button>`,
    `<p>${MARKUP.replace("<", "&lt;")}</p>`,
  ),
  "/renamed": ({ html }) => html(`<form><button type=button id=send onclick="saw('sent')">${label}</button></form>`),
  "/controls": bands(
    `<input aria-label=Name onchange="saw(value)">`,
    `<select aria-label=Size onchange="saw(value)"><option>Small<option disabled>Medium<option>Large</select>`,
    `<button onclick="saw(prompt('${MARKUP}', 'Ada'))">Ask</button>`,
    `<input type=file aria-label=Papers onchange="files[0].text().then(saw)">`,
    `<p ondblclick="saw('twice')" oncontextmenu="saw('menu')">Pad</p>`,
    `<p onpointerdown="setPointerCapture(event.pointerId)" onpointerup="saw(event.x < 0 ? 'dragged out' : 'dropped')">Handle</p>`,
    `<a href=/shop target=_blank>Shop</a><script>addEventListener("wheel", () => saw("wheel"))</script>`,
  ),
  "/form": bands(
    `<input aria-label=Name>`,
    `<button onclick="const { value } = document.querySelector('input'); saw('hello ' + value); document.querySelector('h1').textContent = 'Hello ' + value">Greet</button>`,
    `<h1>Nobody</h1>`,
  ),
});

const LOST = '  - click: button "Buy" # kept\n    timeout: 1ms\n  - assert_title: Ordered\n';
const FILES = {
  "snapref.config.ts": `export default { baseUrl: "${site.origin}" };`,
  "playbooks/mend/pick.yaml": `name: Picked\nsteps:\n  - navigate: /shop\n${LOST}`,
  "playbooks/mend/keys.yaml": `name: By keyboard\nsteps:\n  - navigate: /shop\n${LOST}`,
  "playbooks/mend/edit.yaml": "name: Edited\nsteps:\n  - navigate: /shop\n  - include: ../_check.yaml\n",
  "playbooks/_check.yaml": "steps:\n  - { assert_text: p, equals: Nothing, timeout: 1ms }\n",
  "playbooks/mend/repair.yaml":
    'name: Repaired\nsteps:\n  - navigate: /renamed\n  - { click: button "Send", timeout: 60s }\n',
  "playbooks/mend/baseline.yaml":
    "name: Outlined\nsteps:\n  - navigate: /shop\n  - { assert_snapshot: shop, timeout: 1ms }\n",
  "playbooks/mend/_baselines/baseline/shop.txt": '# snapref outline 1\n- button "Old"\n',
  "playbooks/controls.yaml": "name: Controls\nsteps:\n  - navigate: /controls\n  - { assert_that: a, equals: b }\n",
  "playbooks/sums/rows.yaml":
    'name: Sum\ntags: [sums]\neach: [{ n: one }, { n: two }]\nsteps:\n  - navigate: /shop\n  - { assert_that: "${n}", equals: one }\n',
  "playbooks/pageless.yaml": "steps:\n  - { assert_that: a, equals: b }\n",
  "playbooks/draft.yaml": "name: Draft\nsteps:\n  - navigate: /shop\n",
  "playbooks/invalid.yaml": "name: Typo\nsteps:\n  - navigate: /shop\n",
  "playbooks/watched.yaml": "name: Watched\nsteps:\n  - navigate: /shop\n",
  "notes.txt": "from the file",
};
const folder = project(FILES);
const read = (file: string) => fs.readFileSync(path.join(folder, file), "utf8");

let ui: Awaited<ReturnType<typeof startUi>>;
let page: BrowserSession;
beforeAll(async () => {
  [ui, page] = await Promise.all([
    startUi([], { cwd: folder }),
    openSession({ output: project(), timeouts: { step: "60s" } }),
  ]);
});
afterAll(() => Promise.all([page.close(), ui.stop()]));
beforeEach(async () => {
  site.seen.length = 0;
  await page.navigate("about:blank");
});
afterEach(async () => {
  const logged = (await page.console({})) as { kind: string; text: string }[];
  expect(logged.filter(({ kind, text }) => kind === "exception" || /Content Security|Trusted/.test(text))).toEqual([]);
});

const open = (file: string) => page.navigate(`${ui.url}#test=playbooks/${file}`);
const standsAs = (status: string) => page.assert_visible({ role: "img", name: status, within: 'region "Test"' });

async function runToPause(file: string) {
  await open(file);
  await page.click('button "Run"');
  await page.assert_visible('region "Failure"');
}

/** A point of the live page, as a position on its scaled picture. */
async function onPicture({ x, y }: { x: number; y: number }) {
  const scale = Number(await page.eval((tab) => tab.getBoundingClientRect().width / tab.offsetWidth, { target: LIVE }));
  expect(scale).toBeLessThan(0.7);
  return { position: { x: x * scale, y: y * scale } };
}
const clickBand = async (at: number, more = {}) => page.click(LIVE, { ...(await onPicture(band(at))), ...more });

async function waitLonger(file: string) {
  givePatience(folder, `playbooks/${file}`);
  await page.assert_text(EDITOR, { contains: "timeout: 60s" });
}

async function append(text: string) {
  await page.press("Mod+End", { target: EDITOR });
  await page.paste({ text });
}

describe("mending", () => {
  test("a failed test waits, an element is picked, and the test goes on with its target", async () => {
    await page.navigate(ui.url);
    await page.click("treeitem /Picked/");
    await page.click('button "Run"');
    await page.assert_text('region "Failure"', { contains: 'nothing matches button "Buy"' });
    await page.assert_text(".cm-line.failed", { contains: 'click: button "Buy"' });
    await page.assert_visible('text "0 matches"');

    await page.fill('textbox "Target"', { text: "button" });
    await page.assert_visible('text "2 matches"');
    await page.assert_count(".live .outline", { equals: 2 });
    await page.fill('textbox "Target"', { text: "{ rol: button }" });
    await page.assert_text('form "Target"', { contains: '"rol" is not' });

    await page.click('button "Pick"');
    await page.hover(LIVE, await onPicture(band(0)));
    await page.assert_text(".pointed-target", { equals: 'button "Cancel"' });
    await clickBand(1, { clicks: 2 });
    await page.assert_value('textbox "Target"', { equals: 'button "Order now"' });
    await page.assert_visible('text "1 match"');
    await page.assert_accessible({});
    expect(site.seen).toEqual([]);

    await waitLonger("mend/pick.yaml");
    await page.click('button "Use in step 2 and resume"');
    await standsAs("passed after resume");
    expect(site.seen).toEqual(["ordered"]);
    expect(read("playbooks/mend/pick.yaml")).toBe(
      FILES["playbooks/mend/pick.yaml"].replace("Buy", "Order now").replace("1ms", "60s"),
    );

    await page.click('button "Run from the start"');
    await standsAs("passed");
    await page.assert_visible({ role: "button", name: "Order now", within: "iframe" });
  });

  test("the same takes no mouse", async () => {
    await page.navigate(ui.url);
    await page.assert_visible("tree");
    await page.press("/");
    await page.type({ text: "keyboard" });
    await page.assert_count("treeitem", { equals: 2 });
    await page.press("Home", { target: "treeitem /mend/" });
    await page.press("ArrowRight");
    await page.assert_state("treeitem /By keyboard/", { state: "focused" });
    await page.press("r");
    await page.assert_visible('text "0 matches"');
    await waitLonger("mend/keys.yaml");
    await page.press("p");
    await page.press("Shift+ArrowRight", { times: 4 });
    await page.press("Shift+ArrowUp", { times: 4 });
    await page.assert_text(".pointed-target", { equals: 'button "Order now"' });
    await page.press("Enter");
    await page.assert_state('textbox "Target"', { state: "focused" });
    await page.press("Enter");
    await standsAs("passed after resume");
    expect(site.seen).toEqual(["ordered"]);
    expect(read("playbooks/mend/keys.yaml")).toContain('click: button "Order now" # kept');
  });

  test("a step in a fragment is changed in the editor, and the page's text stays text", async () => {
    await runToPause("mend/edit.yaml");
    await page.assert_text(".value.actual", { equals: MARKUP });
    writeFiles(folder, {
      "playbooks/_check.yaml": FILES["playbooks/_check.yaml"].replace("  - ", "  - reload:\n  - "),
    });
    await page.assert_text(EDITOR, { contains: "reload" });
    await page.assert_text(".cm-line.failed", { contains: "Nothing" });
    await page.fill('textbox "Source of playbooks/_check.yaml"', {
      text: "steps:\n  - { assert_text: p, contains: img }\n",
    });
    await page.click('button "Save and resume"');
    await standsAs("passed after resume");
    expect(read("playbooks/_check.yaml")).toBe("steps:\n  - { assert_text: p, contains: img }\n");
  });

  test("a repair is accepted with one click", async () => {
    await open("mend/repair.yaml");
    await page.click('button "Run"');
    await standsAs("passed");
    label = "Send it";
    writeFiles(folder, { "playbooks/mend/repair.yaml": FILES["playbooks/mend/repair.yaml"].replace("60s", "1ms") });
    await page.click('button "Run"');
    await page.assert_text('group "Repair"', { contains: 'button "Send it"' });
    await waitLonger("mend/repair.yaml");
    await page.click('button "Accept and resume"');
    await standsAs("passed after resume");
    expect(read("playbooks/mend/repair.yaml")).toContain('click: button "Send it"');
    expect(site.seen).toEqual(["sent", "sent"]);
  });

  test("so is a new baseline, with the difference in view, also once the test has ended", async () => {
    await runToPause("mend/baseline.yaml");
    await page.assert_text('region "Failure"', { contains: 'button "Old"' });
    await page.click('button "Stop"');
    await page.click('button "Accept and run"');
    await standsAs("passed");
    expect(read("playbooks/mend/_baselines/baseline/shop.txt")).toContain('button "Order now"');
  });
});

test("the live view passes on keys and the mouse, and stands in for what a browser draws itself", async () => {
  await runToPause("controls.yaml");
  await clickBand(0);
  await page.type({ text: "wrong" });
  await page.press("Mod+a");
  await page.type({ text: "pars " });
  await page.paste({ text: "李" });
  await page.press("Tab");
  await site.sees("pars 李");
  await page.press("Shift+Escape");
  await page.assert_state(LIVE, { state: "focused" });

  await clickBand(1);
  await page.assert_state('option "Medium"', { state: "disabled" });
  await page.click('option "Large"');
  await site.sees("Large");

  await clickBand(2);
  await page.assert_text('dialog "The page asks"', { contains: MARKUP });
  await page.fill('textbox "Answer"', { text: "Grace" });
  await page.press("Enter");
  await site.sees("Grace");

  await clickBand(3);
  await page.fill("textbox /^Path/", { text: "lost.txt" });
  await page.press("Enter");
  await page.assert_text("alert", { contains: "lost.txt" });
  await page.fill("textbox /^Path/", { text: "notes.txt" });
  await page.press("Enter");
  await site.sees("from the file");

  await clickBand(4, { clicks: 2 });
  await clickBand(4, { button: "right" });
  await page.mouse("down", { target: LIVE, ...(await onPicture(band(5))) });
  await page.mouse("move", { target: "tree" });
  await page.mouse("up");
  await Promise.all(["twice", "menu", "dragged out"].map(site.sees));
  await page.scroll(LIVE, { by: { x: 0, y: 50 } });
  await site.sees("wheel");

  await clickBand(6);
  await page.click('tab "/shop"');
  await page.assert_value('textbox "Address"', { equals: `${site.origin}/shop` });
  await page.fill('textbox "Address"', { text: "/form" });
  await page.press("Enter");
  await page.assert_value('textbox "Address"', { equals: `${site.origin}/form` });
  await page.click('button "Back"');
  await page.assert_value('textbox "Address"', { equals: `${site.origin}/shop` });
});

test("a playbook is recorded, runs as it was written, and is given more steps", async () => {
  await page.navigate(ui.url);
  await page.click('button "New playbook"');
  await page.fill('label "Name"', { text: "Greet a guest" });
  await page.fill('label "Start address"', { text: "/form" });
  await page.fill('label "File"', { text: "playbooks/draft.yaml" });
  await page.click('button "Start recording"');
  await page.assert_text("alert", { contains: "draft.yaml" });
  await page.fill('label "File"', { text: "playbooks/greet.yaml" });
  await page.click('button "Start recording"');

  await clickBand(0);
  await page.type({ text: "Ada" });
  await clickBand(1);
  await site.sees("hello Ada");
  await page.click('button "Visible"');
  await clickBand(1);
  await page.assert_text("log", { contains: "assert_visible" });
  await page.click('button "Undo"');
  await page.click('button "Text"');
  await clickBand(2);
  await page.assert_text("log", { contains: "Hello Ada", not_contains: "assert_visible" });
  await page.click('button "Finish"');
  await page.click('button "Run it"');
  await standsAs("passed");
  expect(site.seen).toEqual(["hello Ada", "hello Ada"]);
  const recorded = read("playbooks/greet.yaml");
  expect(recorded.match(/(?<=- )\w+/g)).toEqual(["navigate", "fill", "click", "assert_text"]);

  await page.click('button "Record more steps"');
  await page.click('button "Value"');
  await clickBand(0);
  await page.assert_text("log", { contains: "assert_value" });
  await page.click('button "Finish"');
  await page.assert_visible('button "Run it"');
  expect(read("playbooks/greet.yaml").replace(recorded, "")).toMatch(
    /^ {2}- assert_value: .*"Name"\n {4}equals: Ada\n$/,
  );
});

describe("the suite", () => {
  test("is filtered, and what is shown runs without a pause", async () => {
    await page.navigate(ui.url);
    await page.fill('searchbox "Search"', { text: "nothing like it" });
    await page.click('button "Show all tests"');
    await page.select('combobox "Tag"', { option: "sums" });
    await page.assert_texts(".node .label > :first-child", { equals: ["sums", "Sum", "one", "two"] });
    await page.click('button "Run 2 shown"');
    await page.click('button "1 Failed"');
    await page.assert_texts(".node .label > :first-child", { equals: ["sums", "Sum › two"] });
    await page.click("treeitem /two/");
    await page.assert_text(".value.actual", { equals: "two" });
    await page.reload();
    await page.click('button "Run and pause"');
    await standsAs("paused");
    await page.click('button "Dark"');
    await page.assert_accessible({});
    await page.press("s");
    await standsAs("failed");
  });

  test("a test with no page pauses too, and one can be opened for it", async () => {
    await runToPause("pageless.yaml");
    await page.fill('textbox "Address"', { text: "/shop" });
    await page.press("Enter");
    await page.fill('textbox "Target"', { text: "button" });
    await page.assert_visible('text "2 matches"');
  });

  test("is watched", async () => {
    await open("watched.yaml");
    await page.click('button "Watch"');
    await page.assert_state('button "Watch"', { state: "pressed" });
    writeFiles(folder, { "playbooks/watched.yaml": 'steps:\n  - navigate: /shop\n  - click: button "Cancel"\n' });
    await standsAs("passed");
    await page.click('button "Watch"');
    expect(site.seen).toEqual(["cancelled"]);
  });
});

describe("the editor", () => {
  test("follows the file, and keeps text that is not saved until its owner decides", async () => {
    const file = "playbooks/draft.yaml";
    await open("draft.yaml");
    await page.assert_text(EDITOR, { contains: "Draft" });
    writeFiles(folder, { [file]: `${FILES[file]}# first\n` });
    await page.assert_text(EDITOR, { contains: "# first" });
    await append("# mine");
    await page.click("treeitem /Controls/");
    writeFiles(folder, { [file]: `${FILES[file]}# theirs\n` });
    await page.click("treeitem /Draft.*not saved/");
    await page.assert_text({ role: "alert", within: 'region "Source"' }, { contains: "changed on disk" });
    await page.press("Mod+s");
    await page.click('button "Dismiss"');
    expect(read(file)).toBe(`${FILES[file]}# theirs\n`);
    await page.click('button "Save mine over it"');
    await expect.poll(() => read(file)).toBe(`${FILES[file]}# first\n# mine`);
    await page.assert_hidden('img "not saved"');
  });

  test("shows why a playbook is not valid, at its line", async () => {
    await open("invalid.yaml");
    await append("  - clik: button\n");
    await page.press("Mod+s");
    await page.assert_text(".cm-line.failed + .note", { contains: "did you mean click" });
    await page.assert_text(".cm-line.failed", { contains: "clik" });
    await page.press("Mod+z");
    await page.press("Mod+s");
    await page.assert_hidden(".note");
    expect(read("playbooks/invalid.yaml")).toBe(FILES["playbooks/invalid.yaml"]);
  });
});

test("a new project says what to do, a large suite is listed, and the end is told", async () => {
  const cwd = project();
  const own = await startUi([], { cwd });
  onTestFinished(async () => {
    await own.stop();
  });
  await page.navigate(own.url);
  await page.assert_visible('heading "No tests yet"');
  const rows = Array.from({ length: 2000 }, (_, at) => `n${at}`).join("\n");
  writeFiles(cwd, {
    "playbooks/_rows.csv": `n\n${rows}\n`,
    "playbooks/many.yaml": 'each: _rows.csv\nsteps:\n  - { assert_that: "${n}", contains: n }\n',
  });
  await page.press("End", { target: "treeitem /many/" });
  await page.assert_state("treeitem /n1999/", { state: "focused" });
  await page.assert_state("treeitem /n1999/", { state: "in_viewport" });
  expect(await page.eval("document.querySelectorAll('[role=treeitem]').length")).toBeLessThan(200);
  await page.reload();
  await page.assert_state("treeitem /n1999/", { state: "in_viewport" });
  await own.stop();
  await page.assert_text("alert", { contains: "snapref ui has stopped" });
});

test("a config that cannot be read is shown until it is mended", async () => {
  await page.navigate(ui.url);
  writeFiles(folder, { "snapref.config.ts": "export default { baseUlr: 1 };" });
  await page.assert_text('region "Problems"', { contains: "did you mean baseUrl" });
  writeFiles(folder, { "snapref.config.ts": FILES["snapref.config.ts"] });
  await page.assert_hidden('region "Problems"');
});

test("a lost connection is said, loses no text, and is made again", async () => {
  const { port, pathname } = new URL(ui.url);
  const sockets = new Set<net.Socket>();
  let isUp = true;
  const tunnel = net.createServer((near) => {
    if (!isUp) return void near.destroy();
    const far = net.connect(Number(port), "127.0.0.1");
    for (const end of [near, far]) sockets.add(end.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  await new Promise<void>((resolve) => tunnel.listen(0, "127.0.0.1", resolve));
  const drop = () => sockets.forEach((socket) => socket.destroy());
  await page.navigate(
    `http://127.0.0.1:${(tunnel.address() as net.AddressInfo).port}${pathname}#test=playbooks/controls.yaml&pane=source`,
  );
  await append("# kept\n");
  isUp = false;
  drop();
  await page.assert_text("alert", { contains: "snapref ui has stopped" });
  for (const name of ["Run all", "Save", "New playbook"])
    await page.assert_state(`button "${name}"`, { state: "disabled" });
  isUp = true;
  await page.click('button "Save"');
  await expect.poll(() => read("playbooks/controls.yaml")).toContain("# kept");
  await page.assert_hidden('img "not saved"');
  await page.navigate("about:blank");
  drop();
  tunnel.close();
});
