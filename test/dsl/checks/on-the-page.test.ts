import { expect } from "vitest";
import { warningsOfTest } from "../../../reporters/warnings.ts";
import { readJson } from "../../support/cli.ts";
import { type Scenario, scenarios } from "../../support/scenarios.ts";

const warns =
  (...patterns: RegExp[]): Scenario["check"] =>
  ({ receipt, output }) => {
    const test = readJson(output, "report.json").tests.find(({ name }) => name === receipt.plan);
    const messages = warningsOfTest(test).map(({ message }) => message);
    expect(messages).toEqual(patterns.map((pattern) => expect.stringMatching(pattern)));
  };
const exporting = (content: string) =>
  `<a id=a download=x.csv>Export</a><script>a.href = URL.createObjectURL(new Blob([${content}]))</script>`;
const LARGE = exporting('"ssn,".repeat(300000)');

scenarios({
  "an unknown tag warns, in a condition too": {
    steps: "- assert_hidden: payment failed\n- { reload: , when: { visible: toast } }",
    check: warns(/no <payment> tag: write text "payment failed"/, /no <toast> tag/),
  },
  "the page's own tag does not warn, hidden or on its way out": {
    page: `<spinner hidden></spinner><loader>…</loader><button onclick="setTimeout(() => document.querySelector('loader').remove(), 900)">Go</button>`,
    steps: "- assert_hidden: spinner\n- click: button\n- { wait: loader, state: hidden }",
    check: warns(),
  },
  "a role's name without quotes warns, and a list of roles is corrected one by one": {
    page: "<button>save-draft</button><label>address <input></label><address>Rome</address>",
    steps: "- assert_hidden: button save-draft\n- assert_hidden: label address\n- assert_hidden: alert, dialg",
    check: warns(/write button "save-draft"/, /write label "address"/, /write alert and dialog, each in a step/),
  },
  "CSS for what a button or label may hold does not warn": {
    page: "<shop-app><button>Go</button><label><details hidden></details></label></shop-app>",
    steps: `
      - assert_hidden: button shop-spinner
      - assert_hidden: button svg
      - assert_hidden: label input
      - assert_hidden: label details
      - assert_hidden: main other-card`,
    check: warns(),
  },
  "the console of a user who has opened nothing warns": {
    steps: `
      - { console: { fail_on_error: true }, as: bob }
      - { console: { fail_on_error: true, eval: "1" }, as: bob }
      - new_page
      - console: { fail_on_error: true }`,
    check: warns(/loaded nothing, so fail_on_error/),
  },
  "an empty text that a variable gives to a target warns": {
    page: "<button>Go</button>",
    steps: `
      - set: { none: "" }
      - click_text: \${none}
      - { assert_visible: { role: button, has_text: "\${none}" }, when: { value: a, contains: "" } }`,
    check: warns(/in when, contains is empty/, /click_text is empty/, /has_text is empty/),
  },
  "a target's pattern that JavaScript would read as plain letters": {
    steps: String.raw`- assert_hidden: heading /\AAda\z/
- assert_hidden: { role: link, within: 'heading /^\p{L}+$/' }
- assert_hidden: heading /^\p{L}+\\A$/u`,
    check: warns(/is read as JavaScript.*write \^ for/, /needs the flag u/),
  },
  "absence in a new tab is refused": {
    steps: "- new_page\n- { assert_count: alert, equals: 0 }",
    fails: ["usage", "loaded nothing", "navigate"],
  },
  "absence for a user who has opened nothing is refused": {
    steps: "- { assert_request: /pay, times: 0, as: bob }",
    fails: ["usage", "loaded nothing"],
  },
  "a blank tab that a script has written to is a page": {
    steps: `- new_page\n- { assert_request: /pay, times: 0 }\n- eval: document.body.append("Hi")\n- assert_hidden: alert`,
  },
  "a download too large to read": {
    page: LARGE,
    steps: "- { download: link, pick: text, not_contains: ssn }",
    fails: ["usage", "too large"],
  },
  "a captured download keeps its cut": {
    page: LARGE,
    steps: `
      - { download: link, capture: file }
      - { assert_that: "\${file.name}", not_contains: exe }
      - { assert_that: "\${file.text}", not_contains: ssn }`,
    fails: ["usage", "too large"],
  },
  "a whole download takes a negative matcher": {
    page: exporting('"name,city"'),
    steps: "- { download: link, not_contains: ssn }",
  },
  "a snapshot that stops at its max": {
    page: "<button>Keep</button><button>Delete</button>",
    steps: `
      - { snapshot: { max: 1 }, pick: elements.0.name, not_contains: Delete }
      - { snapshot: { max: 2 }, not_contains: Publish }
      - { snapshot: { max: 1 }, pick: elements.length, at_most: 1 }`,
    fails: ["usage", "1 of 2 elements"],
  },
  "a long message in a snapshot's text": {
    page: `<p role=alert>${"word ".repeat(100)} declined</p>`,
    steps: "- { snapshot: { format: text }, not_contains: declined }",
    fails: ["usage", "limit"],
  },
  "a long console entry": {
    steps: `- { console: { eval: "console.log('x'.repeat(3000) + 'ssn')" }, not_contains: ssn }`,
    fails: ["usage", "entry 0"],
  },
  "a console that dropped entries": {
    page: `<script>console.log("ssn"); for (let i = 0; i < 4100; i++) console.log(i)</script>`,
    steps: "- { console: { level: error }, not_contains: ssn }\n- { console: , not_contains: ssn }",
    fails: ["usage", "dropped"],
  },
  "typing with no focus warns": {
    page: "<input><button autofocus>Go</button>",
    steps: "- { verb: type, text: hi, timeout: 3s }",
    check: warns(/no field has the focus/),
  },
  "typing waits for a focus that comes late": {
    page: `<input id=q><button onclick="setTimeout(() => q.focus(), 250)">Find</button>`,
    steps: "- click: button\n- { verb: type, text: hi }\n- { assert_value: input, equals: hi }",
    check: warns(),
  },
  "no content warns, unless status expects it": {
    routes: { "/none": ({ response }) => response.writeHead(205).end() },
    steps: "- navigate: $HERE/none\n- { navigate: $HERE/none, status: 205 }",
    check: warns(/status 205, so the tab stays/),
  },
  "an outline's tolerance counts repeated lines": {
    page: "<button>Delete</button>".repeat(20),
    steps: `
      - assert_snapshot: rows
      - eval: document.querySelector("button").remove()
      - { assert_snapshot: rows, tolerance: 0.05 }
      - eval: document.querySelector("button").remove()
      - { assert_snapshot: rows, tolerance: 0.05, timeout: 500ms }`,
    fails: ["assertion", "outline differs"],
  },
});
