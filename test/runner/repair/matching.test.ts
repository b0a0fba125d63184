import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { afterChange } from "./changing.ts";

const WRONG = `onclick="saw('wrong')"`;
const form = (save, field = "<label>Title <input name=title></label>") =>
  `<form onsubmit="return false"><h1>Edit</h1>${field}<button type=button ${WRONG}>Cancel</button>${save}</form>`;
const rows = (names, button = "Delete") =>
  `<table>${names.map((name) => `<tr><td>${name}<td><button class=go onclick="${name === "Ada" ? "" : "saw('wrong')"}">${button}</button>`).join("")}</table>`;
const cards = (names) =>
  names.map((name) => `<div><b>${name}</b><p><button id=buy-${name}>Buy</button></div>`).join("");
const dialog = (title, id) => `<dialog open><h2>${title}</h2><button id=${id}>OK</button></dialog>`;
const SAVE = ['click: button "Save"', form("<button class=primary>Save</button>")];
const ADA = "click: { role: button, name: Delete, within: { role: row, has_text: Ada } }";

/** The step, the page before, the page after, and the step as it must be repaired. */
const REPAIRED = {
  synonym: [...SAVE, form("<button class=primary>Apply changes</button>"), 'click: button "Apply changes"'],
  "more-words": [...SAVE, form("<button class=primary>Save note</button>"), 'click: button "Save note"'],
  "same-id": [
    'click: button "Go"',
    form("<button id=go>Go</button>"),
    form("<button id=go>We trot</button>"),
    'click: button "We trot"',
  ],
  "same-form": [...SAVE, form("<button class=primary>Finish</button>"), 'click: button "Finish"'],
  restyled: [...SAVE, form("<button class=large>Save note</button>"), 'click: button "Save note"'],
  "id-of-the-verb": [
    'click: button "Copy link"',
    "<button id=copy>Copy link</button>",
    "<button id=copy>Copy address</button>",
    'click: button "Copy address"',
  ],
  "same-href": ['click: link "Pricing"', "<a href=#/buy>Pricing</a>", "<a href=#/buy>Plans</a>", 'click: link "Plans"'],
  "same-panel": [
    'click: tab "Activity"',
    "<button role=tab aria-controls=activity>Activity</button>",
    "<button role=tab aria-controls=activity>Timeline</button>",
    'click: tab "Timeline"',
  ],
  "search-box": [
    '{ fill: placeholder "Search", text: x }',
    "<input type=search placeholder=Search>",
    "<input type=search placeholder=Anything?>",
    '{ fill: placeholder "Anything?", text: x }',
  ],
  "new-id": [
    'click: "#save"',
    form("<button id=save>Save</button>"),
    form("<button id=store>Save</button>"),
    'click: "#store"',
  ],
  "new-role": [...SAVE, form("<a href=#>Save</a>"), 'click: link "Save"'],
  "inner-text": [
    'click: text "Save"',
    form("<button><b>Save</b></button>"),
    form("<button><b>Update</b></button>"),
    'click: text "Update"',
  ],
  label: [
    '{ fill: label "Title", text: x }',
    form(""),
    form("", "<label>Slogan <input name=title></label>"),
    '{ fill: label "Slogan", text: x }',
  ],
  moved: [
    "click: { role: button, name: Save, within: header }",
    "<header><button>Save</button></header><footer>End</footer>",
    "<header>Top</header><footer><button>Save</button></footer>",
    "click: { role: button, name: Save }",
  ],
  "own-section": [
    "click: { role: button, name: Save, within: '#b' }",
    "<p id=a><button>Save</button><p id=b><button>Save</button>",
    `<p id=a><button ${WRONG}>Save</button><p id=b><button>Apply</button>`,
    "click: { role: button, name: Apply, within: '#b' }",
  ],
  "namesake-link": [
    SAVE[0],
    `<a href=# ${WRONG}>Save</a>${SAVE[1]}`,
    `<a href=# ${WRONG}>Save</a>${form("<button class=primary>Update</button>")}`,
    'click: button "Update"',
  ],
  "own-row": [ADA, rows(["Bob", "Ada"]), rows(["Ada", "Bob"], "Remove"), ADA.replace("Delete", "Remove")],
  frame: [
    SAVE[0],
    '<iframe srcdoc="<button>Save</button>"></iframe>',
    '<iframe srcdoc="<button>Update</button>"></iframe>',
    'click: button "Update"',
  ],
  "read-value": [
    '{ assert_text: testid "total", equals: "7" }',
    "<p>Total <b data-testid=total>7</b>",
    "<p>Total <b data-testid=order-sum>7</b>",
    '{ assert_text: testid "order-sum", equals: "7" }',
  ],
};

/** The step, the page before, and the page after. No repair may be tried. */
const REFUSED = {
  gone: [...SAVE, form("")],
  destructive: [...SAVE, form("<button class=primary>Delete</button>")],
  "other-language": [...SAVE, form("<button class=primary>Löschen</button>")],
  "unknown-word": [...SAVE, form("<button class=primary>Obliterate</button>")],
  "id-of-a-place": [SAVE[0], form("<button id=main>Save</button>"), form("<button id=main>Obliterate</button>")],
  "id-of-the-object": [
    'click: button "Open ticket"',
    "<button id=ticket>Open ticket</button>",
    "<button id=ticket>Escalate ticket</button>",
  ],
  forgotten: [...SAVE, form("<button class=primary>Apply changes</button>")],
  "new-subject": [...SAVE, form("<button class=primary>Apply coupon</button>")],
  notice: [SAVE[0], "<p>Note</p><button>Save</button>", "<p>It could not be loaded</p><button>OK</button>"],
  "far-synonym": [
    SAVE[0],
    "<h1>Note</h1><p><button>Save</button>",
    "<h1>Note</h1><nav>Sizes <button>Apply</button></nav>",
  ],
  "does-more": [...SAVE, form("<button class=primary>Save and publish</button>")],
  "split-in-two": [...SAVE, form("<button class=primary>Save note</button><button class=primary>Save page</button>")],
  "only-hidden": [...SAVE, form("<button class=primary hidden>Save</button><button class=primary>Update</button>")],
  "was-there": [
    'click: button "Save"',
    form("<button>Save</button><button>Apply</button>"),
    form("<button>Apply</button>"),
  ],
  opposite: ['click: button "Enable"', "<button id=toggle>Enable</button>", "<button id=toggle>Disable</button>"],
  undoing: ['click: button "Pin"', "<button id=pin>Pin</button>", "<button id=pin>Unpin</button>"],
  "other-row": [ADA, rows(["Ada", "Bob"]), rows(["Bob"])],
  "other-row-by-place": ["click: { css: button.go, nth: 1 }", rows(["Bob", "Ada"]), rows(["Bob"])],
  "other-card": ['click: "#buy-a"', cards(["a", "b"]), cards(["c", "b"])],
  "only-card": ['click: "#buy-a"', cards(["a"]), cards(["c"])],
  "other-section": [
    "click: { role: button, name: Delete, within: main }",
    "<main><button>Delete</button></main><aside><button><i></i>Delete</button></aside>",
    "<main>Empty</main><aside><button><i></i>Delete</button></aside>",
  ],
  "other-dialog": ['click: "#rename"', dialog("Rename it?", "rename"), dialog("Erase it all?", "go")],
  "other-field": ['{ fill: label "Title", text: x }', form(""), form("", "<label>Nickname <input name=nick></label>")],
  "other-link": ['click: link "Sencha"', "<a href=#/sencha>Sencha</a>", "<a href=#/assam>Sencha tin</a>"],
  "own-data": [
    '{ fill: input, text: Orders }\n  - click: link "Orders"',
    "<input><a href=#/7>Orders</a>",
    "<input oninput=event.stopPropagation()><a href=#/7>Untitled</a>",
  ],
  "expected-text": ['assert_visible: heading "Thank you"', "<h1 id=h>Thank you</h1>", "<h1 id=h>Error</h1>"],
  "expected-button": ['assert_visible: button "Save"', SAVE[1], form("<button class=primary>Apply</button>")],
  "expected-class": ["{ assert_text: li.done, equals: Milk }", "<li id=a class=done>Milk", "<li id=a class=open>Milk"],
  "expected-place": [
    "{ assert_text: { css: li, within: '#done' }, equals: Milk }",
    "<ul id=done><li id=a>Milk</ul><ul></ul>",
    "<ul id=done></ul><ul><li id=a>Milk</ul>",
  ],
  "expected-state": [
    "assert_visible: { role: checkbox, checked: true }",
    "<input id=a type=checkbox checked>",
    "<input id=a type=checkbox>",
  ],
  "expected-status": ['{ assert_text: "#success", contains: Pay }', "<p id=success>Payment", "<p id=error>Payment"],
};

const cases = Object.entries({ ...REPAIRED, ...REFUSED });
const playbook = (name, step) => `steps:\n  - navigate: /${name}\n  - ${step}\n`;
let changed, fix;
beforeAll(async () => {
  const tripwire = (name) => (name in REFUSED ? `<script>onclick = oninput = () => saw("${name}")</script>` : "");
  changed = await afterChange(
    Object.fromEntries(cases.map(([name, [, before, after]]) => [name, [before, tripwire(name) + after]])),
    Object.fromEntries(cases.map(([name, [step]]) => [`playbooks/${name}.yaml`, playbook(name, step)])),
  );
  const memory = path.join(changed.cwd, ".snapref/targets");
  for (const name of fs.readdirSync(memory)) if (name.startsWith("forgotten-")) fs.rmSync(path.join(memory, name));
  fix = await changed.cli("fix", "--apply");
}, 180_000);

test.each(Object.entries(REPAIRED))("repaired: %s", (name, [, , , repaired]) => {
  expect(changed.read(`playbooks/${name}.yaml`).toString(), JSON.stringify(changed.errorOf(name))).toBe(
    playbook(name, repaired),
  );
  expect(changed.errorOf(name).meant).toEqual({
    target: expect.any(String),
    why: expect.stringMatching(/^it (has|is) /),
  });
});

test.each(Object.entries(REFUSED))("refused: %s", (name, [step]) => {
  expect(changed.read(`playbooks/${name}.yaml`).toString()).toBe(playbook(name, step));
  expect(fix.stdout).toContain(`× playbooks/${name}.yaml: no `);
});

test("no other control is tried, and the failures that remain decide the exit code", () => {
  expect([changed.site.seen, fix.code]).toEqual([[], 1]);
});

test("a failure says what is probably meant, and why, or what stands in the element's place", () => {
  expect(changed.failing.stdout).toMatch(
    /probably +button "Apply changes" is meant\n +it has the same role, class, form and place .*next to "Cancel"\n +`snapref fix` can try it/,
  );
  expect(changed.errorOf("expected-button").meant.doubt).toBe("that could change what the step expects");
  expect(changed.errorOf("destructive").meant).toBeUndefined();
  expect(changed.errorOf("destructive").hint).toContain('button "Delete" is in its place');
});

test("fix says so when it remembers nothing of a test", () => {
  expect(fix.stdout.match(/\S+(?=: no passing run of it is remembered)/g)).toEqual(["playbooks/forgotten.yaml"]);
});
