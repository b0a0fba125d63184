import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { project, readJson, readReceipts, snapref, startSnapref, writeFiles } from "../support/cli.ts";
import { serve } from "../support/site.ts";

const BUTTONS = ["One", "Two", "Three"].map(
  (name) => `<button onclick="saw('${name}');this.id='was'">${name}</button>`,
);
const PAGE = `<h1>Order 17</h1><input aria-label=Name oninput="saw(value)">${BUTTONS.join("")}`;
const click = (name, indent = "  ") => `${indent}- { click: 'button "${name}"', timeout: 300ms }\n`;

/** Starts a run and waits for its first pause. */
async function paused(files, flags = ["--pause-on-failure"]) {
  const site = await serve({ "/": PAGE, "/cleanup": "<script>saw('teardown')</script>" });
  const cwd = project(files);
  const run = startSnapref(["run", "--base-url", site.origin, ...flags], { cwd });
  onTestFinished(() => void run.child.kill("SIGKILL"));
  await run.printed(/snapref close \S+\n/);
  const name = /snapref close (\S+)/.exec(run.seen.text)[1];
  const cli = (command, ...words) => snapref([command, name, ...words], { cwd });
  const resume = (changed = {}) => (writeFiles(cwd, changed), cli("resume"));
  const reported = async () => (await run.done, readJson(cwd, "snapref-results/report.json"));
  return { cwd, run, cli, resume, reported, seen: site.seen, origin: site.origin };
}

test("a failed page is served until it is closed, and can be exported", async () => {
  const { cli, run, seen } = await paused({
    "playbooks/cart.yaml": `steps:\n  - navigate: /\n  - {fill: input, text: half done}\n  - {assert_that: a, equals: b}\nteardown:\n  - navigate: /cleanup`,
  });
  expect((await cli("exec", "eval", "document.querySelector('input').value")).stdout).toContain("half done");
  await cli("exec", "click", 'button "Two"');
  expect((await cli("export")).stdout).toMatch(/navigate: \/\n[^]*half done[^]*button "Two"/);
  await cli("close");
  expect([(await run.done).code, seen]).toEqual([1, ["half done", "Two", "teardown"]]);
});

test("a mended test goes on with its page, captures and unique value, and is no plain pass", async () => {
  const playbook = (button, note = "") =>
    `${note}vars: { later: ${button} }\nsteps:\n  - navigate: /\n  - { text: h1, capture: order }\n  - { fill: input, text: "\${unique}" }\n` +
    `${click("${later}")}  - { assert_value: input, equals: "\${unique}" }\n  - { fill: input, text: "\${order}" }\nteardown:\n  - navigate: /cleanup\n`;
  const flags = ["--pause-on-failure", "--reporter=junit", "--trace-on-failure"];
  const { cwd, resume, run, reported, seen, origin } = await paused({ "playbooks/a.yaml": playbook("Too") }, flags);
  const resumed = await resume({ "playbooks/a.yaml": playbook("Two", "# A new line.\n") });
  expect([resumed.code, resumed.stdout]).toEqual([0, expect.stringContaining("a passed after resume")]);
  expect(seen).toEqual([expect.stringMatching(/^u\w{11}$/), "Two", "Order 17", "teardown"]);

  const { tests, counts } = await reported();
  expect(await run.done).toMatchObject({ code: 0, stdout: expect.stringContaining("1 passed after resume") });
  expect([tests[0].status, counts.passed, counts.resumed]).toEqual(["resumed", 0, 1]);
  const [{ steps, failure_screenshot, trace }] = tests[0].attempts;
  expect(steps.map(({ verb, position }) => `${verb} ${position?.line ?? ""}`.trim())).toEqual([
    "navigate 4",
    "text 5",
    "fill 6",
    "resume",
    "click 7",
    "assert_value 8",
    "fill 9",
    "navigate 11",
  ]);
  expect([failure_screenshot, trace]).toEqual([undefined, expect.any(String)]);
  expect(readReceipts(path.join(cwd, "snapref-results"))[0].steps[3].verb).toBe("resume");
  expect(fs.readFileSync(path.join(cwd, "snapref-results/junit.xml"), "utf8")).toContain("passed after resume");
  expect((await snapref(["run", "--last-failed", "--base-url", origin], { cwd })).stdout).toContain("1 passed");
});

test("it refuses when what has run has changed, and then still waits", async () => {
  const playbook = (head, steps) => ({
    "playbooks/a.yaml": `${head}\nsteps:\n  - navigate: /\n${steps.map((name) => click(name)).join("")}`,
  });
  const vars = (first) => `vars: { base: ${first}, first: "\${base}" }`;
  const { resume, seen, reported } = await paused(playbook(vars("One"), ["${first}", "Too"]));
  for (const [files, why] of [
    [
      playbook(vars("One"), ["Three", "Two"]),
      /a\.yaml:4:5: .*step 2, click button "One", has already run and has changed/,
    ],
    [playbook(vars("One"), []), /step 2, .* has already run and is gone/],
    [playbook(vars("Three"), ["${first}", "Two"]), /the variable first has changed/],
    [playbook(`${vars("One")}\nemulate: { locale: de }`, ["${first}", "Two"]), /its emulate has changed/],
    [{ "playbooks/a.yaml": "steps:\n  - clik: x" }, /a\.yaml:2:5: .*clik/],
  ])
    expect(await resume(files)).toMatchObject({ code: 2, stderr: expect.stringMatching(why) });
  expect(seen).toEqual(["One"]);

  const again = await resume(playbook(vars("One"), ["${first}", "Two", "Tree"]));
  expect(again).toMatchObject({ code: 1, stdout: expect.stringMatching(/PAUSED[^]*button "Tree"[^]*snapref resume/) });
  expect((await resume(playbook(vars("One"), ["${first}", "Two", "Three"]))).code).toBe(0);
  expect([seen, (await reported()).tests[0].status]).toEqual([["One", "Two", "Three"], "resumed"]);
});

test("it goes on inside a fragment, and does a failed retry again as a whole", async () => {
  const fragment = (button) => ({
    "playbooks/_part.yaml": `${click("One", "")}- { text: h1, capture: word }\n- timeout: 300ms\n  retry:\n  - assert_visible: h1\n${click(button)}- { fill: input, text: "\${word}" }\n`,
  });
  const { resume, seen, reported } = await paused({
    "playbooks/a.yaml": `steps:\n  - navigate: /\n  - retry: [{ assert_visible: input }]\n  - { include: _part.yaml, with: { word: given }, when: { hidden: "#was" } }\n${click("Three")}`,
    ...fragment("Too"),
  });
  expect((await resume(fragment("Two"))).code).toBe(0);
  expect(seen).toEqual(["One", "Two", "Order 17", "Three"]);
  expect((await reported()).tests[0].attempts[0].steps.map(({ verb }) => verb).join(" ")).toBe(
    "navigate assert_visible click text resume assert_visible click fill click",
  );
});

test("a script gets back into its loop without touching the page", async () => {
  const script = (last) => ({
    "playbooks/a.star": `navigate("/")
defer(lambda: navigate("/cleanup"))
heading = text("h1")
def main():
    if not visible("#was"):
        for name in ["One", "Two", "${last}"]:
            click('button "%s"' % name, timeout = "300ms")
            emit({"name": name})
main()
fill("input", text = heading)
`,
  });
  const { resume, seen, reported } = await paused(script("Tree"));
  expect((await resume({ "playbooks/a.star": "1 // 0" })).stderr).toContain("division by zero");
  expect((await resume(script("Three"))).code).toBe(0);
  expect(seen).toEqual(["One", "Two", "Three", "Order 17", "teardown"]);
  expect((await reported()).tests[0].attempts[0].outputs).toHaveLength(3);
});

test("an earlier failure that let the test go on still fails it", async () => {
  const playbook = (name) => ({
    "playbooks/a.yaml": `steps:\n  - { assert_that: a, equals: b, on_error: continue }\n  - navigate: /\n${click(name)}`,
  });
  const { resume, seen, reported } = await paused(playbook("Too"));
  expect((await resume(playbook("Two"))).code).toBe(1);
  expect([seen, (await reported()).tests[0].status]).toEqual([["Two"], "failed"]);
});

test("a script's failed step still counts when the script went on and then failed by itself", async () => {
  const script = (end) => ({
    "playbooks/a.star": `navigate("/")\nclick('button "Four"', timeout = "100ms", on_error = "continue")\n${end}`,
  });
  const { resume, cli, seen } = await paused(script('fail("no")'));
  await cli("exec", "eval", "document.querySelector('button').textContent = 'Four'");
  expect([(await resume(script(""))).code, seen]).toEqual([1, []]);
});

test("a page's error after the last step is not forgotten", async () => {
  const { resume } = await paused({
    "playbooks/a.yaml": `page_errors: fail\nsteps:\n  - navigate: /\n  - eval: document.onclick = () => setTimeout(() => { throw 1 }, 500)\n${click("One")}`,
  });
  expect(await resume()).toMatchObject({ code: 2, stderr: expect.stringContaining("after its last step") });
});

test("later tests get what was mended, and a capture outlasts a change of its default", async () => {
  const playbook = (word, button) => ({
    "playbooks/a.yaml": `each: [{ n: 1 }, { n: 2 }]\nvars: { word: ${word} }\nsteps:\n  - navigate: /\n  - { text: h1, capture: word }\n${click(button)}  - { fill: input, text: "\${word}" }\n`,
  });
  const { resume, seen, reported } = await paused(playbook("old", "Too"));
  expect((await resume(playbook("new", "Two"))).code).toBe(0);
  expect((await reported()).tests.map(({ status }) => status)).toEqual(["resumed", "passed"]);
  expect(seen).toEqual(["Two", "Order 17", "Two", "Order 17"]);
});

const STEPS = {
  "playbooks/a.yaml": `retries: 1\nsteps:\n  - navigate: /\n  - { include: _part.yaml, on_error: continue }\n${click("Three")}`,
  "playbooks/_part.yaml": `- click: button "One"\n- click: button "Two"\n  timeout: 5s\n`,
};

test("--pause-at stops before the step that holds the line", async () => {
  const { run, resume, seen, reported } = await paused(STEPS, ["--pause-at", "playbooks/_part.yaml:3"]);
  expect([seen, run.seen.stdout]).toEqual([["One"], expect.stringContaining("playbooks/_part.yaml:2:3")]);
  expect((await resume()).code).toBe(0);
  expect([seen, (await reported()).tests[0].status]).toEqual([["One", "Two", "Three"], "resumed"]);
});

test("a test that is closed at --pause-at has not passed", async () => {
  const { cli, seen, reported } = await paused(STEPS, ["--pause-at", "playbooks/a.yaml:1"]);
  await cli("close");
  expect([(await reported()).tests[0].status, seen]).toEqual(["failed", []]);
});

test("--pause-at says when it names no step that runs", async () => {
  const cwd = project({
    "playbooks/a.yaml":
      "steps:\n  - { assert_that: a, equals: b }\n  - reload\nteardown:\n  - { assert_that: a, equals: a }",
  });
  const text = async (place) => (await snapref(["run", "--pause-at", place], { cwd })).text;
  expect(await text("playbooks/a.yaml")).toContain("a file and a line");
  expect(await text("playbooks/b.yaml:2")).toContain("none of the chosen tests has a step in that file");
  expect(await text("playbooks/a.yaml:5")).toContain("cannot pause in its teardown");
  expect(await text("playbooks/a.yaml:3")).toContain("no test came to the step of --pause-at");
});
