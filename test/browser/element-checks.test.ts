// `assert_texts`, `assert_css`, the further states, and `eval` on an element or again and again.
import { expect } from "vitest";
import { component, scenarios } from "../support/scenarios.ts";

const SOON = "timeout: 300ms, on_error: continue";
const FRUIT = "<ul><li>Pear<li> Green\n apple <li hidden>Plum<li>4.50</ul>";
const state = (target: string, name: string, more = "") => `- { assert_state: "${target}", state: ${name}, ${more} }`;

scenarios({
  "assert_texts reads every visible match in order, across frames": {
    page: `${FRUIT}<iframe src="$OTHER/inner"></iframe><ul><li>Last</ul>`,
    routes: { "/inner": "<ul><li>Framed</ul>" },
    steps: `
- { assert_texts: listitem, equals: [Pear, Green apple, 4.50, Framed, Last] }
- { assert_texts: listitem, contains: [apple, Last], not_contains: [Plum, Fig] }
- { assert_texts: listitem, pick: 1, equals: Green apple }
- { assert_texts: listitem, contains: '["apple", "Last"]' }
- { assert_texts: heading, equals: "[]" }
- { assert_texts: heading, equals: [] }`,
  },
  "assert_texts tells another order from other items": {
    page: FRUIT,
    steps: `- { assert_texts: listitem, equals: [Green apple, Pear, 4.50], timeout: 300ms }`,
    fails: ["assertion", "in another order", 'item 0 is "Pear", not "Green apple"'],
  },
  "assert_texts names what is missing and what is too much": {
    page: FRUIT,
    steps: `- { assert_texts: listitem, equals: [Pear, 4.5], timeout: 300ms }`,
    fails: ["assertion", "has 3 items, not 2", 'missing: "4.5"', 'not expected: "Green apple", "4.50"'],
  },
  "assert_texts does not pass on order, on one of several texts, or on no elements": {
    page: FRUIT,
    steps: `
- { assert_texts: listitem, contains: [apple, Pear], ${SOON} }
- { assert_texts: listitem, not_contains: [Fig, Pear], ${SOON} }
- { assert_texts: .misspelt, not_contains: Pear, ${SOON} }
- { assert_texts: .misspelt, expect: { not: { toContain: Pear } }, ${SOON} }
- { assert_texts: listitem, not_contains: [], ${SOON} }`,
    fails: ["assertion"],
    failsAt: [1, 2, 3, 4, 5],
  },
  "assert_texts warns of an empty text, which any item holds": {
    page: FRUIT,
    steps: `- { assert_texts: listitem, contains: [Pear, ""] }`,
    check: ({ attempt }) => expect(attempt.steps[1].warnings).toEqual([expect.stringContaining("contains is empty")]),
  },
  "assert_css reads computed and custom properties, and refuses one that does not exist": {
    page: `<p style="background-color: #c80000; --Accent: teal">Total</p>`,
    steps: `
- { assert_css: p, name: backgroundColor, equals: "rgb(200, 0, 0)" }
- { assert_css: p, name: --Accent, equals: teal }
- { assert_css: p, name: colour, not_equals: red }`,
    fails: ["usage", 'no CSS property named "colour"'],
  },
  "assert_css refuses to rule out a spelling that the browser never uses": {
    page: `<p style="color: red; margin: 0; --tone: rgb(1, 2, 3)">Total</p><svg><rect width=9 height=9 /></svg>`,
    steps: `
- { assert_css: p, name: color, not_equals: red, on_error: continue }
- { assert_css: p, name: color, not_contains: "#f00", on_error: continue }
- { assert_css: p, name: color, not_equals: "rgb(255,0,0)", on_error: continue }
- { assert_css: p, name: margin-top, not_equals: 0, on_error: continue }
- { assert_css: p, name: color, not_equals: "rgb(0, 0, 0)", not_contains: rgba }
- { assert_css: p, name: --tone, not_equals: red }
- { assert_css: rect, name: fill, not_equals: none }`,
    fails: ["usage", "could not fail"],
    failsAt: [1, 2, 3, 4],
  },
  "states hold natively and by ARIA, and only where they can": {
    page: `<select><option id=a>a<option id=b selected>b</select><p role=tab aria-selected=true><span id=word>t</span></p>
      <details><summary id=shut>s</summary></details><button id=open aria-expanded=true aria-pressed=mixed>o</button>
      <button id=bold aria-pressed=true>b</button><input id=needed required><input id=wrong aria-invalid=true><input id=fine>`,
    steps: [
      state("#a", "selected", SOON),
      state("#bold", "collapsed", SOON),
      state("#open", "pressed", SOON),
      state("#fine", "invalid", SOON),
      state("#b", "selected"),
      state("#word", "selected"),
      state("#shut", "collapsed"),
      state("#open", "expanded"),
      state("#bold", "pressed"),
      state("#needed", "invalid"),
      state("#wrong", "invalid"),
    ].join("\n"),
    fails: ["assertion", /is (not selected|not expandable|mixed|valid)/],
    failsAt: [1, 2, 3, 4],
  },
  "in_viewport knows scrollers and the frames around an element": {
    page: `<div style="height: 40px; overflow: auto"><p id=clipped style="margin-top: 90px">c</p></div>
      <iframe src="$OTHER/inner" style="margin-top: 3000px"></iframe>`,
    routes: { "/inner": "<h1>Deep</h1>" },
    steps: [
      state("#clipped", "in_viewport", SOON),
      state("h1", "in_viewport", SOON),
      "- scroll: iframe",
      state("h1", "in_viewport"),
    ].join("\n"),
    fails: ["assertion", "outside the viewport"],
    failsAt: [1, 2],
  },
  "eval gets its element in the page's own world, in any form of code and any frame": {
    page: `${component("x-box", "<b>shadow</b>")}<x-box></x-box><iframe src="$OTHER/inner"></iframe><iframe src="/same"></iframe>`,
    routes: {
      "/inner": `<h1 id=h>Far</h1><script>h.own = 7; const secret = "inner"</script>`,
      "/same": `<h2 id=h>Close</h2><script>h.own = 8</script>`,
    },
    steps: `
- { eval: "element.own + secret", target: h1, equals: 7inner }
- { eval: "(el, args) => el.own + args.more", target: h2, args: { more: 1 }, equals: 9 }
- { eval: "const n = await element.own; n * 2", target: h1, equals: 14 }
- { eval: "if (element) return element.textContent", target: b, equals: shadow }`,
  },
  "eval polls through errors and falsy values": {
    page: "<script>const turns = [null, { n: NaN }, { n: 0 }, { n: 1 }, { n: 2 }, { n: 3 }]</script>",
    steps: `
- { eval: turns.shift().n, poll: true }
- { eval: turns.length, equals: 2 }
- { eval: turns.shift(), poll: true, pick: n, equals: 3 }
- { eval: turns.length, poll: true, timeout: 300ms }`,
    fails: ["assertion", "did not become truthy"],
  },
  "a poll that only ever throws shows the error": {
    steps: `- { eval: window.app.ready, poll: true, timeout: 300ms }`,
    fails: ["product", "TypeError"],
  },
});
