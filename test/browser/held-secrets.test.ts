// A secret stays masked when its field changes it after the step has read it back.
import { expect } from "vitest";
import { type Scenario, scenarios } from "../support/scenarios.ts";

const hides =
  (form: string): Scenario["check"] =>
  ({ receipt, attempt }) =>
    expect(JSON.stringify([receipt, attempt])).not.toContain(form);

const keys = `secrets: [code, phrase]\nvars: {code: "705318", phrase: Marmalade-Jar7}`;

scenarios({
  "a secret that is spaced on blur": {
    keys,
    page: `<input onblur="value = value.replace(/.../, '$& ')"><button>Next</button>`,
    steps: "- {fill: input, text: '${code}'}\n- click: button\n- {assert_value: input, equals: x, timeout: 100ms}",
    fails: ["assertion", "[redacted]"],
    check: hides("705 318"),
  },
  "a secret that a timer reformats, typed with no target": {
    keys,
    page: `<input autofocus oninput="if (value.length === 6) setTimeout(() => (value = value.replace(/../, '$&-')), 80)">`,
    steps: "- {type: , text: '${code}'}\n- hover: input\n- {assert_value: input, equals: x, timeout: 100ms}",
    fails: ["assertion", "[redacted]"],
    check: hides("70-5318"),
  },
  "a secret that is cut as its form is sent": {
    keys,
    page: `<form action=/sent onsubmit="q.value = q.value.slice(0, 8)"><input name=q><button>Send</button></form>`,
    routes: { "/sent": "Sent" },
    steps: "- {fill: input, text: '${phrase}'}\n- click: button\n- {assert_url: nowhere, timeout: 100ms}",
    fails: ["assertion", "q=[redacted]"],
    check: hides("Marmalad"),
  },
  "a text that takes a secret's place is shown": {
    keys,
    page: "<input>",
    steps:
      "- {fill: input, text: '${phrase}'}\n- {fill: input, text: Marmalade}\n- {assert_value: input, equals: x, timeout: 100ms}",
    fails: ["assertion", "actual: Marmalade"],
  },
});
