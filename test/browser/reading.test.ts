import { expect } from "vitest";
import { scenarios } from "../support/scenarios.ts";

const NAME_EVERY_MEMBER = `<script>
  const membersOf = (object) => { const names = []; for (const name in object) names.push(name); return names; };
  const add = (tag, name, more) => Object.assign(create(tag), { name }, more);
  const [create, body, form] = [document.createElement.bind(document), document.body, document.forms[0]];
  const fields = membersOf(form).map((name) => add("input", name, { type: "hidden" }));
  const others = [...membersOf(document), ...membersOf(window), "snaprefCall", "snaprefReport", "Element"]
    .filter((name) => name !== "saw").map((name) => add("img", name, { id: name, hidden: true }));
  form.append(...fields);
  body.append(...others);
</script>`;

scenarios({
  "fields and pictures that are named like DOM members hide nothing": {
    page: `<form aria-label=Trip><p>Pick a date</p><label>Town <input name=town></label><label><input type=checkbox>Return</label>
      <select aria-label=Class><option>First<option>Second</select><button type=button onclick="saw(this.form.town.value)">Find</button></form>${NAME_EVERY_MEMBER}`,
    steps: `
      - {fill: label "Town", text: Oslo}
      - check: checkbox "Return"
      - {select: label "Class", option: Second}
      - {snapshot: {within: form, include_rect: true}, contains: Find}
      - {assert_text: form "Trip", contains: Pick a date}
      - assert_snapshot: trip
      - {screenshot: , target: form, mask: [form]}
      - hover: form
      - click: {role: button, name: Find, within: form "Trip"}
      - {assert_hidden: text "Pick a date", timeout: 100ms}`,
    seen: ["Oslo"],
    fails: ["assertion", "is visible"],
  },
  "a closed panel shows nothing, whatever its border and padding": {
    page: `<style>div { overflow: hidden; border: 2px solid }</style><div style="height:0">Bare</div><div style="width:0"><b>Narrow</b></div>
      <div style="height:0;padding-top:8px"><p>Padded</p></div><div style="height:0;overflow:auto"><p><a href=#>Deep</a></p></div>
      <div style="height:0;padding-bottom:30%"><p>Video</p></div><div style="height:0"><p style="position:fixed">Escaped</p></div><hr>`,
    steps: [
      ...["Bare", "Narrow", "Padded", "Deep"].map((text) => `- {assert_hidden: text "${text}", timeout: 100ms}`),
      ...['text "Video"', 'text "Escaped"', "hr"].map((target) => `- assert_visible: ${target}`),
    ].join("\n"),
  },
  "a panel that is closed by containing its paint shows nothing": {
    page: `<p style="height:0;contain:paint;border:1px solid"><b>Shut</b></p><p style="contain:content">Open</p><p style="height:0;contain:layout"><b>Spilt</b></p>`,
    steps: `- {assert_hidden: text "Shut", timeout: 100ms}\n- assert_visible: text "Open"\n- assert_visible: text "Spilt"`,
  },
  "a check that needs the text of a closed panel is warned of": {
    page: `<section><h1>Help</h1><div style="height:0;overflow:hidden"><p>Refunds</p></div></section>`,
    steps: "- {assert_text: section, contains: Refunds}\n- {assert_text: section, contains: Help}",
    check: ({ attempt }) =>
      expect(attempt.steps.slice(1).map(({ warnings }) => warnings)).toEqual([
        [expect.stringContaining("closed panel")],
        undefined,
      ]),
  },
  "a pre whose lines are blocks gains no empty lines": {
    page: `<pre><div>a</div><div>  b\n</div><div>\n</div><div>c</div></pre>`,
    steps: "- {text: pre, capture: code}",
    check: ({ receipt }) => expect(receipt.steps[1].captured.code).toBe("a\n  b\n\nc"),
  },
  "a role without a name goes by its text, and a name comes first": {
    page: `<p role=status aria-label=Progress>3 files sent</p><ul><li>Fruit<ul><li>Plum</ul></ul><nav>Help</nav><nav aria-label=Help>Manual</nav>
      <select><option>Red</select><div role=alert><b>Disk</b> is full</div>`,
    steps: `
      - assert_visible: status "3 files sent"
      - {assert_count: listitem /Plum/, equals: 1}
      - {assert_text: navigation "Help", equals: Manual}
      - assert_hidden: combobox "Red"
      - assert_hidden: alert "Disk"
      - {assert_hidden: alert "Disk is full", timeout: 100ms}`,
    fails: ["assertion", "is visible"],
  },
  "text keeps the white space that the page preserves, and tidies the rest": {
    page: `<main><h1>The   log</h1>\n\n<pre><b>if</b> a:\n\tb  = 1\n\n  c\n</pre> <p style="white-space:pre-line">x   y \n\n z</p></main>`,
    steps: "- {text: main, capture: log}",
    check: ({ receipt }) => expect(receipt.steps[1].captured.log).toBe("The log\nif a:\n\tb  = 1\n\n  c\nx y\n\nz"),
  },
  "an exception outlasts a flood of logged errors": {
    keys: "page_errors: ignore",
    page: `<script>throw new Error("the cause")</script><script>for (let i = 0; i < 4500; i++) console.error("noise")</script>`,
    steps: "- console: {kind: exception, fail_on_error: true}",
    fails: ["product", "the cause"],
    check: ({ attempt }) => expect(JSON.stringify(attempt.evidence)).toContain("the cause"),
  },
});
