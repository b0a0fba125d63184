// The keys that narrow a target: `has`, `has_not_text`, `level`, `near` and the states.
import { describe } from "vitest";
import { component, scenarios } from "../support/scenarios.ts";

const SOON = "timeout: 300ms, on_error: continue";
const pick = (name: string) => `<button onclick="saw('${name}')">Pick</button>`;
const PLANS = `<ul><li>Basic ${pick("basic")}<li>Pro <img alt=Star width=9 height=9> ${pick("pro")}
  <li>Old <img alt=Star hidden> ${pick("old")}</ul>`;
const TIE = `<p>${pick("left")} <span>Middle</span> ${pick("right")}</p>`;
const count = (target: string, equals: number) => `- { assert_count: { ${target} }, equals: ${equals} }`;

scenarios({
  "has keeps what holds a visible match, and has_not_text what lacks a text": {
    page: PLANS,
    steps: `
- click: { role: button, within: { role: listitem, has: img "Star" } }
- click: { role: button, within: { role: listitem, has_not_text: /Pro|Old/ } }
${count("role: listitem, has: listitem", 0)}
${count("role: button, has: text 'Pick'", 3)}
${count("role: listitem, has: img, include_hidden: true", 2)}
- click: { role: button, within: { role: listitem, has: button, nth: -1 } }`,
    seen: ["pro", "basic", "old"],
  },
  "has counts from each element": {
    page: `<table><tr><td>7<td>3<td>${pick("first")}<tr><td>3<td>7<td>${pick("second")}</table>`,
    steps: `
- click: { role: button, within: { role: row, has: { text: "3", within: { role: cell, nth: 0 } } } }
- click: { role: button, within: { role: row, has: 'xpath "./td[2][.=3]"' } }`,
    seen: ["second", "first"],
  },
  "has looks into shadow roots and frames": {
    page: `${component("x-badge", "<b>New</b>")}<article><x-badge></x-badge>${pick("shadow")}</article>
      <article><iframe src="/outer"></iframe>${pick("frame")}</article><article>${pick("plain")}</article>`,
    routes: { "/outer": `<iframe src="/inner"></iframe>`, "/inner": "<h1>Deep</h1>" },
    steps: `
- click: { role: button, within: { role: article, has: text "New" } }
- click: { role: button, within: { role: article, has: heading "Deep" } }`,
    seen: ["shadow", "frame"],
  },
  "levels and states, native and ARIA": {
    page: `<h2>A</h2><h3>A</h3><div role=heading aria-level=3>A</div>
      <input type=checkbox checked><input type=checkbox><input type=checkbox id=some><div role=checkbox aria-checked=true>c</div>
      <script>some.indeterminate = true</script>
      <button aria-pressed=true>p</button><button aria-expanded=false disabled>e</button><button aria-disabled=true aria-expanded=true>d</button>
      <details open><summary>s</summary></details><details><summary>t</summary></details>
      <select size=3><option selected>o<option>p<option>q</select><p role=tab aria-selected=true>1<p role=tab>2`,
    steps: [
      count("role: heading, level: 2", 1),
      count("role: heading, level: 3", 2),
      count("role: checkbox, checked: true", 2),
      count("role: checkbox, checked: false", 1),
      count("role: heading, checked: false", 0),
      count("css: button, pressed: true", 1),
      count("css: button, pressed: false", 2),
      count("css: button, disabled: true", 2),
      count("css: button, disabled: false", 1),
      count("css: 'button, summary', expanded: true", 2),
      count("css: 'button, summary', expanded: false", 2),
      count("role: option, selected: true", 1),
      count("role: option, selected: false", 2),
      count("role: tab, selected: false", 1),
    ].join("\n"),
  },
  "near takes the closest, and one on the same line before one that touches from above": {
    page: `<div>Fig ${pick("fig")}</div><div><span>Watermelon</span> ${pick("melon")}</div><div>Kiwi ${pick("kiwi")}</div>
      <table style="width: 900px; border-spacing: 0"><tr><td>One<td align=right>${pick("one")}<tr><td>Two<td align=right>${pick("two")}</table>`,
    steps: `
- click: { role: button, near: text "Watermelon" }
- click: { role: button, near: text "Two", within: table }`,
    seen: ["melon", "two"],
  },
  "near measures across frames": {
    page: `${pick("top")}<p style="margin: 300px 0 0">Caption</p><iframe src="/inner"></iframe>`,
    routes: { "/inner": pick("inner") },
    steps: `- click: { role: button, near: text "Caption" }`,
    seen: ["inner"],
  },
  "near prefers the caption in the same scope": {
    page: ["Home", "Work"]
      .map((name) => `<fieldset><legend>${name}</legend>${pick("no")}<p><b>Town</b> ${pick(name)}</fieldset>`)
      .join(""),
    steps: `- click: { role: button, near: text "Town", within: group "Work" }`,
    seen: ["Work"],
  },
  "a tie is not decided": {
    page: TIE,
    steps: `
- { click: { role: button, near: text "Middle" }, ${SOON} }
- click: { role: button, near: text "Middle", nth: 1 }`,
    fails: ["selector", "matches 2 elements", 'equally close to text "Middle"'],
    failsAt: [1],
    seen: ["right"],
  },
  "nothing is absent near what is not there": {
    page: TIE,
    steps: `
- { assert_hidden: { role: button, near: text "Midle" }, ${SOON} }
- { assert_count: { role: button, near: text "Midle" }, equals: 0, ${SOON} }
- { assert_hidden: { css: b, within: { role: paragraph, near: text "Midle" } }, ${SOON} }
- { click: button, when: { visible: { role: button, near: text "Midle" } } }`,
    fails: ["assertion", "cannot tell", 'nothing matches text "Midle"'],
    failsAt: [1, 2, 3],
    seen: [],
  },
  "a missing anchor is explained": {
    page: TIE,
    steps: `- { click: { role: button, near: text "Midle" }, timeout: 300ms }`,
    fails: ["selector", "`near` has nothing to measure from", 'text "Middle"'],
  },
  "the condition that left nothing is named": {
    page: PLANS,
    steps: `- { click: { role: listitem, has_text: Basic, has: img "Star", disabled: false }, timeout: 300ms }`,
    fails: ["selector", '`has` rules out these, which have no img "Star"', "Basic"],
  },
  "a state that left nothing is named": {
    page: PLANS,
    steps: `- { click: { role: button, pressed: true, has_not_text: Drop }, timeout: 300ms }`,
    fails: ["selector", "button (pressed) without text", "`pressed: true` rules out these"],
  },
});

describe("testIdAttribute", () =>
  scenarios(
    {
      "targets and snapshots read it, in frames too": {
        page: `<button data-testid=save>a</button><iframe src="/inner"></iframe>`,
        routes: { "/inner": `<button data-cy=save onclick="saw('own')">b</button>` },
        steps: `
- click: testid "save"
- { snapshot: { filter: save }, pick: elements.0.name, equals: b }`,
        seen: ["own"],
      },
      "a slip gets its values as suggestions": {
        page: `<button data-cy=save>a</button>`,
        steps: `- { click: testid "sav", timeout: 300ms }`,
        fails: ["selector", 'testid "save"'],
      },
    },
    { config: `export default { testIdAttribute: "data-cy" };` },
  ));
