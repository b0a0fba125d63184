// Keys and buttons that stay down, repeated keys, and dropped files.
import { expect } from "vitest";
import { scenarios, TIME_TO_GET_THERE } from "../support/scenarios.ts";

const BOX = "width: 200px; height: 100px";
const ZONE = `<div id=zone style="${BOX}" ondragover="return false"
  ondrop="saw([event.isTrusted, ...[...event.dataTransfer.files].map((file) => file.name + file.size)]); return false">Zone</div>`;
const FILES = { "_a.txt": "hello", "_b.txt": "hi" };

scenarios({
  "a held key applies to clicks and presses until it is let go": {
    page: `<button onclick="saw([event.shiftKey, event.altKey])">Go</button><input>
      <script>onkeyup = ({ key }) => key === "Shift" && saw("up")</script>`,
    steps: `
- key_down: Shift
- click: button
- { click: button, modifiers: [Shift, Alt] }
- { press: a, target: input }
- key_up: Shift
- press: b
- click: button
- { assert_value: input, equals: Ab }`,
    seen: ["true,false", "true,true", "up", "false,false"],
  },
  "a key that is pressed down again repeats, and one that is not down is warned of": {
    page: "<script>onkeydown = (event) => saw(event.repeat)</script>",
    steps: "- key_down: Space\n- key_down: Space\n- key_up: Space\n- key_up: Space",
    seen: ["false", "true"],
    check: ({ attempt }) => expect(attempt.steps.map(({ warnings }) => warnings?.length ?? 0)).toEqual([0, 0, 0, 0, 1]),
  },
  "times follows the focus": {
    page: ["a", "b", "c"].map((id) => `<input id=${id} onfocus="saw(id)">`).join(""),
    steps: `- { press: Tab, target: "#a", times: 2 }`,
    seen: ["a", "b", "c"],
  },
  "times fails if a dialog cuts it short": {
    page: `<button onclick="alert('Stop')">Go</button>`,
    steps: `- { press: Enter, target: button, times: 2, on_error: continue }\n- dialog: accept`,
    fails: ["product", "Stop"],
    failsAt: [1],
  },
  "a held button stays down through moves, hover and another button's click, in a frame too": {
    page: `<iframe src="$OTHER/inner" style="margin: 50px"></iframe>`,
    routes: {
      "/inner": `<canvas style="${BOX}" onmousedown="saw(['down', event.offsetX, event.buttons])"
        onmouseup="saw(['up', event.offsetX, event.buttons])" onmousemove="window.last = event.buttons" oncontextmenu="return false"></canvas>`,
    },
    steps: `
- { mouse: down, target: canvas, position: { x: 10, y: 10 } }
- hover: canvas
- { eval: window.last, target: canvas, equals: 1 }
- { click: canvas, button: right }
- { mouse: up, by: { x: 20 } }`,
    seen: ["down,10,1", "down,100,3", "up,100,1", "up,120,0"],
  },
  "a button that is down cannot click": {
    page: "<button>Go</button>",
    steps: "- { mouse: down, position: { x: 300, y: 300 } }\n- click: button",
    fails: ["usage", "already down"],
  },
  "scroll, drag and tap hold modifiers, and only for their step": {
    page: `<div id=box style="${BOX}" onwheel="window.w ??= saw(['wheel', event.altKey]) ?? 1" ontouchstart="saw(['touch', event.shiftKey])"></div>
      <p draggable=true>Card</p><h1 ondragover="return false" ondrop="saw(['drop', event.ctrlKey])">Bin</h1>
      <button onclick="saw([event.altKey, event.ctrlKey, event.shiftKey])">Go</button>`,
    steps: `
- { scroll: "#box", by: { y: 50 }, modifiers: Alt }
- { eval: window.w, poll: true }
- { drag: p, to: h1, modifiers: Control }
- { tap: "#box", modifiers: Shift }
- { tap: "#none", modifiers: Shift, timeout: 300ms, on_error: continue }
- click: button`,
    seen: ["wheel,true", "drop,true", "touch,true", "false,false,false"],
    fails: ["selector"],
    failsAt: [5],
  },
  "after a failure, teardown finds no key or button down": {
    page: `<button onclick="saw('click ' + event.shiftKey)">B</button>`,
    keys: "teardown: [click: button]",
    steps: "- key_down: Shift\n- { mouse: down, target: button }\n- { assert_that: 1, equals: 2 }",
    fails: ["assertion"],
    seen: ["click false"],
  },
  "a press outside the viewport is refused": {
    page: `<p style="height: 3000px" onmousedown="saw('down')">Tall</p>`,
    steps: "- { mouse: down, position: { x: 20, y: 2000 } }",
    fails: ["usage", "outside the viewport of 1440x900"],
    seen: [],
  },
  "files are dropped into a frame": {
    page: `<iframe src="$OTHER/inner" style="margin: 50px"></iframe>`,
    routes: { "/inner": ZONE },
    files: FILES,
    steps: `- { drop: text "Zone", files: [_a.txt, _b.txt] }`,
    seen: ["true,_a.txt5,_b.txt2"],
  },
  "files reach a zone that appears as they come in, and a file input": {
    page: `<input type=file onchange="saw(files[0].name)"><main style="${BOX}" ondragenter="cover.hidden = false"></main>
      <div id=cover hidden style="position: absolute; top: 40px">${ZONE}</div>`,
    files: FILES,
    steps: `- { drop: main, files: _a.txt }\n- { drop: input, files: _b.txt }\n- { eval: element.files.length, target: input, poll: true }`,
    seen: ["true,_a.txt5", "_b.txt"],
  },
  "files are not dropped where nothing accepts them": {
    page: `<h1 ondrop="saw('drop')">Title</h1><h2 ondragover="event.dataTransfer.dropEffect = 'none'; return false">No</h2>`,
    files: FILES,
    steps: `
- { drop: h1, files: _a.txt, timeout: 1s, on_error: continue }
- { drop: h2, files: _a.txt, timeout: ${TIME_TO_GET_THERE}, on_error: continue }
- assert_visible: h1`,
    fails: ["product", "does not accept dropped files"],
    failsAt: [1, 2],
    seen: [],
  },
});
