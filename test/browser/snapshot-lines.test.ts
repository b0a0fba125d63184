// Every line of a snapshot, without its ref, is a target for that very element, unless another line reads the same.
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { Redactor } from "../../base/secrets/redactor.ts";
import { Deadline } from "../../base/time/deadline.ts";
import { navigate } from "../../browser/model/navigation.ts";
import type { Page } from "../../browser/model/page.ts";
import { keyOf } from "../../browser/model/world.ts";
import { type SnapshotOptions, takeSnapshot } from "../../browser/reading/snapshot.ts";
import { handleOf, listPage } from "../../browser/targets/listed.ts";
import { locate } from "../../browser/targets/locate.ts";
import { parseTarget } from "../../dsl/targets/parse.ts";
import { writeTarget } from "../../dsl/targets/write.ts";
import { startBrowser } from "../support/browser.ts";
import { seeded } from "../support/sample.ts";
import { component } from "../support/scenarios.ts";
import { serve } from "../support/site.ts";

const SECRET = "plum-7731-kiwi";
const HEAD = `<title>T</title><style>.hand{cursor:pointer}.icon::before{content:"\\f0c9"}.far::before{content:"\\F0335"}
  .loud{text-transform:uppercase}a,button,div,li,span{min-width:9px;min-height:9px}</style>${component("x-box", "<div><slot></slot></div>")}`;
const REF = / \[(sr-[0-9a-f]{12}:e\d+)\]/;
const deadline = new Deadline(Infinity);
let page: Page;
let origin: string;
let served = "";

beforeAll(async () => {
  ({ origin } = await serve({ "/": ({ html }) => html(HEAD + served) }));
  const redactor = new Redactor();
  redactor.add(SECRET);
  page = await (await (await startBrowser())({ redactor })).page(deadline);
});

const find = async (target: string) =>
  (await locate(page, parseTarget(target), deadline, { inReach: true, prefersLines: true })).elements.map(keyOf);
const countOf = async (target: string) => (await locate(page, parseTarget(target), deadline)).elements.length;

/** The page's lines without their refs, once each has been tried as a target. */
async function provenLines(markup: string, options: SnapshotOptions = {}): Promise<string[]> {
  served = markup;
  await navigate(page, `${origin}/`, deadline);
  const { text = "" } = await takeSnapshot(page, { ...options, textOnly: true, max: 1000 }, new Deadline(5000));
  expect(text).not.toMatch(/\p{Co}/u);
  expect(text).not.toContain(SECRET);
  const request = {
    hidden: options.includeHidden === true,
    rects: false,
    selectors: false,
    text: options.includeText === true,
  };
  const { items } = await listPage(page, request, undefined, deadline);
  const lines = text.split("\n").slice(1);
  const bare = lines.map((line) => line.replace(REF, ""));
  for (const [index, line] of lines.entries()) {
    const target = bare[index]!.trim();
    const query = parseTarget(target);
    expect(parseTarget(writeTarget(query))).toEqual(query);
    const ref = REF.exec(line)?.[1];
    const meant = ref
      ? [page.context.refs.element(ref, page)]
      : items.filter((item) => target.startsWith(`${item.line.role} ${JSON.stringify(item.line.name)}`)).map(handleOf);
    if (bare.filter((other) => other.trim() === target).length > 1) continue;
    const found = await find(target);
    expect(found, `${target} in\n${text}`).toHaveLength(1);
    expect(meant.map(keyOf), `${target} in\n${text}`).toContain(found[0]);
  }
  return bare;
}

const node = (x: number, label: string) =>
  `<g transform="translate(${x},9)"><rect class=body width=90 height=30 /><g><text x=9 y=20 pointer-events=none>${label}</text></g></g>`;

test.for<[string, string, string[], SnapshotOptions?]>([
  ["a wrapper and what it holds", `<div class=hand><div>inject</div></div>`, ['generic "inject"']],
  [
    "a diagram's nodes, and not the canvas, have their labels",
    `<div tabindex=0 id=chart><svg>${node(0, "start")}${node(120, "end")}</svg></div>
     <script>for (const body of document.querySelectorAll(".body")) body.addEventListener("mousedown", () => {})</script>`,
    ['generic "" id="chart"', 'generic "start"', 'generic "end"'],
  ],
  [
    "controls with no readable name",
    `<a href=# id=menu class=icon></a><button data-testid=bin class=far></button><button title=Undo class=icon></button>
     <button class=far>Save</button><button><b aria-hidden=true>×</b></button><ul><li tabindex=0>New</ul><button></button>`,
    [
      'link "" id="menu"',
      'button "" testid="bin"',
      'button "" title="Undo"',
      'button "Save"',
      'button "×"',
      'listitem "New"',
      'button "" testid="" title=""',
    ],
  ],
  [
    "states",
    `<button aria-expanded=true>A</button><button aria-pressed=true disabled>B</button><p role=tab aria-selected=true>C</p>
     <input aria-label=D aria-invalid=true><input aria-label=E type=email value=x><input aria-label=F required>
     <details open><summary>G</summary></details><p role=checkbox aria-checked=mixed>H</p>`,
    [
      'button "A" expanded',
      'button "B" pressed disabled',
      'tab "C" selected',
      'textbox "D" invalid',
      'textbox "E" value="x" invalid',
      'textbox "F"',
      'button "G" expanded',
      'checkbox "H" mixed',
    ],
  ],
  [
    "twins that differ only in a state say so",
    `<input type=checkbox aria-label=A checked><input type=checkbox aria-label=A>`,
    ['checkbox "A" checked', 'checkbox "A" unchecked'],
  ],
  [
    "only a row is called a row",
    `<table><tr><td>Tea<td><button aria-label=Drop>x</button><tr tabindex=0><td>Rum<td><button>Drop</button></table>
     <ul><li>Jam <button>Drop</button></ul><div>Oil <button>Drop</button></div>
     <article aria-label=Post>One <a href=#>More</a></article><article aria-label=Post>Two <a href=#>More</a></article>`,
    [
      'row "Tea x"',
      '  button "Drop"',
      'row "Rum Drop"',
      '  button "Drop"',
      'listitem "Jam Drop"',
      '  button "Drop"',
      'generic "Oil Drop"',
      '  button "Drop"',
      'article "Post" text="One More"',
      '  link "More"',
      'article "Post" text="Two More"',
      '  link "More"',
    ],
  ],
  [
    "names that are masked, cut, or belong to another element",
    `<button>Key ${SECRET}</button><a href=#>${"a".repeat(210)}</a><input type=password aria-label=Pin value=1234>
     <ul><li tabindex=0><ul><li>Deep</ul></ul>`,
    [
      'button "Key [redacted]"',
      `link "${"a".repeat(200)}… 10 more"`,
      'textbox "Pin" value=[redacted]',
      'listitem "Deep" id=""',
    ],
  ],
  [
    "text that a component repeats out of a reader's hearing",
    `<p>Tea</p><x-box aria-hidden=true>Tea</x-box><x-box>Rum</x-box><button>Go</button>`,
    ['text "Tea" plain', 'text "Rum"', 'button "Go"'],
    { includeText: true },
  ],
  [
    "the page's text and cells, each once",
    `<h1>Bill</h1><p>Read the <a href=#>terms</a> first</p><div>Total: <p><b>42</b></p>due</div><label>Town <input></label>
     <p>Pay</p><button>Pay</button><p hidden>No</p><table><tr><th>Item<th>Price<tr><td><a href=#>Tea</a><td>9.50</table>`,
    [
      'heading "Bill"',
      'text "Read the terms first"',
      'link "terms"',
      'text "Total:" plain',
      'text "42"',
      'text "due" plain',
      'textbox "Town"',
      'text "Pay" plain',
      'button "Pay"',
      'row "Item Price"',
      '  columnheader "Item"',
      '  columnheader "Price"',
      'row "Tea 9.50"',
      '  cell "Tea"',
      '  link "Tea"',
      '  cell "9.50"',
    ],
    { includeText: true },
  ],
])("%s", async ([, markup, lines, options]) => expect(await provenLines(markup, options)).toEqual(lines));

test("what a target matched before, it still matches, and twins stay ambiguous", async () => {
  await provenLines(`<div class=hand><div>inject</div></div><p>Pay</p><button>Pay</button><button disabled>Pay</button>
    <button>Close</button><iframe srcdoc="<button><b aria-hidden=true>Close</b></button>"></iframe><a href=# aria-label=Home>Logo</a>`);
  const targets = ['generic "inject"', 'button "Close"', 'link "Logo"'];
  expect(await Promise.all(targets.map(countOf))).toEqual([2, 1, 0]);
  expect([(await find('button "Pay"')).length, (await find('text "Pay"')).length]).toEqual([2, 3]);
});

test("a line cannot be used to guess a secret value", async () => {
  await provenLines(`<input type=password aria-label=Pin value=1234><input aria-label=Key value=${SECRET}>`);
  expect([await find('textbox "Pin" value="1234"'), await find(`textbox "Key" value="${SECRET}"`)]).toEqual([[], []]);
});

test("a detail that is not one is refused, and a quoted ref is only text", () => {
  for (const rest of ["sideways", 'colour="red"', "checked=", 'value="open', "constructor"])
    expect(() => parseTarget(`button "A" ${rest}`)).toThrow("goes on after its name");
  const value = "[sr-0123456789ab:e1]";
  expect(parseTarget(`textbox "A" value="${value}"`)).toEqual({ role: "textbox", name: "A", details: { value } });
});

// Few words, so that names collide.
const word = fc.constantFrom(
  "Save",
  "Save",
  "save",
  "Tea",
  'a "b" \\',
  "/x/",
  "",
  "\ue001",
  "Tea \u{f0001}",
  SECRET,
  "long ".repeat(45),
);
const ATTRIBUTES =
  `class=hand class=icon class=loud tabindex=0 onclick=; id=one data-testid=two title=Tea aria-label=Save
  aria-expanded=true aria-pressed=true aria-selected=true aria-invalid=true disabled checked hidden aria-hidden=true inert
  placeholder=Save`.split(/\s+/);
const attributes = fc.subarray(ATTRIBUTES, { maxLength: 2 }).map((some) => some.join(" "));
const SHAPES = [
  ...["div", "div", "span", "p", "button", "h2", "label", "section", "x-box"].map((tag) => `<${tag} @>#</${tag}>`),
  ...["alert", "dialog", "tab", "menuitem", "group"].map((role) => `<div role=${role} @>#</div>`),
  "<a href=/ @>#</a>",
  "<ul><li @>#</ul>",
  "<table><tr @><td>#<td>Tea</table>",
  "<input @>#",
  "<input type=checkbox @>#",
  "<input value=Tea @>#",
  "<img alt=Save width=9 height=9 @>#",
];
const { part } = fc.letrec<{ part: string }>((tie) => ({
  part: fc.oneof({ maxDepth: 3 }, word, {
    weight: 3,
    arbitrary: fc
      .tuple(fc.constantFrom(...SHAPES), attributes, fc.array(tie("part"), { maxLength: 2 }))
      .map(([shape, own, inner]) => shape.replace("@", own).replace("#", () => inner.join(" "))),
  }),
}));

test("on seeded pages, every line finds its element", { timeout: 600_000 }, async () => {
  const view = fc.record({ includeText: fc.boolean(), includeHidden: fc.boolean() });
  let tried = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(part, { minLength: 1, maxLength: 12, size: "max" }), view, async (parts, options) => {
      tried += (await provenLines(`<button>First</button>${parts.join("")}`, options)).length;
    }),
    seeded(40),
  );
  expect(tried).toBeGreaterThan(150);
});
