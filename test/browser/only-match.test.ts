// A step aims at its element in the call that finds it. An element that proves not to be the target must feel nothing.
import { expect } from "vitest";
import { scenarios } from "../support/scenarios.ts";
import type { Route } from "../support/site.ts";

const FIELD = `<input aria-label=Name onfocus="saw('focus')">`;
const FAR_BELOW = `<p>Top</p><div style="height:3000px"></div>`;
const after =
  (what: string): Route =>
  ({ sees, html }) =>
    sees(what).then(() => html(""));
const SOON = "timeout: 300ms, on_error: continue";

scenarios({
  "a lone match that a further key rules out is not focused or scrolled to": {
    page: FAR_BELOW + FIELD,
    steps: `
- { fill: { role: textbox, nth: 1 }, text: A, ${SOON} }
- { fill: { role: textbox, has: img }, text: A, ${SOON} }
- { fill: { role: textbox, near: text "Nowhere" }, text: A, ${SOON} }
- { eval: scrollY, equals: 0 }`,
    fails: ["selector"],
    failsAt: [1, 2, 3],
    seen: [],
  },
  "a match that has a twin in a frame is not focused": {
    page: `${FIELD}<iframe src="/inner"></iframe>`,
    routes: { "/inner": FIELD },
    steps: `
- { assert_count: textbox "Name", equals: 2 }
- { fill: textbox "Name", text: A, timeout: 300ms }`,
    fails: ["selector", "2 elements"],
    seen: [],
  },
  "a step that ended while the page was blocked neither takes the focus nor swallows later keys": {
    page: `${FIELD}<input id=other onkeydown="saw(event.key)"><script>
      other.focus();
      fetch("/go").then(() => {
        saw("blocked");
        const request = new XMLHttpRequest();
        request.open("GET", "/held", false);
        request.send();
      })</script>`,
    routes: { "/go": after("go"), "/blocked": after("blocked"), "/held": after("free") },
    steps: `
- { request: $HERE/saw, method: POST, body: go, wait_for_work: false }
- { request: $HERE/blocked, wait_for_work: false }
- { fill: textbox "Name", text: A, timeout: 100ms, on_error: continue, wait_for_work: false }
- { request: $HERE/saw, method: POST, body: free, wait_for_work: false }
- eval: "1"
- press: z`,
    fails: ["timeout"],
    failsAt: [3],
    seen: ["go", "blocked", "free", "z"],
  },
  "a password is masked although its field opens a dialog at the focus": {
    page: `<input type=password aria-label=Key onfocus="onfocus = null; alert('Careful')">`,
    steps: `- { fill: textbox "Key", text: Marmalade-Jar7 }`,
    fails: ["product", "Careful"],
    check: ({ receipt, attempt }) => expect(JSON.stringify([receipt, attempt])).not.toContain("Marmalade"),
  },
});
