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

const SIZES = "<option>Small<option>Large";
const combobox = (name: string, onChoice: string, ...options: string[]) =>
  `<button role=combobox aria-label=${name} aria-controls=${name} onclick="${name}.hidden = false">None</button>
  <ul id=${name} role=listbox hidden onclick="hidden = true; ${onChoice}">${options.map((text) => `<li role=option>${text}`).join("")}</ul>`;
/** Follows the pointer, and runs `onRelease` when it is let go. */
const puck = (name: string, onRelease: string) =>
  `<p style="width:80px;user-select:none" onpointerdown="setPointerCapture(event.pointerId); this.from = event.y" onpointerup="${onRelease}"
    onpointermove="if (event.buttons) style.transform = 'translateY(' + (event.y - this.from) + 'px)'">${name}</p>`;

scenarios({
  "a choice that the page takes back a moment later fails": {
    page: `<select onchange="setTimeout(() => (value = 'Small'), 60)"><option>Tiny<option selected>Small<option>Large</select>`,
    steps: "- {select: select, option: Large}",
    fails: ["product", "did not keep the choice", 'actual: "Small"'],
  },
  "a list that returns to its prompt or is drawn anew without the choice is warned of": {
    page: `<select id=menu onchange="requestAnimationFrame(() => (selectedIndex = 0))"><option value="">Do…<option>Print</select>
      <div onchange="setTimeout(() => (innerHTML = innerHTML))"><select id=redrawn>${SIZES}</select></div><select id=plain>${SIZES}</select>
      <div onchange="event.target.selectedOptions[0].defaultSelected = true; setTimeout(() => (innerHTML = innerHTML))"><select id=kept>${SIZES}</select></div>`,
    steps: ["menu Print", "redrawn Large", "plain Large", "kept Large"]
      .map((step) => `- {select: "#${step.replace(" ", '", option: ')}}`)
      .join("\n"),
    check: warns(/did not keep the choice "Print", and now has "Do…"/, /now has "Small"/, null, null),
  },
  "a menu of commands whose prompt has a value is only warned of": {
    page: `<select onchange="saw(value); setTimeout(() => (value = '-1'), 20)"><option value=-1>Move to<option>Archive</select>`,
    steps: "- {select: select, option: Archive}",
    seen: ["Archive"],
    check: warns(/now has "Move to"/),
  },
  "a combobox that ignores its option is warned of": {
    page:
      combobox("Deaf", "", "Lime") +
      combobox("Full", "previousElementSibling.textContent = event.target.textContent", "Plum") +
      combobox("Short", "setTimeout(() => (previousElementSibling.textContent = 'NO'), 200)", "Norway"),
    steps: `- {select: label "Deaf", option: Lime}\n- {select: label "Full", option: Plum}\n- {select: label "Full", option: Plum}\n- {select: label "Short", option: Norway}`,
    check: warns(/shows no sign of the choice/, null, null, null),
  },
  "an option that only another list shows is not called hidden": {
    page: `${combobox("Herb", "", "Mint")}<ul role=listbox><li role=option>Pear</ul>`,
    steps: `- {select: label "Herb", option: Pear, timeout: ${TIME_TO_GET_THERE}}`,
    fails: ["selector", 'label "Herb" has no option "Pear"; it shows\n  option "Mint"', "another list"],
  },
  "an HTML5 drag that nothing takes is warned of": {
    page: `<ul><li ondragenter="this.before(a)">Two</li><li id=a draggable=true>One</li></ul><p>Wall</p><p ondragover="return false" ondrop="return false">Tray</p>
      <iframe srcdoc="<p ondragover='return false' ondrop='return false'>Inner</p>"></iframe>`,
    steps: ["Wall", "Tray", "Inner", "Two"].map((place) => `- {drag: text "One", to: text "${place}"}`).join("\n"),
    check: warns(/text "One" was dragged, but nothing took it at text "Wall"/, null, null, null),
  },
  "a pointer drag that leaves all as it was is warned of": {
    page: `<p>Fixed</p>${puck("Springy", "style.transform = 'translateY(0)'")}${puck("Loose", "")}<input type=range value=0><p style="margin-top:90px">Goal</p>`,
    steps: `${["Springy", "Loose"].map((name) => `- {drag: text "${name}", to: text "Goal", to_position: {x: 300, y: 5}}`).join("\n")}
- {drag: slider, position: {x: 8, y: 8}, by: {x: 60}}
- {drag: text "Fixed", to: text "Goal"}`,
    check: warns(/nothing took it/, null, null, /nothing took it/),
  },
  "a drag that slides back is warned of": {
    page: `${puck("Slider", "animate([{ transform: style.transform }, { transform: 'none' }], 200); style.transform = ''")}<p style="margin-top:90px">Goal</p>`,
    steps: `- {drag: text "Slider", to: text "Goal"}`,
    check: warns(/nothing took it/),
  },
  "a clock is no effect of a drag, and a count is": {
    page: `<body style="user-select:none"><p>Card</p><p>Wall</p><p onpointerup="count.textContent++">Tray</p><p id=count>0</p><p id=time>0</p>
      <script>setInterval(() => (time.textContent = Date.now()), 100)</script>`,
    steps: `- {drag: text "Card", to: text "Wall"}\n- {drag: text "Card", to: text "Tray"}`,
    check: warns(/nothing took it/, null),
  },
  "a list that takes every drop must show what it accepted": {
    page: `<body ondragover="return false" ondrop="return false"><p onpointerdown="draggable = true" ondragend="draggable = false">Card</p>
      <p>Full</p><p ondrop="append(' and Card')">Open</p>`,
    steps: `- {drag: text "Card", to: text "Full"}\n- {drag: text "Card", to: text "Open"}`,
    check: warns(/nothing took it/, null),
  },
  "a click that its own press undoes is warned of, and a control that acts on the press is not": {
    page: `<div onmousedown="innerHTML = innerHTML"><button onclick="saw('lost')">Redrawn</button></div>
      <ul><li onmousedown="saw('picked'); this.remove()">First<li>Second</ul>
      <button onmousedown="className = 'down'; this.append(document.createElement('i'))" onclick="saw('ripple')">Ripple</button>
      <button onmousedown="menu.hidden = false">Open</button><div id=menu hidden style="position:fixed;inset:0"></div>`,
    steps: `- click: button "Redrawn"\n- tap: button "Redrawn"\n- click: text "First"\n- click: button "Ripple"\n- click: button "Open"`,
    seen: ["picked", "ripple"],
    check: warns(/got the press but no click/, /got the press but no click/, null, null, null),
  },
  "an option that is chosen and drawn again on the press is not warned of": {
    page: `<ul role=listbox onmousedown="saw(event.target.textContent); innerHTML = innerHTML; return false"><li role=option>Teal</ul>`,
    steps: "- click: option",
    seen: ["Teal"],
    check: warns(null),
  },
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
  "a number that is changed a moment later is refused, and one that is only reformatted is not": {
    page: `<input id=a oninput="requestAnimationFrame(() => (value = value.replace(/\\D/g, '')))"><input id=b oninput="setTimeout(() => (value = value.replace('-', '')), 30)">
      <input id=c oninput="setTimeout(() => (value = value.replace('.', ',')), 30)">`,
    steps: ["a", "b", "c"]
      .map((id) => `- {fill: "#${id}", text: "-12.50", timeout: ${TIME_TO_GET_THERE}, on_error: continue}`)
      .join("\n"),
    fails: ["product", /actual: "12\.?50"/],
    failsAt: [1, 2],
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
