// Each test has a clipboard of its own, however its page copies and whoever else does.
import { describe, expect, test } from "vitest";
import { project, snapref } from "../support/cli.ts";
import { scenarios } from "../support/scenarios.ts";
import { serve } from "../support/site.ts";

const WATCHED = `onpaste="saw([event.isTrusted, event.clipboardData.getData('text')])" oninput="saw(event.inputType)"`;

/** Its buttons copy the field's text, each in another way. */
const COPIER = `<input id=source><textarea id=plain></textarea><div id=rich contenteditable></div><p id=out></p>
  <button onclick="navigator.clipboard.writeText(source.value + ' api')">api</button>
  <button onclick="navigator.clipboard.write([new ClipboardItem({ 'text/plain': new Blob([source.value + ' item'], { type: 'text/plain' }) })])">item</button>
  <button onclick="const box = document.body.appendChild(document.createElement('textarea'));
    box.value = source.value + ' command'; box.select(); document.execCommand('copy'); box.remove()">command</button>
  <button onclick="document.addEventListener('copy', (event) => { event.stopImmediatePropagation(); event.preventDefault();
    event.clipboardData.setData('text/plain', source.value + ' event'); event.clipboardData.setData('text/html', source.value + ' event') },
    { once: true }); document.execCommand('copy')">event</button>
  <button onclick="navigator.clipboard.readText().then((text) => (out.textContent = text))">read</button>`;

scenarios({
  "a paste is trusted and is the browser's own insertion, at the caret or else at the end": {
    page: `<input value=ab ${WATCHED}><input type=password ${WATCHED}><div contenteditable ${WATCHED}></div>`,
    steps: `
- { paste: "input:first-of-type", text: c }
- press: Home
- { verb: paste, text: "{" }
- { assert_value: "input:first-of-type", equals: "{abc" }
- { paste: "[type=password]", text: lantern-9 }
- { eval: element.value.length, target: "[type=password]", equals: 9 }
- { paste: div, text: "<b>" }
- { assert_text: div, equals: "<b>" }`,
    seen: ["c", "{", "lantern-9", "<b>"].flatMap((text) => [`true,${text}`, "insertFromPaste"]),
    check: ({ receipt }) => expect(JSON.stringify(receipt)).not.toContain("lantern-9"),
  },
  "a paste reaches a frame, and an element that is no field": {
    page: `<h1 ${WATCHED}>Sheet</h1><iframe src="$OTHER/inner"></iframe>`,
    routes: { "/inner": `<textarea ${WATCHED}></textarea>` },
    steps: `- { paste: textarea, text: "a\\nb" }\n- { paste: h1, text: cells }`,
    seen: ["true,a\nb", "insertFromPaste", "true,cells"],
  },
  "what is copied outlasts the page, keeps its formatting, and goes to the test's other users": {
    page: `<div id=from contenteditable>one <b>two</b></div><div id=to contenteditable></div>`,
    steps: `
- { press: Mod+a, target: "#from" }
- press: Mod+x
- { assert_clipboard: , equals: one two }
- { navigate: $OTHER/, as: guest }
- { press: Mod+v, target: "#to", as: guest }
- { assert_text: "#to b", equals: two, as: guest }`,
  },
  "a copy that the page cancels changes nothing, and nothing is pasted before a copy": {
    page: `<input value=kept oncopy="return false"><textarea></textarea>`,
    steps: `
- { press: Mod+a, target: input }
- press: Mod+c
- { assert_clipboard: , equals: "" }
- { press: Mod+v, target: textarea }
- { assert_value: textarea, equals: "" }
- { paste: textarea, timeout: 300ms }`,
    fails: ["product", "copied nothing"],
  },
});

const WAYS = ["api", "item", "command", "event"];

const copyingTest = (origin: string, name: string) => `emulate: { permissions: [clipboard-read] }
steps:
- navigate: ${origin}/
- { assert_clipboard: , equals: "" }
- { fill: "#source", text: ${name} }
- press: Mod+a
- press: Mod+c
- { assert_clipboard: , equals: ${name} }
${WAYS.map(
  (way) => `- click: button "${way}"
- { assert_clipboard: , equals: ${name} ${way} }
- { press: Mod+v, target: "#plain" }
- paste: "#rich"`,
).join("\n")}
- click: button "read"
- { assert_text: "#out", equals: ${name} event }
- { assert_value: "#plain", equals: ${WAYS.map((way) => `${name} ${way}`).join("")} }
- { assert_text: "#rich", equals: ${WAYS.map((way) => `${name} ${way}`).join("")} }`;

describe.for(["auto", "chrome-for-testing"])("on the runtime %s", (runtime) => {
  test("eight tests that copy and paste at once each keep to their own text", async () => {
    // The handler takes its time, in which the others copy.
    const { origin, seen } = await serve({
      "/": `${COPIER}<script>document.onpaste = (event) => { saw("waiting"); saw(source.value + ":" + event.clipboardData.getData("text")) }</script>`,
    });
    const names = Array.from({ length: 8 }, (_, index) => `test${index}`);
    const cwd = project(Object.fromEntries(names.map((name) => [`playbooks/${name}.yaml`, copyingTest(origin, name)])));
    const { code, text } = await snapref(["run", "--workers", "8", "--runtime", runtime], { cwd });
    expect(code, text).toBe(0);
    const expected = names.flatMap((name) => [...WAYS, ...WAYS].map((way) => `${name}:${name} ${way}`));
    expect(seen.filter((what) => what !== "waiting").sort()).toEqual(expected.sort());
  });
});
