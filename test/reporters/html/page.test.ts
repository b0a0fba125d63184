// The report of a run with no trace, opened from disk and driven by snapref.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect } from "vitest";
import { project, readJson, snapref, writeFiles } from "../../support/cli.ts";
import { serve } from "../../support/site.ts";
import { FITS, looks, PHONE } from "./look.ts";

let visits = 0;
const site = await serve({
  "/": `<h1>Hello</h1><button>Go</button><a href=/file download=list.csv>Export</a>`,
  "/file": ({ response }) => response.end("a,b"),
  "/banner": `<dialog open aria-label=News><button onclick="this.parentNode.remove()">No</button></dialog><button>Go</button>`,
  "/flaky": ({ html }) => html(`<h1>${(visits += 1) > 1 ? "Hello" : "Wait"}</h1>`),
  "/broken": `<h1>Oops</h1><script>fetch("/api/save?${"long".repeat(30)}").then((answer) => answer.text())</script>`,
  "/api/save": ({ json }) => json({ error: "no such column" }, 500),
});
const CART = `name: Cart
tests:
  - name: Exports
    tags: [mobile]
    steps:
      - navigate: /
      - { download: link "Export", capture: file }
      - { assert_text: h1, contains: ell, not_contains: Bye }
  - name: Waits
    overlays: [{ when: dialog "News", steps: [{ click: button "No" }] }]
    steps:
      - navigate: /banner
      - click: button "Go"
      - retry:
          - { eval: "window.tries = (window.tries ?? 0) + 1", capture: tries }
          - { assert_that: "\${tries}", equals: 2 }
`;
const cwd = project({
  "playbooks/broken.yaml": `name: Saves\nsteps:\n  - navigate: /broken\n${"  - assert_visible: h1\n".repeat(40)}  - { text: h1, equals: Hello }\nteardown: [{ assert_that: a, equals: b }]\n`,
  "playbooks/cart.yaml": CART,
  "playbooks/flaky.yaml": "retries: 1\nsteps:\n  - navigate: /flaky\n  - { text: h1, equals: Hello }\n",
  "playbooks/rows.yaml": `name: Row\neach: [{ n: a }, { n: b }]\nsteps:\n  - navigate: /\n  - click: button "Go"\n`,
  "playbooks/known.yaml": "steps:\n  - { assert_that: a, equals: b }\n",
  "snapref.config.ts": `export default {
    baseUrl: "${site.origin}",
    projects: [{ name: "desktop" }, { name: "phone", tag: "mobile" }],
    quarantine: [{ test: "playbooks/known.yaml", reason: "being fixed", until: "2999-01-01" }],
  };`,
});
const open = (address = "", folder = "snapref-results") =>
  `steps:\n  - navigate: "${pathToFileURL(path.join(cwd, folder, "report.html")).href}#${address}"`;
const finds = (words, ...names) => `
  - { fill: searchbox "Search", text: "${words}" }
  - { eval: "[...document.querySelectorAll('.test-link')].map((link) => decodeURIComponent(link.hash).match(/playbooks.([^&]*)/)[1])", equals: ${JSON.stringify(names)} }`;
const BROKEN = "test=playbooks/broken.yaml@desktop";
const IN_SIGHT = (css) =>
  `  - { eval: "((box) => document.elementFromPoint(box.x + 9, box.y + 9)?.closest('${css}') != null)(document.querySelector('${css}').getBoundingClientRect())", equals: true }`;

beforeAll(async () => {
  const { code, text } = await snapref(["run", "--reporter", "html"], { cwd });
  expect(code, text).toBe(1);
  const report = readJson(cwd, "snapref-results/report.json");
  const row = report.tests.at(-1);
  const tests = Array.from({ length: 2000 }, (_, n) => ({ ...row, id: `t${n}.yaml`, file: `t${n}.yaml` }));
  tests[0].attempts = [{ ...row.attempts[0], attachments: [{ role: "video", path: "video.mp4" }] }];
  writeFiles(cwd, { "many/report.json": JSON.stringify({ ...report, tests }) });
  fs.cpSync(new URL("../../repository/released/project/results", import.meta.url), path.join(cwd, "old"), {
    recursive: true,
  });
  for (const folder of ["many", "old"])
    await snapref(["show", folder], { cwd, env: { DISPLAY: "", WAYLAND_DISPLAY: "" } });
});

describe("the report", () =>
  looks({
    "lists a failure with its command and its failed request, and says why others do not count": `${open()}
  - { assert_text: .error .command code, equals: snapref run playbooks/broken.yaml@desktop }
  - { assert_text: .failure, regex: "500 GET /api/save.*\\\\s+.*no such column" }
  - wait_text: Then step 43, in teardown, failed too
  - wait_text: Failed at step 2, then passed on attempt 2.
  - wait_text: "In quarantine until 2999-01-01: being fixed"`,

    "finds a test by its place, its id or its project": `${open()}
${finds("rows.yaml#1", "rows.yaml#1@desktop")}
${finds("./playbooks/cart.yaml:13", "cart.yaml::waits@desktop")}
${finds("cart.yaml:3", "cart.yaml::exports@desktop", "cart.yaml::exports@phone")}
${finds("playbooks/cart.yaml::exports@phone", "cart.yaml::exports@phone")}
${finds("@phone", "cart.yaml::exports@phone")}
${finds("oops", "broken.yaml@desktop")}
  - assert_visible: button "Passed 0"
  - assert_visible: button "All 1"
  - { select: combobox "Project", option: phone }
${finds("", "cart.yaml::exports@phone")}`,

    "works by keyboard, and a reload keeps the search, order, theme and step": `${open()}
  - { select: combobox "Order", option: By file }
  - { press: Enter, target: button "Dark" }
  - press: /
  - { verb: type, text: row }
  - { assert_text: status, equals: Showing 2 of 8 tests }
  - { press: ArrowDown, target: { css: .test-link, nth: 0 } }
  - press: Enter
  - assert_visible: heading /Row \\[b\\]/
  - assert_visible: text /^sr-/
  - press: ArrowUp
  - reload
  - { assert_text: .details .place, contains: "rows.yaml:4" }
  - { eval: "getComputedStyle(document.documentElement).colorScheme", equals: dark }
  - press: k
  - assert_visible: heading /Row \\[a\\]/
  - press: Escape
  - { assert_value: combobox "Order", equals: file }
  - { assert_value: searchbox "Search", equals: row }
  - { assert_text: ":focus", contains: "Row [a]" }`,

    "shows every matcher of a passed check, and marks downloads and captures": `${open("test=playbooks/cart.yaml::exports@phone")}
  - { assert_text: .details, regex: "Value\\\\s+Hello\\\\s+Matched\\\\s+contains ell\\\\s+not_contains Bye" }
  - assert_hidden: .details .actual
  - click: { role: option, has_text: captured file }
  - assert_visible: link "list.csv"
  - { assert_text: "[aria-selected=true] .badges", contains: download }`,

    "nests the steps of an overlay and of a retry": `${open("test=playbooks/cart.yaml::waits@desktop")}
  - { assert_text: { role: option, nth: 1 }, regex: 'overlay dialog "News"\\s+click button "No"' }
  - { assert_count: { role: option, within: 'group "retry, last of 2 tries"' }, equals: 2 }
  - press: ArrowUp
  - press: ArrowUp
  - assert_visible: heading /^Step 2/`,

    "says that it copied, and then offers to copy again": `${open(BROKEN)}
  - click: button "Copy the command"
  - assert_visible: button "Copied"
  - assert_visible: button "Copy the command"`,

    "shows the failing step and its page at once on a phone, with readable requests": `${PHONE}${open()}
${FITS}
  - click: link /Saves/
${IN_SIGHT(".step.failed")}
${IN_SIGHT(".stage img")}
  - click: button /500 GET/
  - assert_visible: .exchange
  - { eval: "document.querySelector('.failed .address').offsetWidth > 250", equals: true }
${FITS}`,

    "is accessible, light and dark": `${open()}
  - { assert_accessible: html, timeout: 60s }
  - click: link /flaky.yaml/
  - assert_visible: button "The attempts first differ at step 2"
  - { assert_accessible: html, timeout: 60s }
  - click: button "Dark"
  - { assert_accessible: html, timeout: 60s }
  - press: Escape
  - assert_visible: searchbox "Search"
  - { assert_accessible: html, timeout: 60s }`,

    "draws only a page of 2000 tests, and keeps a video inside itself": `${open("", "many")}
  - { assert_count: .test, equals: 100 }
  - click: button "Show more"
  - { assert_text: status, equals: Showing 200 of 2000 tests }
  - { fill: searchbox "Search", text: t0.yaml }
  - click: { css: .test-link, nth: 0 }
  - click: tab "Video"
  - wait_text: is not beside the report
  - assert_visible: listbox "Steps"`,

    "shows the results of the first release": `${open("status=failed", "old")}
  - click: link /Open the test/
  - { eval: "document.querySelector('.stage img').decode().then(() => true)", equals: true }
  - assert_visible: .details .error`,
  }));
