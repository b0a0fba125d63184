// Starlark playbooks through the real CLI: all of them in one run.
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { project, readReceipts, snapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";

const site = await serve({
  "/": `<title>Tins</title><h1>Tins</h1><input aria-label=Note oninput="saw(this.value)">
    <select aria-label=Size onchange="saw(this.value)"><option>Small<option>Large</select>
    <ul><li>30<li>10<li>20</ul><button onclick="saw('once'); this.remove()">Dismiss</button>`,
  "/session": ({ json }) => json({ token: "tok-0123456789", user: "ada" }),
});

const CONFIG = `export default {
  limits: { maxScriptSteps: 20000000, maxRows: 50, maxSteps: 30 },
  vars: { count: 3 },
  targets: { heading: "h1" },
  verbs: [{
    name: "convert", summary: "Joins its fields.", grant: "read",
    fields: { amount: { type: "number" }, from: { type: "string" } },
    run: ({ amount, from }) => ({ text: amount + " " + from, half: amount / 2 }),
  }],
};`;

const PLAYBOOKS = {
  "browser.star": `nav("/")
for _ in range(2):
    if visible('button "Dismiss"'):
        click('button "Dismiss"')
order = sorted(range(3), key = lambda n: int(text({"css": "li", "nth": n})))
fill('label "Note"', "\${count} " + type(1))
select_option('combobox "Size"', "Large")
assert_text(targets["heading"], None, "Tin")
assert_title("Tin")
names = [each["name"] for each in json.decode(snapshot(role = "combobox, textbox"))["elements"]]
emit({"order": order, "names": names, "title": eval("document.title"), "other": visible("h1", as_ = "guest")})`,
  "own-verb.star": 'emit(convert(5, from_ = "EUR"))\nemit(dict(params))',
  "_checks.star": "def check(n):\n    assert_that(n, at_most = 1)",
  "backtrace.star": 'load("_checks.star", "check")\n[check(n) for n in range(5)]\nemit({"reached": True})',
  "continue.star": 'emit({"value": assert_that(1, 2, on_error = "continue")})',
  "keyword.star": "x = 1\nassert_that(x, equls = 1)",
  "teardown.star": `rows = [1]
defer(lambda: assert_that(rows.pop(), equals = 1, label = "first deferred"))
defer(lambda: fail("cleanup broke"))
defer(lambda: assert_that(1, equals = 1, label = "last deferred"))
for row in rows:
    {}["gone"]`,
  "timeout.star": 'playbook(timeout = "1ms")\ndefer(lambda: emit({"cleaned": True}))\nwhile True:\n    pass',
  "endless.star": 'defer(lambda: emit({"sum": len([n for n in range(50000)])}))\nwhile True:\n    pass',
  "steps.star": `def again():
    while True:
        assert_that(1, equals = 1, on_error = "continue")
defer(again)
again()`,
  "rows.star": "while True:\n    emit({})",
  "written.star": `credentials = {"user": "ada-lovelace", "pass": "oolong-at-1"}
passwords = ["oolong-at-2", ("oolong-at-3",)]
account = dict(city = "Lisbon-north", more = {"token": "oolong-at-4", "id": unique})
def main():
    if True:
        api_keys = ["oolong-at-5"]
        account["password"] = "oolong-at-6"
    emit({"seen": [credentials["user"], credentials["pass"], passwords, account["city"], account["more"]["token"], api_keys]})
    fail(account["password"])
main()`,
  "secret.star": `reply = request("/session")["json"]
print("signed in with", reply["token"])
emit({"seen": "Bearer " + reply["token"], "user": reply["user"]})
fail(reply["token"])`,
};

let run;
let receipts;
beforeAll(async () => {
  const files = Object.entries(PLAYBOOKS).map(([name, source]) => [`playbooks/${name}`, source]);
  const cwd = project({ "snapref.config.mjs": CONFIG, ...Object.fromEntries(files) });
  run = await snapref(["run", "playbooks", "--base-url", site.origin, "--var", "zip=00420", "--output", "out"], {
    cwd,
  });
  expect(run.code, run.text).toBe(1);
  receipts = Object.fromEntries(readReceipts(path.join(cwd, "out")).map((receipt) => [receipt.plan, receipt]));
});

const failure = (name) => receipts[name].steps.find((step) => !step.ok);

test("verbs drive the page, also from inside a sort key", () => {
  const { outputs, steps } = receipts["browser.star"];
  expect(failure("browser.star")).toBeUndefined();
  expect(outputs).toEqual([{ order: [1, 2, 0], names: ["Note", "Size"], title: '"Tins"', other: false }]);
  expect(site.seen).toEqual(["once", "${count} int", "Large"]);
  expect(steps.map(({ verb }) => verb).join(" ")).toBe(
    "navigate click text text text fill select assert_text assert_title snapshot eval",
  );
});

test("a verb of the config is a built-in, and params are texts", () => {
  expect(receipts["own-verb.star"].outputs).toEqual([
    { text: "5 EUR", half: 2.5 },
    { count: "3", zip: "00420" },
  ]);
});

test("a failed step ends the script, and names its line and its caller's", () => {
  const { steps, outputs } = receipts["backtrace.star"];
  expect([steps.map(({ ok }) => ok), outputs]).toEqual([[true, true, false], undefined]);
  expect(steps[2].error).toMatch(/_checks\.star:2:5[^]*backtrace\.star:2:2/);
});

test("on_error goes on with None, and still fails", () => {
  expect(receipts["continue.star"]).toMatchObject({ ok: false, outputs: [{ value: null }] });
});

test("a misspelt keyword is a usage error with the right one", () => {
  expect(failure("keyword.star").error_class).toBe("usage");
  expect(failure("keyword.star").error).toMatch(/did you mean equals\?[^]*keyword\.star:2:1/);
});

test("deferred functions run last first, whatever failed before them", () => {
  const { steps } = receipts["teardown.star"];
  expect(steps.map((step) => step.label ?? step.error.split("\n")[0])).toEqual([
    'key "gone" not in dict',
    "last deferred",
    "fail: cleanup broke",
    "first deferred",
  ]);
  expect(steps.map(({ ok }) => ok)).toEqual([false, true, false, true]);
});

test("the timeout interrupts computation, and teardown still runs", () => {
  expect(failure("timeout.star").error_class).toBe("timeout");
  expect(receipts["timeout.star"].outputs).toEqual([{ cleaned: true }]);
});

test("a runaway names its limit, and leaves teardown a budget", () => {
  expect([failure("endless.star").error_class, failure("rows.star").error_class]).toEqual(["policy", "policy"]);
  expect(failure("endless.star").error).toMatch(/limits\.maxScriptSteps[^]*endless\.star:2:1/);
  expect(failure("rows.star").error).toMatch(/maxRows/);
  expect(receipts["endless.star"].outputs).toEqual([{ sum: 50_000 }]);
});

test("endless steps end, even with on_error and in teardown", () => {
  const failed = receipts["steps.star"].steps.filter(({ ok }) => !ok);
  expect(failed.map(({ index, error_class }) => [index, error_class])).toEqual([
    [30, "policy"],
    [60, "policy"],
  ]);
});

test("secrets that a script spells out in lists and dicts are masked", () => {
  const hidden = "[redacted]";
  expect(receipts["written.star"].outputs).toEqual([
    { seen: ["ada-lovelace", hidden, [hidden, [hidden]], "Lisbon-north", hidden, [hidden]] },
  ]);
  expect(run.stdout + JSON.stringify(receipts["written.star"])).not.toContain("oolong-at-");
});

test("a secret that a step returned is masked wherever the script puts it", () => {
  expect(receipts["secret.star"].outputs).toEqual([{ seen: "Bearer [redacted]", user: "ada" }]);
  expect(run.stdout).toContain("print: signed in with [redacted]");
  expect(run.stdout + run.stderr + JSON.stringify(receipts)).not.toContain("tok-0123456789");
});
