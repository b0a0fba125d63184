// A worker gathers the steps of tests that use no verb of the config, and sends them to the main thread together.
import { expect, test } from "vitest";
import { project, readJson, snapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";

test("a reporter hears of a step while the next one waits, and of every step before its test's end", async () => {
  const site = await serve({ "/held": ({ sees, html }) => sees("heard").then(() => html("")) });
  const names = ["a", "b", "c"];
  const steps = `steps:\n- {assert_that: 1, equals: 1}\n- request: /held\n- {assert_that: 2, equals: 2}`;
  const cwd = project({
    ...Object.fromEntries(names.map((name) => [`playbooks/${name}.yaml`, steps])),
    "snapref.config.mjs": `import { writeFileSync } from "node:fs";
      const events = {};
      export default { baseUrl: "${site.origin}", reporter: {
        async onStepEnd({ index }, { name }) {
          (events[name] ??= []).push(index);
          if (index === 0) await fetch("${site.origin}/saw", { method: "POST", body: "heard" });
        },
        onTestEnd: ({ name }) => void events[name].push("end"),
        onRunEnd: () => writeFileSync("events.json", JSON.stringify(events)) } };`,
  });
  const { code, text } = await snapref(["run", "--workers=3"], { cwd });
  expect(code, text).toBe(0);
  expect(readJson(cwd, "events.json")).toEqual(Object.fromEntries(names.map((name) => [name, [0, 1, 2, "end"]])));
});
