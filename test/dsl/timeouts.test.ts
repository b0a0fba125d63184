import { expect, test } from "vitest";
import { project, readJson, snapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";

/** Each test's error, which says how long it waited. */
async function errors(files: Record<string, string>, ...flags: string[]) {
  const site = await serve({ "/": "<h1>Here</h1>", "/never": () => {} });
  const cwd = project(files);
  await snapref(["run", "--base-url", site.origin, ...flags], { cwd });
  return readJson(cwd, "snapref-results/report.json").tests.map(({ attempts }) =>
    JSON.stringify(attempts[0].steps.at(-1).error),
  );
}

test("the config's timeouts stand in for a step's and a playbook's own, and the scale multiplies them all", async () => {
  const files = {
    "snapref.config.ts": 'export default { timeouts: { step: "200ms", navigation: "1.5s", test: "1h" } }',
    "playbooks/1.yaml": "steps: [{navigate: /, timeout: 1m}, wait_text: Never]",
    "playbooks/2.yaml": "steps: [navigate: /never]",
    "playbooks/3.yaml": "steps: [{navigate: /, timeout: 1m}, {assert_title: Never, timeout: 350ms}]",
    "playbooks/4.yaml": "timeout: 450ms\nsteps: [navigate: /never]",
  };
  expect(await errors(files, "--timeout-scale", "2")).toEqual(
    [/400ms/, /\b3s/, /700ms/, /playbook ran out of time after 900ms/].map((time) => expect.stringMatching(time)),
  );
  const limited = {
    "snapref.config.ts": 'export default { timeouts: { test: "300ms" } }',
    "playbooks/a.yaml": files["playbooks/2.yaml"],
  };
  expect(await errors(limited)).toEqual([expect.stringContaining("playbook ran out of time after 300ms")]);
});

test.for([
  ["timeouts: { step: 5000 }", [], /timeouts\.step.*no unit[^]*5000ms/],
  ['timeouts: { test: "0s" }', [], /longer than 0/],
  ["", ["--timeout-scale", "fast"], /--timeout-scale/],
  ["", ["--timeout-scale", "0"], /--timeout-scale/],
] as const)("%s %s is refused", async ([keys, flags, message]) => {
  const { code, text } = await snapref(["run", ...flags], {
    cwd: project({ "snapref.config.ts": `export default { ${keys} }` }),
  });
  expect([code, text]).toEqual([2, expect.stringMatching(message)]);
});
