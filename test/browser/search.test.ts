// A search looks only at the elements that can have a target's role or text. It must find what a look at all would.
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { Deadline } from "../../base/time/deadline.ts";
import { navigate } from "../../browser/model/navigation.ts";
import type { Page } from "../../browser/model/page.ts";
import { locate } from "../../browser/targets/locate.ts";
import { type Query, ROLES } from "../../browser/targets/query.ts";
import { startBrowser } from "../support/browser.ts";
import { seeded } from "../support/sample.ts";
import { component } from "../support/scenarios.ts";
import { serve } from "../support/site.ts";

const deadline = new Deadline(Infinity);
let page: Page;
let origin: string;
let served = "";

beforeAll(async () => {
  ({ origin } = await serve({ "/": ({ html }) => html(served) }));
  page = await (await (await startBrowser())({})).page(deadline);
});

async function show(markup: string) {
  served = markup;
  await navigate(page, `${origin}/`, deadline);
}

const nodesOf = async (query: Query) => (await locate(page, query, deadline)).elements.map(({ node }) => node);

const TAGS =
  `a abbr address area article aside b blockquote button canvas caption code datalist dd del details dfn dialog
  div dl dt em fieldset figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr img input ins label legend li link main mark
  math menu meter nav ol optgroup option output p progress s search section select span strong sub summary sup svg table
  tbody td textarea tfoot th thead time tr ul x-own`.split(/\s+/);
const TYPES = "button checkbox color date email file image number password radio range reset search submit".split(" ");

test.for([
  ["a plain page", ""],
  ["a page with a shadow root", `${component("x-box", "<button>In</button><slot></slot>")}<x-box></x-box>`],
])("on %s, each role finds all the elements that have it", async ([, more]) => {
  const attributes = [{}, { href: "#", "aria-label": "A" }, { contenteditable: "" }, { role: "none", tabindex: 0 }];
  const elements = [
    ...TAGS.flatMap((tag) => [...attributes, { role: "unknown" }].map((own) => [tag, own])),
    ...TYPES.flatMap((type) => [{ type }, { type, list: "l" }, { type, switch: "" }].map((own) => ["input", own])),
    ...[...ROLES].map((role) => ["div", { role: `unknown ${role.toUpperCase()}` }]),
    ["select", { multiple: "" }],
    ["th", { scope: "row" }],
  ];
  await show(`<body>${more}<table role=grid><tr><td>1</table><script>
    for (const [tag, attributes] of ${JSON.stringify(elements)}) {
      const element = document.body.appendChild(document.createElement(tag));
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    }</script>`);
  const all = await nodesOf({ css: "*", includeHidden: true });
  const roles = await Promise.all(all.map(async (node) => (await page.main.call("identify", node, false)).role));
  expect(new Set(roles).size).toBe(ROLES.size - 1);
  for (const role of new Set(roles))
    expect(await nodesOf({ role, includeHidden: true }), role).toEqual(all.filter((_, at) => roles[at] === role));
});

const WORDS = ["Sa", "ve", "Save", " all ", "straße", "ΟΔΟΣ", "a\u00adll", "\n", "Save all"];
const SHAPES = [
  "<b>#</b>",
  "<p>#</p>",
  "<span hidden>#</span>",
  "<span style='visibility:hidden'>#</span>",
  "<i style='visibility:visible'>#</i>",
  "<span style='text-transform:uppercase'>#</span>",
  "<span style='text-transform:lowercase'>#</span>",
  "<span style='display:contents'>#</span>",
  "<x-box>#</x-box>",
  "<button>#</button>",
  "<input type=submit value=Save>#",
  "<select><option>Sa<option selected>Save</select>#",
];
const { part } = fc.letrec<{ part: string }>((tie) => ({
  part: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(...WORDS),
    fc
      .tuple(fc.constantFrom(...SHAPES), fc.array(tie("part"), { maxLength: 3 }))
      .map(([shape, inner]) => shape.replace("#", inner.join(""))),
  ),
}));
const TEXTS = ["Save", "SAVE", "save", "Save all", "SAVE ALL", "all", "Save in", "STRASSE", "straße", "οδος", "ve"];

test("on seeded pages, a text finds what the pattern for it finds", { timeout: 600_000 }, async () => {
  let found = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(part, { minLength: 4, maxLength: 12 }), async (parts) => {
      await show(component("x-box", "<slot></slot> in") + parts.map((each) => `<div>${each}</div>`).join(""));
      for (const text of TEXTS) {
        const expected = await nodesOf({ text: { source: `^${text}$`, flags: "" } });
        expect(await nodesOf({ text }), text).toEqual(expected);
        found += expected.length;
      }
    }),
    seeded(40),
  );
  expect(found).toBeGreaterThan(60);
});

test.for(["<details><p>Save</p><summary></summary></details>", "<div style='content-visibility:hidden'><p>Save</div>"])(
  "a text that is not shown does not take the place of the element around it: %s",
  async (closed) => {
    await show(`<div id=outer>Save${closed}</div>`);
    expect(await nodesOf({ text: "Save" })).toEqual(await nodesOf({ css: "#outer" }));
  },
);
