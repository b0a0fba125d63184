import fs from "node:fs";
import path from "node:path";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { readTrace } from "../../reporters/trace/read.ts";
import { startBrowser } from "../support/browser.ts";
import { project, readJson, snapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";
import { differentPixels, replayTab } from "./replaying.ts";

function square(side: number, red: number) {
  const png = new PNG({ width: side, height: side });
  png.data.fill(Buffer.from([red, 90, 200, 255]));
  return PNG.sync.write(png);
}
const file =
  (type: string, content: string | Buffer) =>
  ({ response }) =>
    response.writeHead(200, { "content-type": type, "cache-control": "no-store" }).end(content);

const site = await serve({
  "/": `<link rel=stylesheet href=/css/own.css><link rel=stylesheet href=$OTHER/css/far.css>
    <meta http-equiv=refresh content="9999;url=/away"><link rel=prefetch href=/early>
    <style>* { caret-color: transparent } body { display: flex; flex-wrap: wrap; gap: 12px; align-items: start; height: 1500px; align-content: start; padding-top: 60px }
      .lossy { --line: teal; border: 4px solid var(--line); border-top-color: orange }
      button { border: 1px solid } #list button:hover { background: gold } a[href="/away"] { color: green } late-one:not(:defined) { color: red } tea-card:not(:defined) { display: none }
      @keyframes in { from { opacity: 0 } } h1 { animation: in 1ms } @media (scripting: none) { h1 { color: red } }</style>
    <style id=empty></style><style media=print>h1 { color: red }</style><noscript>No scripts</noscript>
    <h1 class=own>Teas</h1><p class=far>Far</p><p class=imported>Imported</p><p class=lossy>Lossy</p><p class=inserted>Inserted</p>
    <p class=adopted>Adopted</p><p id=moved>Moved</p><late-one>Late</late-one><a href=/away>Away</a>
    <p style="background: url(/moved.png); padding: 9px">Redirected</p>
    <img src=/a.png><img srcset="/b.png 2x"><picture><source srcset=/b.png><img src=/a.png></picture><img id=blob><img src=/none.png alt=Missing>
    <svg width=40 height=40><use href="/icons.svg#dot" /></svg>
    <svg width=40 height=40><linearGradient id=g><stop stop-color=red /><stop offset=1 /></linearGradient><rect tabindex=0 width=40 height=40 fill="url(#g)" /></svg>
    <canvas id=chart width=80 height=40>No canvas</canvas><tea-card><b>Slotted</b></tea-card>
    <form action=/away><input name=children aria-label=Name><input type=password aria-label=Password><textarea aria-label=Notes>Old</textarea>
      <select aria-label=Size><option>Small<option>Large</select><input type=checkbox aria-label=Gift><input type=checkbox id=some><input type=file aria-label=Photo></form>
    <div id=list style="height: 60px; overflow: auto">${"<p>Row</p>".repeat(20)}<button onclick="pen.fillRect(40, 0, 30, 30); tip.showPopover()">Deep</button></div>
    <iframe src=$OTHER/inner></iframe><iframe srcdoc="<p>Written"></iframe><iframe src=/quirky></iframe>
    <div popover id=tip style="margin: 400px 0 0 20px">Tip</div><dialog id=ask><button onclick="ask.close()">Sure</button></dialog>
    <button onclick="ask.showModal(); scrollTo(0, 40); empty.sheet.cssRules[0].style.color = 'blue'">Ask</button>
    <script>
      empty.sheet.insertRule(".inserted { color: purple }");
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(".adopted, :host { outline: 3px solid navy } ::slotted(b) { color: brown }");
      document.adoptedStyleSheets = [sheet];
      customElements.define("tea-card", class extends HTMLElement {
        connectedCallback() {
          this.attachShadow({ mode: "open" }).innerHTML = "<style>i { color: olive } button { border: 1px solid }</style><i>Card</i><slot></slot><button onclick='this.textContent = 2'>More</button>";
          this.shadowRoot.adoptedStyleSheets = [sheet];
        }
      });
      const pen = chart.getContext("2d");
      pen.fillRect(5, 5, 20, 20);
      chart.toBlob((made) => (blob.src = URL.createObjectURL(made)));
      some.indeterminate = true;
      moved.animate({ translate: "0 20px" }, { fill: "forwards" });
      moved.append(document.createElement("div"), "inside");
    </script>`,
  "/inner": `<style>* { caret-color: transparent } button { border: 1px solid }</style><body style="background: linen"><input aria-label=Code><button onclick="this.textContent = 'Agreed'">Agree</button>`,
  "/quirky": file("text/html", `<body style="font-size: 30px"><table><tr><td>Quirky</table>`),
  "/css/own.css": file("text/css", `@import "more.css" screen; .own { background: url(../a.png) }`),
  "/css/more.css": file("text/css", `.imported { color: crimson }`),
  "/css/far.css": file("text/css", `/* url(x) */ .far { color: white; background: url('/b.png') }`),
  "/a.png": file("image/png", square(30, 0)),
  "/b.png": file("image/png", square(60, 255)),
  "/moved.png": ({ response }) => response.writeHead(302, { location: "/b.png?moved" }).end(),
  "/icons.svg": file(
    "image/svg+xml",
    `<svg xmlns="http://www.w3.org/2000/svg"><symbol id="dot"><circle cx="20" cy="20" r="15" style="fill: teal"/></symbol></svg>`,
  ),
  "/plain": "<h1>Plain</h1>",
});
const asked: string[] = [];
site.server.on("request", ({ url }) => asked.push(url!));

const cwd = project({
  "photo.txt": "",
  "a.yaml": `steps:
  - navigate: /
  - wait: css "#blob[src]"
  - {fill: label "Name", text: Ada}
  - {fill: label "Password", text: opensesame}
  - {fill: label "Notes", text: New}
  - {select: label "Size", option: Large}
  - check: label "Gift"
  - {upload: label "Photo", files: photo.txt}
  - click: button "More"
  - click: button "Deep"
  - {fill: label "Code", text: X1}
  - click: button "Agree"
  - click: button "Ask"
  - click: button "Sure"
  - click: css "rect"
  - navigate: /plain
`,
});
const runWith = async (...flags: string[]) => {
  const run = await snapref(["run", "a.yaml", "--base-url", site.origin, ...flags], { cwd });
  expect(run.code, run.text).toBe(0);
  return asked.splice(0).sort();
};
const [askedUntraced, askedTraced] = [await runWith(), await runWith("--trace")];
const output = path.join(cwd, "snapref-results");
const [attempt] = readJson(output, "report.json").tests[0].attempts;
const trace = readTrace(path.join(output, attempt.trace));
const tab = await replayTab(await (await startBrowser())(), cwd);
await tab.load(trace);

// A replay has no caret, nor the shade that the browser gives an unstyled control under the pointer.
// "Ask" has no style for hovering, because it loses the hover a frame after its dialog opens, between record and picture.
test.each([1, 5, 8, 9, 11, 12, 14, 15])(
  "the replay after step index %i has the pixels of the live page",
  async (index) => {
    await tab.show(trace.steps[index]!.after!);
    const live = fs.readFileSync(path.join(output, attempt.steps[index].attachments[0].path));
    expect(differentPixels(live, await tab.picture()).count).toBe(0);
  },
);

test("recording asks the server for nothing", () => {
  expect(askedUntraced).toContain("/css/far.css");
  expect(askedTraced).toEqual(askedUntraced);
});

test.each([
  [8, "More"],
  [9, "Deep"],
  [11, "Agree"],
])("step index %i knows its element, and its point lies on it", async (index, text) => {
  const { before, element, point } = trace.steps[index]!;
  await tab.show(before!);
  const found = await tab.run(
    `const element = shown.elementOf(args.element), box = element.getBoundingClientRect();
    const inner = element.ownerDocument.defaultView.frameElement, frame = inner.getBoundingClientRect();
    return [element.textContent, frame.x + inner.clientLeft + box.x + box.width / 2, frame.y + inner.clientTop + box.y + box.height / 2]`,
    { element },
  );
  expect(found).toEqual([text, expect.closeTo(point!.x, -0.5), expect.closeTo(point!.y, -0.5)]);
});

test("a replay runs no script and asks nothing of the network, whatever is clicked", async () => {
  await tab.show(trace.steps[1]!.after!);
  const state = await tab.run(`const frame = document.querySelector("iframe"), page = frame.contentDocument;
    const picture = page.createElement("img");
    page.body.append(picture);
    page.querySelector("a").click();
    page.querySelector("form").requestSubmit();
    page.querySelector("tea-card").shadowRoot.querySelector("button").click();
    await new Promise((failed) => Object.assign(picture, { onerror: failed, onload: failed, src: "${site.origin}/a.png" }));
    return [frame.sandbox.value, frame.contentDocument === page, page.querySelector("tea-card").shadowRoot.querySelector("button").textContent]`);
  expect(state).toEqual(["allow-same-origin", true, "More"]);
  expect(asked).toEqual([]);
});

test("what does not change is stored once", () => {
  expect(new Set(trace.steps.map(({ after }) => after)).size).toBe(16);
  for (const text of [".imported", square(30, 0).toString("base64")])
    expect(trace.contents.filter(({ data }) => data.includes(text))).toHaveLength(1);
});
