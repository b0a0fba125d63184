import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { project, readReceipts, snapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";

const site = await serve({
  "/": `<label>Passphrase <input type=password></label><p>Your code is late-secret-77</p><button onclick="null.total">Break</button>`,
  "/sign-in": ({ html }) => html("", 200, { "set-cookie": "user=ada" }),
  "/me": ({ request, html }) => html(`<h1>${request.headers.cookie ?? "nobody"}</h1>`),
});
const playbook = (head: string, ...lines: string[]) =>
  `${head}\nsteps:\n${["navigate: /", ...lines].map((line) => `  - ${line}\n`).join("")}`;
const cwd = project({
  "p/when.yaml": playbook(
    "",
    '{click: button "Gone", when: {visible: button "Gone"}}',
    '{hover: button "Break", when: {hidden: button "Gone"}}',
  ),
  "p/users.yaml": playbook(
    "",
    "navigate: /sign-in",
    "{navigate: /me, as: guest}",
    "navigate: /me",
    "{assert_text: h1, equals: nobody, as: guest}",
    "{assert_text: h1, equals: user=ada}",
  ),
  "p/errors-fail.yaml": playbook("page_errors: fail", 'click: button "Break"', "assert_visible: p"),
  "p/errors-warn.yaml": playbook("", 'click: button "Break"', "assert_visible: p"),
  "p/late.yaml": playbook(
    "teardown: [navigate: /me]",
    "{text: p, capture: notice}",
    '{fill: label "Passphrase", text: late-secret-77}',
    "{assert_text: p, equals: other, timeout: 1s}",
  ),
});
const output = path.join(cwd, "out");
const run = await snapref(["run", "p", "--output", "out", "--base-url", site.origin, "--trace"], { cwd });
const written = fs.readdirSync(output, { recursive: true, encoding: "utf8" });
const outline = (name: string) =>
  readReceipts(output)
    .find((receipt) => receipt.plan === name)
    .steps.slice(1)
    .map((step) => step.error_class ?? (step.skipped ? "skipped" : "ok"));

test("when looks at the page", () => {
  expect(outline("when")).toEqual(["skipped", "ok"]);
});

test("each user has a context of their own", () => {
  expect(outline("users")).toEqual(Array(5).fill("ok"));
});

test("an uncaught error fails the step that caused it, or is a warning", () => {
  expect([outline("errors-fail"), outline("errors-warn")]).toEqual([["product"], ["ok", "ok"]]);
  expect(run.text).toMatch(/errors-warn[^]*the page threw: .*total/);
});

test("a failure has its picture, a trace has one for each step, and teardown follows", () => {
  expect(outline("late")).toEqual(["ok", "ok", "assertion", "ok"]);
  const pictures = written
    .filter((file) => file.includes("late") && file.endsWith(".png"))
    .map((file) => path.basename(file, ".png"));
  expect(pictures.sort()).toEqual(["failure", "step-0", "step-1", "step-2", "step-3", "step-4"]);
});

test("a password is masked in what came before it was typed", () => {
  const texts = [
    run.text,
    ...written.filter((file) => file.endsWith(".json")).map((file) => fs.readFileSync(path.join(output, file), "utf8")),
  ];
  expect(texts.join()).toContain("Your code is [redacted]");
  expect(texts.join()).not.toContain("late-secret");
});
