import fs from "node:fs";
import path from "node:path";
import jpeg from "jpeg-js";
import { afterAll, beforeAll, expect, test } from "vitest";
import { project } from "../support/cli.ts";
import { serve } from "../support/site.ts";
import { connect, givePatience, startUi } from "./socket.ts";

const SECRET = "lantern-9981";
const stuck = (page: string, head = "") =>
  `${head}steps:\n  - navigate: ${page}\n  - { click: button "Gone", timeout: 1ms }\n`;
const FILES = {
  "playbooks/renamed.yaml":
    '# Kept.\r\nsteps:\r\n  - navigate: /shop\r\n  - click: button "Buy" # and this\r\n    timeout: 1ms\r\n  - assert_title: Bought\r\n',
  "playbooks/script.star": `navigate("/shop")\nclick('button "Buy"', timeout = "1ms")\n`,
  "playbooks/controls.yaml": stuck("/controls"),
  "playbooks/phone.yaml": stuck("/shop", "emulate: { device: iPhone 15 }\n"),
  "playbooks/secret.yaml": `steps:\n  - navigate: /secret\n  - { fill: label "Note", text: "\${env.API_TOKEN}" }\n  - { click: button "Gone", timeout: 1ms }\n`,
  "playbooks/outline.yaml": "steps:\n  - navigate: /shop\n  - { assert_snapshot: shop, timeout: 1ms }\n",
  "playbooks/_baselines/outline/shop.txt": '# snapref outline 1\n- button "Old"\n',
  "playbooks/waits.yaml":
    'steps:\n  - navigate: /shop\n  - wait: button "Never"\nteardown:\n  - eval: saw("torn down")\n',
  "notes.txt": "hello",
};
const ROUTES = {
  "/shop": `<button onclick="document.title='Bought';saw('bought')">Order now</button>`,
  "/secret": `<label>Note <input style="font:40px monospace;width:600px" oninput="echo.textContent=value"></label><p><button id=echo></button>
    <button onclick="saw(getComputedStyle(document.querySelector('input')).webkitTextSecurity)">Look</button>`,
  "/controls": `<label>Name <input onchange="saw(value)"></label>
    <p ondblclick="saw('twice')" onmousedown="event.detail > 1 && saw('then ' + last)">Twice</p>
    <script>for (const type of ["mouseup", "mousemove"]) addEventListener(type, () => (last = type))</script>
    <script>addEventListener("keyup", ({ key }) => key === "Control" && saw("Control let go"))</script>
    <label>Size <select onchange="saw(value)"><option>Small<option>Large<option disabled>Huge</select></label>
    <button onclick="saw(prompt('Your name?', 'Ada'))">Ask</button>
    <label>Papers <input type=file onchange="files[0].text().then(saw)"></label>
    <a href=/shop target=_blank>Shop</a>
    <div draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
    <div style="height:60px" ondragover="return false" ondrop="saw(event.dataTransfer.getData('text'))">Bin</div>
    <div style="height:1500px"></div>
    <iframe src="$OTHER/frame" style="border:9px solid;padding:7px;margin-left:200px"></iframe>`,
  "/frame": `<ul><li>Sencha <button onclick="saw('sencha')">Add</button><li>Assam <button onclick="saw('assam')"><b>Add</b></button></ul>`,
};

let [site, folder, ui, page] = [] as unknown as [
  Awaited<ReturnType<typeof serve>>,
  string,
  Awaited<ReturnType<typeof startUi>>,
  Awaited<ReturnType<typeof connect>>,
];
const read = (file: string) => fs.readFileSync(path.join(folder, file), "utf8");

beforeAll(async () => {
  [site, folder] = [await serve(ROUTES), project(FILES)];
  ui = await startUi(["--base-url", site.origin], { cwd: folder, env: { API_TOKEN: SECRET } });
  page = await connect(ui.url);
  await page.ask("film", { on: true });
});
afterAll(() => ui.stop());

test("a test that runs alone pauses at its failure, takes a picked target, and goes on", async () => {
  const id = "playbooks/renamed.yaml";
  await page.runToPause(id);
  expect(page.now.details).toMatchObject({ pause: "on-failure", mendable: [{ step: 1, target: 'button "Buy"' }] });
  await expect.poll(() => page.now.picture).toBeDefined();
  const { width, height } = jpeg.decode(Buffer.from(page.now.picture!, "base64"));
  expect({ width, height }).toEqual(page.now.live!.viewport);

  const picked = await page.ask("pick", await page.middleOf("button"));
  expect(picked).toMatchObject({ target: 'button "Order now"', hasValue: false });
  await expect(page.ask("retarget", { id, step: 1, target: "{ rol: button }" })).rejects.toThrow(/"rol" is not/);
  await page.ask("retarget", { id, step: 1, target: picked!.target! });
  expect(read(id)).toBe(FILES[id].replace("Buy", "Order now"));
  givePatience(folder, id);
  await page.ask("resume");
  await page.idle();
  expect(page.now.standings[id]).toMatchObject({ status: "resumed" });
  expect(site.seen).toContain("bought");
  const { files, result } = page.now.details;
  expect((await fetch(`${ui.url}${files}${result!.attempts[0]!.trace}`)).status).toBe(200);
});

test("a script's target is replaced too, and a resume that is refused leaves the test paused", async () => {
  const id = "playbooks/script.star";
  await page.runToPause(id);
  await page.ask("retarget", { id, step: 1, target: "{ role: button, nth: 0 }" });
  expect(read(id)).toContain(`click({"role": "button", "nth": 0}, timeout`);
  const source = await page.ask("read", { file: id });
  await page.ask("save", { ...source, text: source.text.replace("/shop", "/other") });
  await expect(page.ask("resume")).rejects.toThrow(/cannot go on/);
  expect(page.now.standings[id]!.doing).toBe("paused");
  expect(await page.ask("match", { target: "button" })).toMatchObject({ count: 1 });
});

test("the live view takes keys, double clicks, lists, dialogs, files, drags, frames and new tabs", async () => {
  await page.runToPause("playbooks/controls.yaml");
  const closed = await connect(ui.url);
  await closed.ask("show", { id: "playbooks/controls.yaml" });
  await closed.ask("input", [{ type: "keydown", key: "Control", code: "ControlLeft", keyCode: 17, location: 1 }]);
  closed.socket.terminate();
  await site.sees("Control let go");

  await page.click('label "Name"');
  await page.type("Zoë");
  await page.ask("input", [{ type: "text", text: " 李" }]);
  await page.click('text "Twice"', 2);
  await Promise.all([site.sees("Zoë 李"), site.sees("twice")]);
  // Nothing that would hold it up comes between the halves of a double click.
  await site.sees("then mouseup");

  await page.click('label "Size"');
  await expect.poll(() => page.now.live?.list?.options.map(({ disabled }) => disabled)).toEqual([false, false, true]);
  await page.ask("chooseOption", { index: 1 });
  await site.sees("Large");

  await page.click('button "Ask"');
  await expect
    .poll(() => page.now.live?.dialog)
    .toEqual({ type: "prompt", message: "Your name?", defaultPrompt: "Ada" });
  await page.ask("answerDialog", { accept: true, text: "Grace" });
  await site.sees("Grace");

  await page.click('label "Papers"');
  await expect.poll(() => page.now.live?.chooser).toEqual({ multiple: false });
  await expect(page.ask("chooseFiles", { paths: ["lost.txt"] })).rejects.toThrow(/no such file/);
  await page.ask("chooseFiles", { paths: ["notes.txt"] });
  await site.sees("hello");

  const [card, bin] = [await page.middleOf('text "Card"'), await page.middleOf('text "Bin"')];
  const button = { button: "left", clicks: 1 } as const;
  const way = [0.2, 0.5, 0.8, 1].map((part) => ({
    type: "move" as const,
    x: card.x,
    y: card.y + (bin.y - card.y) * part,
  }));
  await page.ask("input", [{ type: "down", ...card, ...button }, ...way, { type: "up", ...bin, ...button }]);
  await site.sees("card");

  expect(await page.ask("match", { target: 'button "Add"' })).toMatchObject({ count: 2 });
  const picked = await page.ask("pick", await page.middleOf("li b"));
  expect(picked!.target).toContain("Assam");
  await page.click(picked!.target!);
  await site.sees("assam");

  await page.click('link "Shop"');
  await expect.poll(() => page.now.live?.tabs.findIndex(({ id }) => id === page.now.live!.shown)).toBe(1);
  await page.ask("go", { url: "/frame" });
  await page.click("{ role: button, nth: 0 }");
  await site.sees("sencha");
});

test("on a phone that shows a page zoomed out, a place in the picture is the same place in the page", async () => {
  await page.runToPause("playbooks/phone.yaml");
  await expect.poll(() => Math.round(page.now.live!.viewport.width)).toBe(980);
  site.seen.length = 0;
  await page.click("button");
  await site.sees("bought");
});

test("a secret shows dots in the picture, and is in no target", async () => {
  await page.runToPause("playbooks/secret.yaml");
  await page.click('button "Look"');
  await site.sees("disc");
  const picked = await page.ask("pick", await page.middleOf("#echo"));
  expect(picked).toHaveProperty("box");
  await expect(page.ask("match", { target: "${env.API_TOKEN}[" })).rejects.toThrow("[redacted]");
  expect(page.now.heard).not.toContain(SECRET);
});

test("a new baseline is what the failed step saw", async () => {
  const [id, file] = ["playbooks/outline.yaml", "playbooks/_baselines/outline/shop.txt"] as const;
  await page.runToPause(id);
  expect(page.now.details.mendable).toEqual([{ step: 1, baseline: file }]);
  fs.appendFileSync(path.join(folder, file), "# By someone else.\n");
  await expect(page.ask("acceptBaseline", { id, step: 1 })).rejects.toThrow(/has been changed since this run/);
  fs.writeFileSync(path.join(folder, file), FILES[file]);
  await page.ask("acceptBaseline", { id, step: 1 });
  expect(read(file)).toContain('button "Order now"');
  givePatience(folder, id);
  await page.ask("resume");
  await page.idle();
  expect(page.now.standings[id]!.status).toBe("resumed");
});

test("a running test shows its steps, takes no input, and has no result once it is stopped", async () => {
  const id = "playbooks/waits.yaml";
  await page.ask("show", { id });
  await page.ask("run", { ids: [id] });
  await expect.poll(() => page.now.details.current?.title).toBe('wait button "Never"');
  await expect.poll(() => page.now.details.steps?.map(({ title }) => title)).toEqual(["navigate /shop"]);
  await expect(page.ask("input", [])).rejects.toThrow(/not paused/);
  await page.ask("stop");
  await page.idle();
  expect(site.seen).toContain("torn down");
  expect(page.now.standings[id]).toEqual({});
});

test("a new playbook is recorded in the live view, takes more steps later, and then passes", async () => {
  const { id } = await page.ask("recordNew", { file: "playbooks/new/order", name: "Order", url: "/controls" });
  await page.ask("show", { id });
  await page.doing(id, "recording");
  await page.click('label "Name"');
  await page.type("Ada");
  await page.click('label "Size"');
  await expect.poll(() => page.now.live?.list).toBeDefined();
  await page.ask("chooseOption", { index: 1 });
  await page.click('button "Ask"');
  await expect.poll(() => page.now.live?.dialog).toBeDefined();
  await page.ask("answerDialog", { accept: true, text: "Grace" });
  await page.click('label "Papers"');
  await expect.poll(() => page.now.live?.chooser).toBeDefined();
  await page.ask("chooseFiles", { paths: ["notes.txt"] });
  await expect.poll(() => page.now.live?.recorded?.at(-1)).toContain("notes.txt");
  await page.ask("stop");
  expect(read(id)).toContain("option: Large\n");

  await page.ask("recordMore", { id });
  await page.doing(id, "recording");
  await page.ask("addCheck", { kind: "value", at: await page.middleOf('label "Name"') });
  await page.click('link "Shop"');
  await expect.poll(() => page.now.live?.tabs.findIndex((tab) => tab.id === page.now.live!.shown)).toBe(1);
  await expect.poll(() => page.ask("match", { target: 'button "Order now"' })).toMatchObject({ count: 1 });
  await page.click('button "Order now"');
  await expect.poll(() => page.now.live?.recorded?.at(-1)).toContain("Order now");
  await page.ask("stop");
  expect(page.now.standings[id]!.status).toBeUndefined();

  site.seen.length = 0;
  await page.ask("run", { ids: [id] });
  await expect.poll(() => page.now.standings[id]!.status ?? page.now.details.pause).toBeDefined();
  expect([page.now.standings[id]!.status, read(id)]).toEqual(["passed", expect.stringContaining("assert_value")]);
  await expect.poll(() => site.seen.toSorted()).toEqual(["Ada", "Grace", "Large", "bought", "hello"]);
  await expect(page.ask("recordMore", { id: "playbooks/script.star" })).rejects.toThrow("written as YAML");
});
