// The trace viewer, opened from disk and driven by snapref.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { project, readJson, snapref, writeFiles } from "../../support/cli.ts";
import { serve } from "../../support/site.ts";
import { FITS, looks, PHONE } from "./look.ts";

const tea = (name) => `<li>${name} <button data-is=${name}><b>Add</b></button>`;
let [loads, offers] = [0, 0];
const site = await serve({
  "/": `<h1>Draft</h1><button id=save>Save</button><script>
    save.onclick = async () => {
      await fetch("/gone").then((answer) => answer.text());
      await fetch("/save", { method: "POST", body: '{"note":"<b>first</b>"}' });
      console.error("<img src=x> refused");
      document.querySelector("h1").textContent = "Refused";
    };</script>`,
  "/save": ({ json }) => json({ error: "no such column" }, 500),
  "/flaky": `<h1></h1><script>fetch("/stock").then(({ ok }) => document.querySelector("h1").textContent = ok)</script>`,
  "/stock": ({ json }) => json({}, (loads += 1) > 1 ? 200 : 503),
  "/offer": ({ html }) =>
    html(`<h1>Teas</h1><p>Seen at ${Date.now()}</p><p ${(offers += 1) > 1 ? "hidden" : ""} id=offer>Half price</p>`),
  "/far": `<h1 style="margin: 3000px 0">Far</h1>`,
  "/gone": ({ html }) => html("<style>p { margin: 0 }</style><p>Gone <b>for good</b>", 410),
  "/shop": `<ul>${["Sencha", "Assam"].map(tea).join("")}</ul>
    <button data-is=outer>Pay</button><iframe title=Card src=$OTHER/card></iframe>
    <button data-is=odd disabled>It's: #1 \${x}</button>
    <a data-is=link href=/help style="display:inline-block;padding:9px"></a>
    <p data-is=tagged data-qa=total data-testid=other style="height:9px"></p>
    <button data-is=icon>&#xf013; Setup</button><button data-is=glyph id=close>&#xf00d;</button>
    <button data-is=masked>Use lantern-9981</button>
    <div id=host></div><script>host.attachShadow({ mode: "open" }).innerHTML = "<input data-is=shadow aria-label=Amount>"</script>`,
  "/card": "<button data-is=inner>Pay</button>",
});
const cwd = project({
  "snapref.config.ts": `export default { baseUrl: "${site.origin}", testIdAttribute: "data-qa", vars: { token: "lantern-9981" } };`,
  "playbooks/save.yaml": `steps:\n  - navigate: /\n  - click: button "Save"\n  - wait_text: Refused\n  - { text: h1, equals: Saved }\n`,
  "playbooks/flaky.yaml": `retries: 1\nsteps:\n  - navigate: /flaky\n  - assert_visible: h1\n  - { text: h1, equals: "true" }\n`,
  "playbooks/offer.yaml": `retries: 1\nsteps:\n  - navigate: /card\n  - navigate: /offer\n  - assert_visible: h1\n  - { assert_hidden: "#offer", timeout: 100ms }\n`,
  "playbooks/far.yaml": `steps:\n  - navigate: /far\n  - { assert_text: h1, equals: Near, timeout: 200ms }\n`,
  "playbooks/shop.star": `navigate("/shop")\nassert_visible("[data-is=inner]")\n`,
  "playbooks/shop.json": `{"steps": [{"navigate": "/shop"}, {"assert_visible": "[data-is=inner]"}]}`,
  "playbooks/shop.yaml": `steps:\n  - navigate: /shop\n  - assert_visible: "[data-is=inner]"\n`,
});
const report = (folder = "snapref-results") => pathToFileURL(path.join(cwd, folder, "report.html")).href;
const open = (address, folder) => `steps:\n  - navigate: "${report(folder)}#test=playbooks/${address}"`;
const SHOWN = "  - assert_visible: .screen[aria-busy=false]";
const heading = (text) => `${SHOWN}\n  - { assert_text: { css: h1, within: iframe }, equals: ${text} }`;
const tries = (target, outcome) =>
  `  - { fill: textbox "Target", text: '${target}' }\n  - { assert_text: .picker, contains: ${outcome} }`;

/** A copy of the results, with the trace of save.yaml changed. */
async function withTrace(folder, change) {
  fs.cpSync(path.join(cwd, "snapref-results"), path.join(cwd, folder), { recursive: true });
  fs.rmSync(path.join(cwd, folder, "report.html"));
  const [{ trace }] = readJson(cwd, folder, "report.json").tests.find(({ name }) => name === "save").attempts;
  const file = path.join(cwd, folder, trace);
  fs.writeFileSync(file, change(JSON.parse(gunzipSync(fs.readFileSync(file)).toString())));
  await snapref(["show", folder], { cwd, env: { DISPLAY: "", WAYLAND_DISPLAY: "" } });
}

beforeAll(async () => {
  const { code, text } = await snapref(["run", "--trace", "--reporter", "html"], { cwd });
  expect(code, text).toBe(1);
  loads = 0;
  await snapref(["run", "playbooks/flaky.yaml", "--trace-on-failure", "--reporter", "html", "--output", "lean"], {
    cwd,
  });
  await withTrace("damaged", () => "not gzip");
  await withTrace("large", (trace) => {
    for (const page of trace.pages) page.note = "A dialog was open.";
    const large = { ...trace, cuts: ["Three pictures were left out."], filler: "x".repeat(25 * 1024 * 1024) };
    return gzipSync(JSON.stringify(large), { level: 0 });
  });
});

describe("the trace viewer", () =>
  looks({
    "follows the address, and shows the page before and after a step with its element marked": `${open("save.yaml&step=1")}
${heading("Draft")}
  - eval: location.hash = "test=playbooks%2Fsave.yaml&step=3"
${heading("Refused")}
  - press: ArrowUp
  - assert_visible: heading /^Step 2/
${SHOWN}
  - assert_visible: .point
  - { assert_text: group "Waits", contains: 'button "Save" to take a click' }
  - click: tab "Before"
${heading("Draft")}
  - { assert_text: .details .source, contains: 'click: button "Save"' }
  - assert_visible: .point
  - eval: |
      ((mark, frame) => {
        const [shown, scale] = [frame.getBoundingClientRect(), frame.getBoundingClientRect().width / frame.offsetWidth];
        const button = frame.contentDocument.querySelector("button").getBoundingClientRect();
        return Math.hypot(shown.x + button.x * scale - mark.x, shown.y + button.y * scale - mark.y) < 1;
      })(document.querySelector(".acted-on").getBoundingClientRect(), document.querySelector("iframe"))
    equals: true`,

    "shows a request with both bodies and the console as text, also on a phone": `${PHONE}${open("save.yaml")}
${heading("Refused")}
  - { assert_text: button /410 GET/, contains: Gone for good, not_contains: "<" }
  - click: button /500 POST .save/
  - { assert_text: group "Request", contains: '"note": "<b>first</b>"' }
  - { assert_text: group "Answer", contains: '"error": "no such column"' }
${FITS}
  - { press: ArrowRight, target: tab /^Network/ }
  - { assert_text: tabpanel, contains: <img src=x> refused }
  - click: { role: option, nth: 0 }
  - { assert_text: tabpanel, not_contains: refused }`,

    "names the step at which a flaky test's attempts first differ": `${open("flaky.yaml")}
  - { assert_text: .parting, regex: "Attempt 1 got 503 for GET /stock\\\\s+Attempt 2 got 200" }
${heading('"false"')}
  - click: tab /Attempt 2/
${heading('"true"')}
  - click: button /^The attempts first differ at step [12]$/
  - { assert_text: "[role=option][aria-selected=true]", contains: first difference }`,

    "names that step also when only the failed attempt has a trace": `${open("flaky.yaml", "lean")}
  - { assert_text: .parting, regex: "Attempt 1 got 503 for GET /stock\\\\s+Attempt 2 had no such failure" }`,

    "scrolls to the element of a check that failed": `${open("far.yaml")}
${SHOWN}
  - eval: |
      ((mark, tab) => mark.top > tab.top && mark.bottom < tab.bottom)(
        ...[".acted-on", ".tab"].map((css) => document.querySelector(css).getBoundingClientRect()))
    equals: true`,

    "names the step at which only a page's text differs": `${open("offer.yaml")}
  - { assert_text: .parting, regex: "at step 2\\\\s+Attempt 1 had the text “Half price”\\\\s+Attempt 2 had no such text" }`,

    "marks what a typed target matches, from step to step": `${open("shop.yaml")}
${SHOWN}
${tries('button "Pay"', "2 matches")}
  - { assert_count: .picked, equals: 2 }
${tries("{ role: button, nth: -1, within: list }", "1 match")}
${tries('a[href="/help"]', "1 match")}
${tries("a[", "it is not valid CSS")}
${tries('buton "Pay"', "did you mean button")}
${tries("{ role: listitem, has: button }", "cannot be tried here")}
  - eval: location.hash = "test=playbooks/save.yaml&step=3"
${tries('heading "Refused"', "1 match")}
  - click: { role: option, nth: 0 }
  - wait_text: 0 matches
  - { assert_accessible: { css: .picker }, timeout: 60s }`,

    "loads a large trace from beside the report, and says what it lacks": `${open("save.yaml", "large")}
  - { eval: "document.documentElement.outerHTML.length < 5e6", equals: true }
${heading("Refused")}
  - wait_text: Three pictures were left out.
  - wait_text: A dialog was open.`,

    "says that a trace is damaged, and shows the rest": `${open("save.yaml", "damaged")}
  - { assert_text: .stage, contains: is damaged }
  - assert_visible: button /500 POST .save/`,
  }));

/** For each language, a playbook in which each target must find only the element with its mark. */
const LIVE = {
  yaml: (pairs) =>
    `steps:\n  - navigate: /shop\n  - assert_visible: "[data-is=inner]"\n${pairs
      .map(
        ([target, mark]) =>
          `  - assert_attribute: ${target}\n    name: data-is\n    equals: ${mark}\n  - assert_count: ${target}\n    equals: 1\n`,
      )
      .join("")}`,
  json: (pairs) =>
    `{"steps": [{"navigate": "/shop"}, ${pairs.map(([target, mark]) => `{"assert_attribute": ${target}, "name": "data-is", "equals": "${mark}"}`).join(",")}]}`,
  star: (pairs) =>
    `navigate("/shop")\n${pairs.map(([target, mark]) => `assert_attribute(${target}, name = "data-is", equals = "${mark}")\n`).join("")}`,
};

test.each([
  ["yaml", "{ role: button, name: Add, within: { role: listitem, has_text: Assam } }", 'testid "total"'],
  [
    "json",
    '{"role": "button", "name": "Add", "within": {"role": "listitem", "has_text": "Assam"}}',
    '"testid \\"total\\""',
  ],
  [
    "star",
    '{"role": "button", "name": "Add", "within": {"role": "listitem", "has_text": "Assam"}}',
    `'testid "total"'`,
  ],
])("a click copies a target in %s that finds just that element in the live page", async (language, ...expected) => {
  const marks = ["Assam", "outer", "inner", "odd", "link", "tagged", "icon", "glyph", "masked", "shadow"];
  const picks = marks.map(
    (mark) => `
  - { hover: "[data-is=${mark}]" }
  - { mouse: down }
  - { mouse: up }
  - assert_visible: button "Copied"
  - { eval: "document.querySelector('.picker input').value", capture: ${mark}_shown }
  - wait_text: 1 match
  - { assert_clipboard: null, equals: "\${${mark}_shown}" }`,
  );
  const look = project({ "playbooks/pick.yaml": `${open(`shop.${language}`)}\n${SHOWN}${picks.join("")}\n` });
  const picked = await snapref(["run"], { cwd: look });
  expect(picked.code, picked.text).toBe(0);
  const [{ steps }] = readJson(look, "snapref-results/report.json").tests[0].attempts;
  const targets = steps.flatMap(({ captured = {} }) => Object.values(captured));
  expect(targets).toEqual(expect.arrayContaining(expected));
  expect(targets.join()).toMatch(/button \\?"Setup\\?".*#close/);

  writeFiles(cwd, { [`live.${language}`]: LIVE[language](marks.map((mark, at) => [targets[at], mark])) });
  const live = await snapref(["run", `live.${language}`, "--output", "live"], { cwd });
  expect(live.code, live.text).toBe(0);
});
