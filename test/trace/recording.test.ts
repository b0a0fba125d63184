import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { project, readJson, snapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";
import { traced } from "./running.ts";

let [visits, tries] = [0, 0];
const site = await serve({
  "/save": `<h1 id=h>Draft</h1><button onclick="console.warn('saving'); fetch('/api', { method: 'PUT', headers: { 'x-rev': '7' }, body: 'note=1' }).then((answer) => answer.text()).then(() => h.textContent = 'Refused')">Save</button>`,
  "/api": ({ json }) => json({ error: "no such column" }, 500, { "x-server": "one" }),
  "/moved": ({ response }) => response.writeHead(307, { location: "/api" }).end(),
  "/flaky": ({ html }) => html(`<h1>Visit ${++visits}</h1>`),
  "/tries": ({ html }) => html(`<h1>Try ${++tries}</h1>`),
  "/asks": `<h1 id=h>Asking</h1><button onclick="h.textContent = confirm('Sure?') ? 'Deleted' : 'Kept'">Delete</button>
    <input type=file hidden id=file><button onclick="file.click()">Choose</button>`,
  "/long": ({ response }) => response.end("é".repeat(200_000)),
  "/never": () => {},
  "/big": ({ html, url }) => html(`<h1>Page ${url.search}</h1>${"<p>Some words</p>".repeat(600)}`),
  "/watching": `<canvas id=blank></canvas><button>Go</button><div style="height: 20000px"></div>
    <img loading=lazy src=/put-off.png><iframe loading=lazy src=/put-off></iframe><iframe sandbox srcdoc="<p>Boxed"></iframe>
    <script>
      const noticed = [], names = () => Object.getOwnPropertyNames(window).join(), first = names();
      onload = () => new MutationObserver(() => noticed.push("change")).observe(document, { subtree: true, attributes: true, childList: true });
      for (const type of ["scroll", "resize", "error"]) addEventListener(type, () => noticed.push(type), true);
      customElements.define("own-one", class extends HTMLElement { constructor() { super(); noticed.push("made"); } });
      document.body.append(document.createElement("own-one"));
      const report = () => [noticed, names() === first, blank.getContext("bitmaprenderer") !== null];
    </script>`,
  // A page of its own, since a click has Chrome load this picture, trace or no trace.
  "/skipping": `<div style="height: 20000px"></div><div style="content-visibility: auto"><div style="background: url(/put-off.png)">Far</div></div>`,
  "/editing": `<ul id=list><li id=item>First</li></ul><script>const kept = item</script>`,
});
const asked: string[] = [];
site.server.on("request", ({ url }) => asked.push(url!));

const FAIL = "  - {assert_title: Never, timeout: 1ms}\n";
const cwd = project({
  "snapref.config.js": `export default { baseUrl: "${site.origin}", trace: "on-failure" }`,
  "small.config.js": `export default { baseUrl: "${site.origin}", limits: { maxTraceBytes: 300_000 } }`,
  "p/passes.yaml": "steps:\n  - navigate: /save\n",
  "p/save.yaml": `steps:
  - navigate: /save
  - click: button "Save"
  - wait_text: Refused
  - {navigate: /asks, as: other}
  - eval: fetch("/long").then((answer) => answer.text()).then(() => void fetch("/never"))
  - {assert_title: Never, timeout: 1ms, wait_for_work: false}
teardown:
  - {navigate: /editing, wait_for_work: false}
`,
  "p/calls.yaml": `steps:
  - navigate: /save
  - {set_cookie: theme, value: plain-and-dark}
  - {request: /moved, method: PUT, json: {note: 2}, headers: {authorization: Basic cTpx}, status: 500}
  - {assert_request: /api, times: 0}
${FAIL}`,
  "p/retry.yaml": `steps:
  - navigate: /editing
  - retry:
      - navigate: /tries
      - {assert_text: heading, equals: Try 3, timeout: 1ms}
    timeout: 60s
${FAIL}`,
  "p/asks.yaml": `steps:
  - navigate: /asks
  - click: button "Delete"
  - dialog: accept
  - click: button "Choose"
${FAIL}`,
  // Following the page's work measures every element, with or without a trace, and that loads the far background.
  "p/watching.yaml": `steps:
  - navigate: /watching
  - {click: button "Go", wait_for_work: false}
  - {eval: "report()", equals: [[made], true, true]}
${FAIL}teardown:
  - navigate: /skipping
  - navigate: /editing
`,
  "p/editing.yaml": `steps:
  - navigate: /editing
  - eval: kept.remove()
  - eval: kept.firstChild.data = "Changed outside"
  - eval: list.append(kept)
${FAIL}`,
  "flaky.yaml": "steps:\n  - navigate: /flaky\n  - {assert_text: heading, equals: Visit 2, timeout: 1ms}\n",
  "big.yaml": `steps:\n${[1, 2, 3, 4, 5, 6].map((page) => `  - navigate: /big?${page}\n`).join("")}`,
});
const run = await snapref(["run", "p"], { cwd });

test("on-failure keeps a trace only of what failed, takes no step pictures, and says how to read it", () => {
  const { tests } = readJson(cwd, "snapref-results/report.json");
  const kept = tests.map(({ file, attempts: [attempt] }) => [
    file,
    attempt.steps.find(({ ok }) => !ok)?.verb,
    "trace" in attempt,
  ]);
  expect(kept).toEqual(
    ["asks", "calls", "editing", "passes", "retry", "save", "watching"].map((name) =>
      name === "passes" ? ["p/passes.yaml", undefined, false] : [`p/${name}.yaml`, "assert_title", true],
    ),
  );
  const files = fs.readdirSync(path.join(cwd, "snapref-results/artifacts"), { recursive: true });
  expect(files.filter((name) => /step-|passes/.test(String(name)))).toEqual([]);
  expect(run.stdout).toMatch(/trace +snapref trace p\/save.yaml\n/);
});

test("requests and console entries have their step, time, user, headers and bodies", () => {
  const { trace, body } = traced(cwd, "p/save.yaml");
  const request = (name: string) => trace.requests.find(({ url }) => url.endsWith(name))!;
  const [put, click] = [request("/api"), trace.steps[1]!];
  expect(put).toMatchObject({
    step: 1,
    method: "PUT",
    status: 500,
    headers: { "x-rev": "7" },
    answer_headers: { "x-server": "one" },
  });
  expect([body(put.body), body(put.answer_body)]).toEqual([{ data: "note=1" }, { data: '{"error":"no such column"}' }]);
  const times = [click.start, put.time, put.end!, trace.steps[2]!.end];
  expect(times).toEqual(times.toSorted((a, b) => a - b));
  expect(trace.console[0]).toMatchObject({ step: 1, level: "warning", text: "saving" });
  expect(request("/asks")).toMatchObject({ step: 3, user: "other" });
  expect(request("/never").status).toBeUndefined();
  expect(click.waits!.map((wait) => wait.for).join()).toContain('button "Save"');
});

test("each hop of a request step is in the trace, though it is none of the page's requests", () => {
  const { trace, body, attempt } = traced(cwd, "p/calls.yaml");
  const [moved, put, ...others] = trace.requests.filter(({ type }) => type === "Step");
  const headers = { authorization: "[redacted]", cookie: "[redacted]" };
  expect([moved, others]).toMatchObject([{ step: 2, status: 307, url: `${site.origin}/moved` }, []]);
  expect(put).toMatchObject({ step: 2, method: "PUT", status: 500, headers, answer_headers: { "x-server": "one" } });
  expect([body(put!.body)!.data, body(put!.answer_body)!.data]).toEqual(['{"note":2}', '{"error":"no such column"}']);
  expect(attempt.steps.map(({ ok }) => ok)).toEqual([true, true, true, true, false]);
});

test("each step has its own user's page, and teardown does not replace the failure's", () => {
  const { page } = traced(cwd, "p/save.yaml");
  expect(page(1, "before").json).toContain('["Draft"]');
  expect(page(2).json).toContain('["Refused"]');
  expect([3, 5, 6].map((index) => new URL(page(index).url).pathname)).toEqual(["/asks", "/save", "/editing"]);
});

test("a long body is cut between two characters, and the trace says so", () => {
  const { trace, body } = traced(cwd, "p/save.yaml");
  const long = body(trace.requests.find(({ url }) => url.endsWith("/long"))!.answer_body)!;
  expect([/^é+$/.test(long.data), Buffer.byteLength(long.data), long.cut_from]).toEqual([true, 256 * 1024, 400_000]);
  expect(trace.cuts).toEqual(["1 body was cut to the first 256 KiB."]);
});

test("a retry's steps show its last try, and the requests of lost tries belong to its first step", () => {
  const { trace, attempt, page } = traced(cwd, "p/retry.yaml");
  expect(trace.steps.map(({ index }) => index)).toEqual(attempt.steps.map(({ index }) => index));
  for (const index of [1, 2]) expect(page(index).json).toContain('["Try 3"]');
  expect(trace.requests.filter(({ url }) => url.endsWith("/tries")).map(({ step }) => step)).toEqual([1, 1, 1]);
});

test("a step that opens a dialog or a file chooser has a page, and a note that says so", () => {
  const { page } = traced(cwd, "p/asks.yaml");
  expect(page(1).note).toBe('A dialog is open (confirm "Sure?"), so this is the page as it was last seen.');
  expect(page(1).json).toContain('["Asking"]');
  expect(page(2).note).toBeUndefined();
  expect(page(2).json).toContain('["Deleted"]');
  expect(page(3).note).toContain("opened a file chooser");
  expect(page(3).json).toContain('["Deleted"]');
});

test("the page notices nothing of the recording, and loads nothing that it had put off", () => {
  const { attempt, page } = traced(cwd, "p/watching.yaml");
  expect(attempt.steps[2].error).toBeUndefined();
  expect(asked.filter((url) => url.includes("put-off"))).toEqual([]);
  expect(page(3).json).toContain('["Boxed"]');
  expect(page(3).note).toBeUndefined();
});

test("a change to an element while it is out of the document is not missed", () => {
  const { page } = traced(cwd, "p/editing.yaml");
  expect([0, 1, 3].map((index) => /First|Changed outside/.exec(page(index).json)?.[0])).toEqual([
    "First",
    undefined,
    "Changed outside",
  ]);
});

test("a flaky test keeps its failed attempt's trace, and merge keeps it too", async () => {
  await snapref(
    ["run", "flaky.yaml", "--config", "small.config.js", "--trace-on-failure", "--retries", "1", "--output", "shard"],
    { cwd },
  );
  const merged = await snapref(["merge", "shard", "--output", "merged"], { cwd });
  expect(merged.code, merged.text).toBe(0);
  fs.rmSync(path.join(cwd, "shard"), { recursive: true });
  const { test: flaky, page } = traced(cwd, "flaky.yaml", { output: "merged" });
  expect(flaky.attempts.map((attempt) => "trace" in attempt)).toEqual([true, false]);
  expect(page(1).json).toContain('["Visit 1"]');
});

test("past limits.maxTraceBytes the oldest pages go, and the trace says so", async () => {
  await snapref(["run", "big.yaml", "--config", "small.config.js", "--trace", "--output", "big"], { cwd });
  const { trace, page } = traced(cwd, "big.yaml", { output: "big" });
  expect(page(0)).toMatchObject({ json: "[]", note: expect.stringContaining("limits.maxTraceBytes") });
  expect(page(5).json).toContain('["Page ?6"]');
  expect(trace.cuts).toContain("The pages of some steps were left out to keep within limits.maxTraceBytes.");
  expect(JSON.stringify(trace).length).toBeLessThan(300_000);
});
