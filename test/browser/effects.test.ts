// A step that passes has had its effect, or says that it may not have.
import { expect } from "vitest";
import { type Scenario, scenarios, TIME_TO_GET_THERE } from "../support/scenarios.ts";

/** The warning of each step after the opening one, or null for a step that must have none. */
const warns =
  (...expected: (RegExp | null)[]): Scenario["check"] =>
  ({ attempt }) =>
    expect(attempt.steps.slice(1).map(({ warnings }) => warnings ?? null)).toEqual(
      expected.map((pattern) => pattern && [expect.stringMatching(pattern)]),
    );

const FOLDER = { "_photos/cat.txt": "cat", "_note.txt": "note" };
const CHOSEN = `onchange="saw([...files].map((file) => file.webkitRelativePath || file.name))"`;

scenarios({
  "a number that loses its sign is refused": {
    page: `<input oninput="value = value.replace('-', '')">`,
    steps: `- {fill: input, text: "-3.75", timeout: ${TIME_TO_GET_THERE}}`,
    fails: ["product", "did not take the text", 'actual: "3.75"'],
  },
  "a number that may have lost its decimal point is warned of": {
    page: `<input oninput="value = value.replace(/\\D/g, '')">`,
    steps: `- {fill: input, text: "2.125"}\n- {fill: input, text: "2,125"}`,
    check: warns(/holds "2125", which may be another number/, null),
  },
  "a focus that is taken before the first key is taken back": {
    page: `<input id=a><input id=b><div id=c contenteditable></div><button onclick="saw([a.value, b.value, c.textContent])">Send</button>
      <script>for (const field of [a, c]) field.addEventListener("focus", () => field === a ? b.focus() : requestAnimationFrame(() => b.focus()), { once: true })</script>`,
    steps: `- {type: "#a", text: one}\n- {type: "#c", text: two}\n- click: button`,
    seen: ["one,,two"],
  },
  "a folder input takes a folder": {
    page: `<input type=file webkitdirectory ${CHOSEN.replace("saw(", "document.title = 'done'; saw(")}>`,
    files: FOLDER,
    steps: "- {upload: input, files: _photos}\n- assert_title: done",
    seen: ["_photos/cat.txt"],
  },
  "a file and a folder do not stand in for each other, behind a button either": {
    page: `<input id=f type=file ${CHOSEN}><input id=d type=file webkitdirectory hidden ${CHOSEN}><button onclick="d.click()">Pick</button>`,
    files: FOLDER,
    steps: `- {upload: "#f", files: _photos, on_error: continue}\n- {upload: button "Pick", files: _note.txt}`,
    fails: ["usage", /takes files, and "_photos" is a folder|takes a folder, and "_note.txt" is a file/],
    failsAt: [1, 2],
    seen: [],
  },
});
