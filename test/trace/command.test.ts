import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { formatDuration } from "../../base/index.ts";
import { project, snapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";
import { traced } from "./running.ts";

const STEERING = "\u001b[2J\u009b31m\u202e\n::error::made up\n##[group]x";
const site = await serve({
  "/": `<title>Notes</title><style>.gone { display: none }</style><h1 id=h>Draft</h1><p class=gone>Hidden words</p>
    <input aria-label=Note><iframe src=$OTHER/inner></iframe><img src=/dot.svg alt=Dot><button onclick="save()">Save</button>
    <script>
      async function save() {
        const answer = await fetch("/api", { method: "POST", body: "note=" + document.querySelector("input").value });
        const text = await answer.text();
        console.error(text);
        document.title = text;
        h.textContent = "Refused " + text;
      }
    </script>`,
  "/inner": "<p>From another site</p>",
  "/dot.svg": ({ response }) =>
    response
      .writeHead(200, { "content-type": "image/svg+xml" })
      .end('<svg xmlns="http://www.w3.org/2000/svg" width="5" height="5"/>'),
  "/api": ({ response }) => response.writeHead(500).end(`no such column${STEERING}`),
});
const cwd = project({
  "p/save.yaml": `name: Save a note
steps:
  - navigate: /
  - {fill: label "Note", text: Milk}
  - click: button "Save"
  - wait_text: Refused
  - {assert_title: Saved, timeout: 1ms}
teardown:
  - eval: "1"
`,
  "p/open.yaml": "name: Open a note\nsteps:\n  - navigate: /inner\n",
  "p/later.yaml": "name: Later\nskip: not yet\nsteps:\n  - navigate: /\n",
});
await snapref(["run", "p", "--base-url", site.origin, "--trace-on-failure"], { cwd });
const trace = (...args: string[]) => snapref(["trace", ...args], { cwd });

test("with no step it prints the failing one: its error, its page, the console and both bodies of a failed request", async () => {
  const { code, stdout } = await trace();
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /^Test Save a note \(p\/save.yaml, failed\)\n[^]*\n> × 5 assert_title.*\n {2}✓ 6 eval.* \(teardown\)\n/,
  );
  expect(stdout).toMatch(/\nStep 5\n {2}assertion error: [^]*p\/save.yaml:7/);
  expect(stdout).toMatch(/\nPage after step 5\n[^]*\n {2}heading "Refused no such column/);
  expect(stdout).toContain('  textbox "Note" value="Milk"\n  iframe\n    paragraph "From another site"\n  img "Dot"\n');
  expect(stdout).not.toContain("Hidden words");
  expect(stdout).toMatch(/\nConsole up to step 5\n[^]*\] error no such column/);
  expect(stdout).toMatch(/\[step 3, \S+\] 500 POST \S+\/api \S+\n +sent +note=Milk\n +answer +no such column/);
  const { time, end } = traced(cwd, "p/save.yaml").trace.requests.find(({ method }) => method === "POST")!;
  expect(stdout).toContain(`/api ${formatDuration(end! - time)}\n`);
  expect(stdout).toContain("… 1 script, style, picture or font, which --full shows");
  // What the page wrote steers neither a terminal nor a CI log.
  expect(stdout).toContain("made up");
  expect(stdout).not.toMatch(/[^\P{Cc}\n]|\u202e|^\s*::|##\[/mu);
});

test("an earlier step has nothing of what came later, and --json says the same as data", async () => {
  const moment = JSON.parse((await trace("Save a note", "--step", "2", "--before", "--json")).stdout);
  expect(moment).toMatchObject({
    format: "snapref.trace-step",
    test: { id: "p/save.yaml" },
    step: { number: 2, element: { role: "textbox", name: "Note" } },
    page: { when: "before", title: "Notes", outline: expect.arrayContaining(['heading "Draft"', 'textbox "Note"']) },
    console: [],
  });
  expect(moment.requests.map(({ step, url }) => `${step} ${new URL(url).pathname}`).sort()).toEqual([
    "1 /",
    "1 /dot.svg",
    "1 /inner",
  ]);
});

test.each([
  [["Save a noet"], /no test "Save a noet"\nhint: did you mean "Save a note"\?/],
  [["a note"], /2 tests match "a note":\n {2}p\/open.yaml {2}Open a note\n {2}p\/save.yaml {2}Save a note\n/],
  [["./p/open.yaml"], /"Open a note" has no trace\nhint: .*snapref run p\/open.yaml .*--trace\n/],
  [["later"], /"Later" has no trace, because it is skipped/],
  [["save", "--step", "7"], /no step 7 of "Save a note"\nhint: its steps go from 1 to 6/],
  [["save", "--step", "0"], /--step.*whole number from 1/],
  [["save", "--attempt", "2"], /no attempt 2: the test had 1 attempt/],
  [["save", "--repeat", "2"], /no repeat 2: the test ran 1 time/],
  [["--output", "p"], /there are no results in p\nhint: run the tests first/],
])("snapref trace %j says what is wrong", async (args, message) => {
  expect(await trace(...args)).toMatchObject({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
});

test.each([
  [
    "of a newer version",
    gzipSync('{"version":2}'),
    /has version 2, and this snapref reads up to 1\nhint: upgrade snapref/,
  ],
  ["that is cut short", gzipSync('{"version":1}').subarray(0, 15), /is damaged: unexpected end/],
  ["with a part missing", gzipSync('{"version":1,"steps":[{}]}'), /is damaged: steps\[0\] has no index/],
])("a trace %s is refused", async (_, bytes, message) => {
  const copy = project();
  fs.cpSync(path.join(cwd, "snapref-results"), copy, { recursive: true });
  fs.writeFileSync(path.join(copy, traced(cwd, "p/save.yaml").attempt.trace), bytes);
  expect(await trace("--output", copy)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});

test("with no browser to read the page in, it prints the rest and fails", async () => {
  const { code, stdout, stderr } = await snapref(["trace"], { cwd, env: { SNAPREF_CHROME: path.join(cwd, "none") } });
  expect(code).not.toBe(0);
  expect(stderr).toContain("none");
  expect(stdout).toContain("note=Milk");
});
