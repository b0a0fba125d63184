// What a person can reach a step can too, and a failure says what was in the way.
import { expect } from "vitest";
import { scenarios, TIME_TO_GET_THERE } from "../support/scenarios.ts";

const space = (px: number) => `<div style="height:${px}px"></div>`;
const bar = (edge: string, px: number) =>
  `<div style="position:fixed;left:0;right:0;${edge}:0;height:${px}px;background:silver"></div>`;
const BARS = `${bar("top", 400)}${bar("bottom", 90)}`;
const SMALL = "emulate: {width: 800, height: 600}";
const editor = (style: string, more = "") =>
  `<div style="position:relative;height:80px"><div><textarea style="position:absolute;${style}" oninput="saw(value)"></textarea></div>
  <div style="position:absolute;inset:0;background:white">drawn text</div>${more}</div>`;
const list = (px: number) => `<ul style="height:100px;overflow:auto"><li>${space(px)}</ul>`;

scenarios({
  "a cell is scrolled out from under a frozen row and a frozen column at once": {
    page: `<div style="width:500px;height:400px;overflow:auto"><div style="width:3000px;height:3000px;position:relative">
      <div style="position:sticky;top:0;height:250px;z-index:1;background:tan"></div><div style="position:sticky;left:0;width:300px;height:2700px;z-index:1;background:tan"></div>
      <button style="position:absolute;left:1500px;top:1500px" onclick="saw('cell')">Cell</button></div></div>
      <div style="position:fixed;left:460px;top:0;width:60px;height:500px;z-index:2;background:tan"></div>`,
    steps: "- click: button",
    seen: ["cell"],
  },
  "the strip between bars is found, for a field and for a frame's button": {
    keys: SMALL,
    page: `${BARS}${space(2000)}<input oninput="saw(value)">${space(2000)}<iframe src="$OTHER/in"></iframe>${space(2000)}`,
    routes: { "/in": `<button onclick="saw('framed')">Go</button>` },
    steps: "- {fill: input, text: found}\n- click: button",
    seen: ["found", "framed"],
  },
  "a fixed element is reached in a frame within a frame, far down": {
    page: `${space(3000)}<iframe src="/middle" height=300 width=400></iframe>`,
    routes: {
      "/middle": `${space(1500)}<iframe src="$OTHER/in"></iframe>`,
      "/in": `<input style="position:fixed;top:0" oninput="saw(value)"><button style="position:fixed;bottom:0" onclick="saw('sent')">Send</button>`,
    },
    steps: "- click: button\n- eval: scrollTo(0, 0)\n- {fill: input, text: hi}",
    seen: ["sent", "hi"],
  },
  "a word in a drawing is pressed through its shape, unless its group is switched off": {
    page: `<svg onclick="saw(event.target.id)"><rect id=paper width=300 height=150 fill=white /><circle id=dot cx=40 cy=30 r=30 fill=pink />
      <g pointer-events=none><text x=25 y=35><tspan>Oslo</tspan></text></g>
      <g><text x=110 y=35>Bergen</text><rect id=pane x=100 width=90 height=60 fill=transparent /></g>
      <g pointer-events=none><rect y=90 width=90 height=40 fill=silver /><text x=10 y=115>Closed</text></g></svg>`,
    steps: `- click: text "Oslo"\n- click: text "Bergen"\n- {click: text "Closed", timeout: 100ms}`,
    seen: ["dot", "pane"],
    fails: ["selector", "takes no pointer events"],
  },
  "a word in a drawing is pressed though its outline lies under it": {
    page: `<svg><text x=20 y=40 onclick="saw('label')"><tspan stroke=white stroke-width=2>251<tspan x=20>&#8203;</tspan></tspan>251</text></svg>`,
    steps: `- click: text "251"`,
    seen: ["label"],
  },
  "an editor's unseen field takes text under its drawing": {
    page: editor("width:1px;height:18px;padding:0;border:0") + editor("opacity:0") + editor("color:transparent"),
    steps: [0, 1, 2].map((nth) => `- {fill: {css: textarea, nth: ${nth}}, text: v${nth}}`).join("\n"),
    seen: ["v0", "v1", "v2"],
  },
  "an ordinary field under a cover, and an editor under a layer, take none": {
    page: editor("") + editor("opacity:0", `<div style="position:fixed;inset:0"></div>`),
    steps: [0, 1]
      .map((nth) => `- {fill: {css: textarea, nth: ${nth}}, text: x, timeout: 100ms, on_error: continue}`)
      .join("\n"),
    seen: [],
    fails: ["selector", "is covered by"],
    failsAt: [1, 2],
  },
  "a failure names the modal dialog in front, for a frame's element and a missing one too": {
    page: `<button>Pay</button><iframe srcdoc="<a href=#>Terms</a>"></iframe><dialog aria-label="Still there?"><p>Your time is nearly up</dialog>
      <script>document.querySelector("dialog").showModal()</script>`,
    steps: ["button", "link", "slider"]
      .map((role) => `- {click: ${role}, timeout: 300ms, on_error: continue}`)
      .join("\n"),
    fails: ["selector", 'the dialog "Still there?" is open in front'],
    failsAt: [1, 2, 3],
  },
  "a dialog whose backdrop covers the target is named by its text": {
    page: `<button>Pay</button><div style="position:fixed;inset:0"></div><div role=alertdialog style="position:fixed;top:50%">Cookies?</div>`,
    steps: "- {click: button, timeout: 100ms}",
    fails: ["selector", "is covered by", 'the dialog "Cookies?" is open in front of it'],
  },
  "a dialog that is not in the way is not blamed": {
    page: `<button disabled>Pay</button><div role=dialog style="position:fixed;bottom:0">Chat</div>`,
    steps: "- {click: button, timeout: 100ms}",
    fails: ["selector", "is disabled"],
    check: ({ receipt }) => expect(receipt.steps[1].error).not.toContain("dialog"),
  },
  "scrolling says when the list has ended": {
    page: list(150),
    steps: `- {scroll: list, until: text "absent", timeout: ${TIME_TO_GET_THERE}}`,
    fails: ["selector", "the list has ended"],
  },
  "scrolling says that the list has ended though its rows clip their content": {
    page: `<ul style="height:100px;overflow:auto"><li style="height:150px;overflow:hidden">${space(200)}</ul>`,
    steps: `- {scroll: list, until: text "absent", timeout: ${TIME_TO_GET_THERE}}`,
    fails: ["selector", "the list has ended"],
  },
  "scrolling asks for more time when the list goes on": {
    page: list(1_000_000),
    steps: `- {scroll: list, until: text "absent", timeout: ${TIME_TO_GET_THERE}}`,
    fails: ["selector", "needs a longer `timeout`"],
  },
});
