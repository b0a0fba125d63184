import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { FULL } from "../../support/sample.ts";
import { record, startRecording } from "./person.ts";

const button = (name: string, says = name) => `<button onclick="saw('${says}')">${name}</button>`;

test("a field gets one fill however it was edited, and a choice is written as what was chosen", async () => {
  const { text, seen } = await record(
    `<form onsubmit="saw([...new FormData(this).values()].join('|')); return false">
      <label>Name <input name=n></label>
      <label>Phone <input name=p oninput="value = value.replace(/\\D/g, '').replace(/(...)(?=.)/g, '$1-')"></label>
      <label>Notes <textarea name=t></textarea></label><label>Size <select name=s><option>S<option>M<option>L</select></label>
      ${["A", "B", "C"].map((v) => `<label><input type=radio name=r value=${v} ${v === "A" ? "checked" : ""}>${v}</label>`).join("")}
      <label><input type=checkbox name=g checked>Gift</label><label><input type=checkbox name=d hidden><b>Dark</b></label>
      <button>Save</button></form>`,
    `[click: label "Name", {verb: type, text: Adda}, {press: Backspace, times: 2}, press: Tab, {verb: type, text: "5551234"}, press: Tab,
      {verb: type, text: "one\\ntwo"}, press: Tab, {press: ArrowDown, times: 2}, press: Tab, {press: ArrowDown, times: 2},
      press: Tab, press: Space, click: b, click: label "Name", {verb: type, text: "a \${x}"}, press: Enter]`,
  );
  expect(seen).toEqual(["Ada ${x}|555-123-4|one\ntwo|L|C|on"]);
  expect(text).toMatchInlineSnapshot(`
    "- fill: textbox "Name"
      text: Ad
    - fill: textbox "Phone"
      text: 555-123-4
    - fill: textbox "Notes"
      text: |-
        one
        two
    - select: label "Size"
      option: L
    - check: radio "C"
    - uncheck: checkbox "Gift"
    - check: checkbox "Dark"
    - fill: textbox "Name"
      text: Ada $\${x}
    - press: Enter"
  `);
});

test("a target is proven before the page answers, in frames and shadow roots too", async () => {
  const { text } = await record(
    `<ul>${["Sencha", "Assam"].map((tea) => `<li>${tea} <button class=css-1x9z8q onclick="saw('${tea}'); parentNode.remove()">Add</button>`).join("")}</ul>
    <p ondblclick="saw('twice')" oncontextmenu="saw('menu'); return false">Rename me</p>
    <div style="height: 30px"><button onmousedown="saw(event.shiftKey); this.remove()">Vanish</button></div>
    <button onmouseenter="textContent = 'Unfollow'" onclick="saw('left'); other.click()">Following</button>
    <input type=checkbox id=other><div id=host></div><iframe title=Billing src="$OTHER/frame"></iframe><button onclick="saw('top'); previousSibling.remove()">Save</button>
    <a href=/next>Next</a>
    <script>host.attachShadow({ mode: "open" }).innerHTML = \`${button("Inner")}\`</script>`,
    `[click: "li:last-child button", {click: p, clicks: 2}, {click: p, button: right},
      {click: "[onmousedown]", modifiers: [Shift]}, click: "[onmouseenter]", click: button "Inner",
      click: {role: button, within: iframe}, click: iframe + button, click: "[href='/next']", click: button]`,
    { routes: { "/frame": button("Save", "frame"), "/next": button("Done") } },
  );
  expect(text).toMatchInlineSnapshot(`
    "- click: { role: button, name: Add, within: { role: listitem, has_text: Assam } }
    - click: text "Rename me"
      clicks: 2
    - click: text "Rename me"
      button: right
    - click: button "Vanish"
      modifiers: [ Shift ]
    - click: button "Following"
    - click: button "Inner"
    - click: { role: button, name: Save, within: 'iframe[title="Billing"]' }
    - click: { role: button, name: Save, css: body:has(iframe) * }
    - click: link "Next"
    - click: button "Done""
  `);
});

test("only the hovers, field clicks and scrolls that a later step needs are written", async () => {
  const { text } = await record(
    `<style>nav li { width: 90px; position: relative } nav ul ul { display: none; position: absolute; left: 50px; top: 0; margin: 0 }
      nav li:hover > ul { display: block } td button { visibility: hidden } tr:hover button { visibility: visible }</style>
    <nav><ul><li id=a>About<ul><li>Us</ul><li id=b>Products<ul><li><a href=#>Tea</a><ul><li>${button("Green")}</ul></ul></ul></nav>
    <table><tr><td>Sencha<td>${button("Edit", "1")}<tr><td>Assam<td>${button("Edit", "2")}</table>
    <p><button onmouseenter="setTimeout(() => (menu.hidden = false), 100)">Account</button>
    <span id=menu hidden style="position: absolute">${button("Sign out")}</span></p>
    <p><label>Unused <input></label><label>Day <input onclick="days.hidden = false"></label><span id=days hidden>${button("5")}</span></p>
    <div id=list role=list aria-label=Orders style="height: 200px; overflow: auto; position: relative"><div style="height: 3000px"></div><div id=rows></div></div>
    <script>(list.onscroll = () => { const first = Math.floor(list.scrollTop / 30); rows.innerHTML = [0, 1, 2, 3, 4, 5, 6].map((n) =>
      \`<button style="position: absolute; top: \${(first + n) * 30}px" onclick="saw(\${first + n})">Order \${first + n}</button>\`).join("") })()</script>`,
    `[hover: "#a", hover: "#b", hover: link "Tea", click: button "Green", hover: cell "Sencha", hover: cell "Assam", click: button "Edit",
      hover: button "Account", click: button "Sign out", click: label "Unused", click: label "Day", click: button "5",
      {scroll: "#list", by: {y: 600}}, click: button "Order 22"]`,
  );
  expect(text).toMatchInlineSnapshot(`
    "- hover: text "Products"
    - hover: link "Tea"
    - click: button "Green"
    - hover: cell "Assam"
    - click: button "Edit"
    - hover: button "Account"
    - click: button "Sign out"
    - click: textbox "Day"
    - click: button "5"
    - scroll: list "Orders"
      until: button "Order 22"
    - click: button "Order 22""
  `);
});

test.runIf(FULL)("keys that choose, send or command are steps, and a replay waits for late suggestions", async () => {
  const { text, seen } = await record(
    `<label>City <input id=city></label><ul id=cities role=listbox hidden></ul><textarea id=chat aria-label=Chat></textarea>
    <label>Old <input onkeyup="echo.textContent = value"></label><p id=echo></p><div id=body contenteditable aria-label=Body></div>
    <script>let at = -1, timer;
    city.oninput = () => { clearTimeout(timer); timer = setTimeout(() => { cities.innerHTML = "<li role=option>Paris<li role=option>Parma"; cities.hidden = false }, 200) };
    city.onkeydown = ({ key }) => { if (key === "ArrowDown") at++; if (key === "Enter") saw(cities.children[at]?.textContent) };
    chat.onkeydown = (event) => { if (event.key === "Enter" && !event.shiftKey) { event.preventDefault(); saw(chat.value); chat.value = "" } };
    onkeydown = (event) => { if (event.ctrlKey && event.key === "s") { event.preventDefault(); saw(echo.textContent + body.textContent) } }</script>`,
    `[{verb: type, text: lost}, {type: "#city", text: Par}, wait: option "Parma", {press: ArrowDown, times: 2}, press: Enter,
      {type: "#chat", text: x}, press: Shift+Enter, {verb: type, text: "y\\nz\\n"}, {type: label "Old", text: ab},
      {type: "#body", text: "Hi\\nthere"}, press: Control+s, press: Escape]`,
  );
  expect(seen).toEqual(["Parma", "x\ny", "z", "abHithere"]);
  expect(text).toMatchInlineSnapshot(`
    "- fill: textbox "City"
      text: Par
    - wait: option "Paris"
    - press: ArrowDown
      times: 2
    - press: Enter
    - fill: textbox "Chat"
      text: |-
        x
        y
    - press: Enter
    - fill: textbox "Chat"
      text: z
    - press: Enter
    - type: textbox "Old"
      text: ab
    - fill: textbox "Body"
      text: |-
        Hi
        there
    - press: Control+s
    - press: Escape"
  `);
});

test("widgets get the steps that a person would write, and a replay waits for a dialog that slides in", async () => {
  const { text, seen } = await record(
    `<style>.cover { position: fixed; inset: 0 } #panel { width: 200px; transform: translateY(90px); transition: transform .4s } .in #panel { transform: none }</style>
    <div id=box style="width: 300px" onmousedown="teas.hidden = false"><input role=combobox aria-label=Tea style="width: 2px"></div>
    <p id=teas hidden>${button("Oolong")}</p>
    <button onclick="shade.hidden = false; setTimeout(() => { modal.hidden = false; modal.offsetTop; modal.className += ' in' }, 300)">Open</button>
    <div id=shade class=cover hidden></div>
    <div id=modal class=cover role=dialog aria-modal=true hidden><div id=panel ontransitionend="title = 'Still'"><h2>About</h2><input aria-label=Note></div></div>
    <script>onkeydown = ({ key }) => { if (key === "Escape") saw(panel.title) }</script>`,
    `[click: "#box", click: button "Oolong", click: button "Open", wait: "#shade", {mouse: move, position: {x: 150, y: 20}},
      wait: "[title=Still]", {type: label "Note", text: a}, press: Escape]`,
  );
  expect(seen).toEqual(["Oolong", "Still"]);
  expect(text).toMatchInlineSnapshot(`
    "- click: combobox "Tea"
    - click: button "Oolong"
    - click: button "Open"
    - fill: textbox "Note"
      text: a
    # Waits until the dialog has stopped moving.
    - hover: heading "About"
    - press: Escape"
  `);
});

test("a page that moves under a resting pointer is not hovered, and a frame that leaves does not spoil a target", async () => {
  const leaves = (frame: string) => `<button onpointerdown="saw('${frame}'); ${frame}.remove()">`;
  const { text } = await record(
    `<div><button onclick="this.remove()">Begin</button><span onmouseenter="late.hidden = false">Under the pointer</span>
      <div><div><b id=late hidden>${button("Late")}</b></div></div></div>
    <iframe id=ad src=/ad></iframe>${leaves("ad")}Dismiss</button><iframe src=/form></iframe><nav>${button("Save")}</nav>`,
    `[wait: text "Advert", click: button "Begin", wait: button "Late", click: button "Late", click: button "Dismiss", click: nav button]`,
    { routes: { "/ad": "<p>Advert</p>", "/form": button("Save", "frame") } },
  );
  expect(text).toMatchInlineSnapshot(`
    "- click: button "Begin"
    - click: button "Late"
    - click: button "Dismiss"
    - click: { role: button, name: Save, within: { role: navigation } }"
  `);
});

test.runIf(FULL)("drags, files and dialogs", async () => {
  const { text, file, seen } = await record(
    `<p draggable=true id=card>Card</p>
    ${["Doing", "Done"].map((name) => `<div class=column><h2>${name}</h2><div class=cards style="height: 40px" ondragover="return false" ondrop="this.append(card); saw('${name}')"></div></div>`).join("")}
    <div role=slider aria-label=Price style="width: 20px; height: 20px" onpointerdown="setPointerCapture(event.pointerId)"
      onpointermove="if (event.buttons) style.marginLeft = event.x - 18 + 'px'" onpointerup="saw(event.x)"></div>
    <input type=file id=hidden hidden onchange="saw(files[0].name)"><button onclick="document.all.hidden.click()">Attach</button>
    <a href=/orders.csv>Export</a><button onclick="saw(confirm('Sure?')); saw(prompt('Name?'))">Ask</button>`,
    `[{drag: "#card", to: ".column:nth-of-type(2) .cards"}, {drag: slider, by: {x: 120}}, {upload: button "Attach", files: files/note.txt},
      download: link "Export", click: button "Ask", dialog: dismiss, {dialog: accept, text: Ada}]`,
    { routes: { "/orders.csv": ({ html }) => html("a,b", 200, { "content-disposition": "attachment" }) } },
  );
  expect(text).toMatchInlineSnapshot(`
    "- drag: text "Card"
      to: { css: div.cards, within: { css: div.column, has_text: Done } }
    - drag: slider "Price"
      by: { x: 120 }
    - upload: button "Attach"
      files: FOLDER/files/note.txt
    - download: link "Export"
    - click: button "Ask"
    - dialog: dismiss
    - dialog: accept
      text: Ada"
  `);
  expect(seen).toMatchInlineSnapshot(`
    [
      "Done",
      "138",
      "note.txt",
      "false",
      "Ada",
    ]
  `);
  expect(readFileSync(file, "utf8")).toContain("files: ../files/note.txt");
});

test.runIf(FULL)("tabs and the address bar are steps, and the navigations that a page makes are not", async () => {
  const { text } = await record(
    `<a href=/help target=_blank>Help</a><button onclick="window.open('/pay')">Pay</button><a href=/two>Two</a>${button("Main")}`,
    `[click: link "Help", select_page: help, click: button "Thanks", close_page, click: button "Pay", select_page: pay, click: button,
      select_page: 0, click: link "Two", click: button "Return", click: link "Two", wait: button "Return", reload, back,
      navigate: /help, click: button]`,
    {
      routes: {
        "/help": button("Thanks"),
        "/pay": `<button onclick="saw('paid'); window.close()">Confirm</button>`,
        "/two": `<button onclick="history.back()">Return</button>`,
      },
    },
  );
  expect(text).toMatchInlineSnapshot(`
    "- click: link "Help"
    - select_page: /help
    - click: button "Thanks"
    - close_page
    - click: button "Pay"
    - select_page: /pay
    - click: button "Confirm"
    - select_page: 0
    - click: link "Two"
    - click: button "Return"
    - click: link "Two"
    - reload
    - back
    - navigate: /help
    - click: button "Thanks""
  `);
});

test("no part of a password or of the project's secret is ever told", async () => {
  const [password, key] = ["lantern-9981", "zq7-harbour-key"];
  const { text, versions, seen } = await record(
    `<form onsubmit="saw(word.value + ' ' + note.value); return false"><label>Note <input id=note></label>
    <label>Word <input id=word type=password></label><b onclick="word.type = 'text'">Show</b><button>Go</button></form>`,
    `[{type: "#note", text: "use ${key} now"}, {type: "#word", text: lant}, click: b, click: "#word", {verb: type, text: "ern-9981\\n"}]`,
    { setup: { vars: { api_key: key } }, env: { TEST_WORD: password, TEST_NOTE: key } },
  );
  expect(seen).toEqual([`${password} use ${key} now`]);
  expect(versions.join()).not.toMatch(/use z|lan|9981|harbour/);
  expect(text).toMatchInlineSnapshot(`
    "- fill: textbox "Note"
      text: use \${note} now
    - fill: label "Word"
      text: \${word}
    - click: text "Show"
    - press: Enter
      target: textbox "Word""
  `);
});

test("a step that cannot be written is told of, later ones are kept, and the end leaves no half of a secret", async () => {
  const { session, act, lost, finish } = await startRecording(`<p>Text</p>${button("Next")}<input aria-label=Key>`, {
    setup: { vars: { api_key: "zq7-harbour-key" } },
    env: { TEST_KEY: "any" },
  });
  await act("[hover: p]");
  const world = (await session.browser()).currentPage!.main.currentWorld!;
  await world.run(`function() {
    Object.defineProperty(PointerEvent.prototype, "isPrimary", { configurable: true, get() { throw new Error("broken") } }) }`);
  await act("[click: p, click: p]");
  await world.run(`function() { Object.defineProperty(PointerEvent.prototype, "isPrimary", { value: true }) }`);
  await act("[click: button, {type: input, text: zq7-harbour-k}]");
  expect(lost.splice(0)).toEqual(["the recorder failed: Error: broken"]);
  expect((await finish()).text).toBe('- click: button "Next"\n- fill: textbox "Key"\n  text: ${key}');
});
