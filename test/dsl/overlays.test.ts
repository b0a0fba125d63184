import { describe, expect, test } from "vitest";
import { project, snapref } from "../support/cli.ts";
import { scenarios } from "../support/scenarios.ts";

const welcome = (close = "d.close()") =>
  `<dialog id=d aria-label=Welcome><input aria-label=Mail onkeydown="event.key == 'Enter' && saw('joined')">
   <button onclick="saw('closed'); ${close}">Close</button></dialog>`;
const open = "<script>d.showModal()</script>";
const buy = `<button id=b onclick="saw('bought')">Buy</button>`;
/** It shows when a step asks, and leaves the focus where it is. */
const banner = `<div id=d role=dialog aria-label=Welcome hidden><p id=bin style="height: 50px" onmouseup="saw('dropped')">Bin</p>
  <button onclick="saw('closed ' + event.shiftKey); d.hidden = true">Close</button></div>`;
const show = "- eval: d.hidden = false";
const keys = 'overlays:\n  - when: dialog "Welcome"\n    steps: [click: button "Close"]';

describe("a playbook's", () =>
  scenarios({
    "its steps run before an action, take no place in the receipt, and are named on the action": {
      page: buy + welcome() + open,
      keys,
      steps: '- assert_visible: dialog "Welcome"\n- click: button "Buy"',
      seen: ["closed", "bought"],
      check({ attempt }) {
        expect(attempt.steps.map(({ verb }) => verb)).toEqual(["navigate", "assert_visible", "click"]);
        expect(attempt.steps[2].waited.for).toContain('the steps of the overlay dialog "Welcome"');
      },
    },
    "one that comes while the action is waiting": {
      page: `${buy}${welcome("d.close(); b.disabled = false")}<script>b.disabled = true; setTimeout(() => d.showModal(), 1200)</script>`,
      keys,
      steps: '- {click: button "Buy", timeout: 30s}',
      seen: ["closed", "bought"],
    },
    "actions that aim inside it, and the keys that follow them, leave it open": {
      page: buy + welcome() + open,
      keys,
      steps: '- {fill: label "Mail", text: a}\n- press: Enter\n- click: button "Buy"',
      seen: ["joined", "closed", "bought"],
    },
    "keys with no target do not go to one that took the focus": {
      page: `${welcome()}${open}<script>onkeyup = ({ key }) => saw(key)</script>`,
      keys,
      steps: "- press: Enter",
      seen: ["closed", "Enter"],
    },
    "keys with no target go on in the field that had the focus": {
      page: `<input>${banner}`,
      keys,
      steps: `- {fill: input, text: ac}\n- press: ArrowLeft\n${show}\n- press: b\n- {assert_value: input, equals: abc}`,
      seen: ["closed false"],
    },
    "a key that is held applies to the action, and not to its steps": {
      page: `<button id=b onclick="saw('bought ' + event.shiftKey)">Buy</button>${banner}`,
      keys,
      steps: `- key_down: Shift\n${show}\n- click: button "Buy"`,
      seen: ["closed false", "bought true"],
    },
    "one that comes in the middle of a gesture waits for its end": {
      page: buy + banner,
      keys,
      steps: `- {mouse: down, target: button "Buy"}\n${show}\n- mouse: up\n- click: button "Buy"`,
      seen: ["bought", "closed false", "bought"],
    },
    "a drag that ends inside it leaves it open": {
      page: `<h1 style="user-select: none">Card</h1>${banner}`,
      keys,
      steps: `${show}\n- {drag: h1, to: "#bin"}`,
      seen: ["dropped"],
    },
    "one in a frame, and several in a row": {
      page: `${buy}<iframe src="$OTHER/notes"></iframe>`,
      routes: { "/notes": [1, 2].map((n) => `<p role=alert onclick="saw(${n}); this.remove()">Note</p>`).join("") },
      keys: "overlays: [{when: alert, steps: [click: {role: alert, nth: 0}]}]",
      steps: '- assert_visible: alert\n- click: button "Buy"',
      seen: ["1", "2", "bought"],
    },
    "a failure of its steps fails the action, and points at them": {
      page: buy + welcome() + open,
      keys: 'overlays:\n  - when: dialog "Welcome"\n    steps: [{click: button "Later", timeout: 300ms}]',
      steps: '- click: button "Buy"',
      fails: ["selector", 'a step of the overlay dialog "Welcome" failed', "Later"],
      check: ({ attempt }) =>
        expect(attempt.steps[1].error).toMatchObject({ position: { line: 4 }, trace: [{ line: 7 }] }),
    },
    "one that always comes back ends the action": {
      page: `${buy}<p role=alert onclick="this.replaceWith(cloneNode(true))">Note</p>`,
      keys: "overlays: [{when: alert, steps: [click: alert]}]",
      steps: '- click: button "Buy"',
      fails: ["product", "came back 20 times"],
    },
  }));

describe("the config's", () =>
  scenarios(
    {
      "applies to every playbook": {
        page: buy + welcome() + open,
        steps: '- click: button "Buy"',
        seen: ["closed", "bought"],
      },
      "one that stays is not taken for gone": {
        page: buy + welcome("") + open,
        steps: '- click: button "Buy"',
        fails: ["product", "still shows after its steps"],
        seen: ["closed"],
      },
    },
    {
      config: `export default { timeouts: { step: "5s" }, overlays: [{ when: 'dialog "Welcome"', steps: [{ click: 'button "Close"' }] }] }`,
    },
  ));

test("a faulty one is refused at its place", async () => {
  const cwd = project({ "a.yaml": "overlays:\n  - wen: dialog\n    steps: [reload]\nsteps: [reload]" });
  expect((await snapref(["check", "a.yaml"], { cwd })).text).toMatch(/did you mean when\?/);
  const config = 'export default {\n  overlays: [{ when: "dialog",\n    steps: [{ clik: "button" }] }],\n}';
  const { code, text } = await snapref(["check"], { cwd: project({ "snapref.config.ts": config }) });
  expect([code, text]).toEqual([2, expect.stringMatching(/snapref\.config\.ts:3/)]);
  expect(text).toContain("did you mean click?");
});
