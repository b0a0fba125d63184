import path from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, test } from "vitest";
import { EnvironmentError, SnaprefError } from "../../base/errors.ts";
import { PACKAGE_ROOT } from "../../base/package.ts";
import { Deadline } from "../../base/time/deadline.ts";
import { createCall } from "../../dsl/engine/call.ts";
import { runStep } from "../../dsl/engine/run-steps.ts";
import { readStep } from "../../dsl/step/read-step.ts";
import { createSession } from "../../project/create-session.ts";
import { ALLOW_ALL } from "../../dsl/policy/policy.ts";
import { toReceipt } from "../../dsl/results/receipt.ts";
import { createRegistry } from "../../project/verbs.ts";
import { readJson } from "../support/cli.ts";
import { noBrowser, play, received, settingsIn, steps, verbs } from "./harness.ts";

const outline = (run: Awaited<ReturnType<typeof play>>) =>
  run.steps.map((step) => `${step.verb} ${step.error?.class ?? (step.skipped ? "skipped" : "ok")}`);
const words = () => received.map((fields) => fields.words);

test("steps end at the failure, then teardown runs and sees captures", async () => {
  const run = await play(
    `${steps("{probe: x, when: {value: a, equals: b}}", "{crash: , on_error: continue}", "{page_text: 41, capture: id, equals: 42}", "probe: never")}teardown:\n  - probe: drop \${id}\n  - crash\n`,
  );
  expect(outline(run)).toEqual(["probe skipped", "crash usage", "page_text assertion", "probe ok", "crash usage"]);
  expect([run.ok, words(), run.steps[3]!.teardown]).toEqual([false, ["drop 41"], true]);

  const validate = new Ajv2020().compile(readJson(PACKAGE_ROOT, "schemas/script-run-v2.schema.json"));
  const receipt = JSON.parse(JSON.stringify(toReceipt(run.playbook, run.attempt)));
  expect([validate(receipt), validate.errors]).toEqual([true, null]);
  expect(receipt.steps[2].error).toMatch(/expected: 42\nactual: 41\nat .*x\.yaml:4:5$/);
});

test("a step, and the playbook, run out of time; teardown has its own", async () => {
  const run = await play(
    `timeout: 500ms\nteardown: [probe: after]\n${steps("{hang: , timeout: 1ms, on_error: continue}", "{hang: , on_error: continue}", "probe: never")}`,
  );
  expect(run.steps.map((step) => step.error?.message)).toEqual([
    "hang ran out of time after 1ms",
    "the playbook ran out of time after 500ms",
    undefined,
  ]);
  expect(words()).toEqual(["after"]);
});

test("an interrupt fails the playbook, and teardown still runs", async () => {
  const parent = new Deadline(Infinity);
  const afterStep = () => parent.abort(new SnaprefError("timeout", "interrupted"));
  const run = await play(`teardown: [probe: after]\n${steps("probe: first", "probe: never")}`, {
    parent,
    observers: [{ afterStep }],
  });
  expect([run.error!.message, words()]).toEqual(["interrupted", ["first", "after"]]);
});

test("a missing browser is thrown, and a failed login is a failed step", async () => {
  await expect(play(steps("{probe: x, when: {visible: a}}"))).rejects.toBeInstanceOf(EnvironmentError);
  const login = { error: new SnaprefError("assertion", "wrong password").toData() };
  expect(outline(await play(`login: admin\n${steps("probe: x")}`, { login }))).toEqual(["setup assertion"]);
});

describe("include", () => {
  const fragment =
    "vars: {greeting: Hello, name: nobody}\nsteps:\n  - {probe: '${greeting} ${name}', pick: words, capture: said}\n  - {probe: , from: logo.png}\n";

  test("runs in place, with its own variables and folder, and keeps its captures", async () => {
    const run = await play(
      {
        "x.yaml": steps(
          "{include: _f/greet.yaml, with: {name: 007}}",
          "probe: ${said}!",
          "include: _f/${file}",
          "probe: ${name}",
        ),
        "_f/greet.yaml": fragment,
      },
      { vars: { file: "greet.yaml" } },
    );
    const from = path.join(run.folder, "_f/logo.png");
    expect(received).toEqual([
      { words: "Hello 007" },
      { from },
      { words: "Hello 007!" },
      { words: "Hello nobody" },
      { from },
    ]);
    expect(outline(run)).toEqual([...Array(5).fill("probe ok"), "probe usage"]);
  });

  test("records a failure once, with the chain; on_error and timeout cover the fragment", async () => {
    const run = await play({
      "x.yaml": steps("{include: _f.yaml, timeout: 200ms, on_error: continue}", "probe: after"),
      "_f.yaml": "- hang\n- probe: never",
    });
    expect([outline(run), words()]).toEqual([["hang timeout", "probe ok"], ["after"]]);
    expect(run.error).toMatchObject({ position: { file: path.join(run.folder, "_f.yaml") }, trace: [{ line: 2 }] });
  });

  test("refuses a cycle that only variables make", async () => {
    const run = await play(
      { "x.yaml": steps("include: ${f}"), "_f.yaml": "- include: ${f}" },
      { vars: { f: "_f.yaml" } },
    );
    expect([outline(run), run.error!.message]).toEqual([["include usage"], expect.stringContaining("cycle")]);
  });
});

describe("a call", () => {
  const session = createSession(settingsIn("/project"), { verbs, browsers: noBrowser });
  const invokeWritten = (written: unknown, call: ReturnType<typeof createCall>) =>
    runStep(readStep(written, verbs), call);
  const parent = new Deadline(Infinity);

  test("asks its policy for each grant, URL and path, for inner steps too", async () => {
    const asked: string[] = [];
    const policy = {
      ...ALLOW_ALL,
      require: (grant: string) => void asked.push(grant),
      checkUrl: (url: string) => void asked.push(url),
      checkPath: (file: string, access: string) => (asked.push(`${access} ${file}`), file),
    };
    const call = createCall(session, { parent, policy, folder: "/project" });
    await invokeWritten({ page_text: "x" }, call);
    await invokeWritten({ twice: { verb: "probe", url: "cart", from: "a.txt", to: "b.txt" } }, call);
    const once = [
      "drive",
      "http://shop.test/app/cart",
      `read ${path.resolve("/project/a.txt")}`,
      `write ${path.resolve("/project/out/b.txt")}`,
    ];
    expect([asked, call.log.length]).toEqual([[...once, ...once], 2]);
  });

  test("substitutes only if asked to, and converts texts", async () => {
    const { value } = await invokeWritten(
      { probe: "${x} $${", amount: "2", selector: "a" },
      createCall(session, { parent }),
    );
    expect(value).toEqual({ words: "${x} $${", amount: 2, target: { css: "a", firstMatch: true } });
  });

  test("may be refused by an observer", async () => {
    received.length = 0;
    const beforeStep = () => Promise.reject(new SnaprefError("policy", "not today"));
    const { result } = await invokeWritten(
      { probe: "x" },
      createCall(session, { parent, observers: [{ beforeStep }] }),
    );
    expect([result.error!.class, received]).toEqual(["policy", []]);
  });
});

test("a user's verb may not take a name that is in use", () => {
  const verb = { summary: "", fields: {}, run() {} };
  expect(() => createRegistry([{ ...verb, name: "set" }])).toThrow("already a verb");
  expect(() => createRegistry([{ ...verb, name: "mine", fields: { timeout: {} } }])).toThrow(
    "every step already takes",
  );
});
