import { afterEach, describe, expect, test, vi } from "vitest";
import { toReceipt } from "../../dsl/results/receipt.ts";
import { play, received, steps } from "./harness.ts";

afterEach(() => vi.unstubAllEnvs());

describe("variables", () => {
  test("are put in once, and take the type of their field", async () => {
    const head = "vars: {zip: 00420, raw: '$${zip}', order: {lines: [tea, jam]}, wait: 2s}\n";
    const step =
      "{probe: '${zip} ${raw} ${order.lines.1}', amount: '${n}', flag: '${on}', list: '${order.lines}', data: ['${order}'], pause: '${wait}'}";
    await play(head + steps(step, "{probe: '${order}', list: '${zip}'}"), { givenVars: { n: "3", on: "true" } });
    expect(received).toEqual([
      {
        words: "00420 ${zip} jam",
        amount: 3,
        flag: true,
        list: ["tea", "jam"],
        data: [{ lines: ["tea", "jam"] }],
        pause: 2000,
      },
      { words: '{"lines":["tea","jam"]}', list: ["00420"] },
    ]);
  });

  test("are validated once known", async () => {
    const { error } = await play(steps("{probe: x, amount: '${n}'}"), { givenVars: { n: "0" } });
    expect([error!.class, error!.message, received]).toEqual(["usage", "amount must be at least 1, not 0", []]);
  });

  test("come from the config, the playbook, the row and --var, in rising order", async () => {
    const head = "vars: {all: '${a}${b}${c}${d}', b: p, c: p, d: '${env.NOT_SET}'}\neach: [{c: '${a}', d: r}]\n";
    const run = await play(head + steps("probe: ${all}"), { vars: { a: "c", b: "c" }, givenVars: { d: "v" } });
    expect(received).toEqual([{ words: "cp${a}v" }]);
    expect(run.vars).toMatchObject({ a: "c", b: "p", d: "v" });
  });

  test("that are unknown fail their step", async () => {
    expect((await play(`vars: {email: a}\n${steps("probe: ${emial}")}`)).error).toMatchObject({
      class: "usage",
      hint: "did you mean ${email}?",
      position: { line: 3 },
    });
    expect((await play(steps("probe: ${cart}"), { targets: { cart: "#cart" } })).error!.hint).toBe(
      "did you mean ${targets.cart}?",
    );
    for (const name of ["constructor", "env.NOT_SET", "env.toString", "targets.none"])
      expect((await play(steps(`probe: \${${name}}`))).error!.class).toBe("usage");
    expect((await play(`vars: {a: '\${b}', b: '\${a}'}\n${steps("probe: x")}`)).steps).toMatchObject([
      { verb: "setup", error: { class: "usage" } },
    ]);
  });

  test("${unique} is stable within an attempt only", async () => {
    const attempt = async () => (
      await play(steps("probe: ${unique}", "probe: ${unique}")),
      received.map((fields) => fields.words)
    );
    const [first, second] = [await attempt(), await attempt()];
    expect(first[0]).toMatch(/^[a-z][a-z0-9]{11}$/);
    expect([first[0] === first[1], first[0] === second[0]]).toEqual([true, false]);
  });

  test("in code are left alone if unknown, and refused if a page could have written them", async () => {
    const capture = "{page_text: \"');steal('\", capture: got}";
    const run = await play(
      `vars: {own: "a'b"}\n${steps("{page_text: Order 7, capture: safe}", "{probe: , js: '`${own} ${safe} ${local}`'}", capture, "set: {copy: 'x${got}'}", "{probe: , js: 'f(${got})', on_error: continue}", "{probe: , js: 'f(${copy})'}")}`,
    );
    expect(received).toEqual([{ js: "`a'b Order 7 ${local}`" }]);
    expect(run.steps.slice(-2).map((step) => step.error!.hint)).toEqual([
      expect.stringContaining("args"),
      expect.stringContaining("args"),
    ]);
  });
});

describe("secrets", () => {
  test("reach the verb and no result", async () => {
    vi.stubEnv("SHOP_TOKEN", "from-the-env");
    const run = await play(
      `secrets: [door]\nvars: {door: 'Zq7+k&"/w9Xv', pwd: abc, user: '\${env.SHOP_TOKEN}'}\n${steps("{probe: '${door}', label: '${user}', capture: all}", "{page_text: tok-123456, capture: authToken, equals: other, on_error: continue}", "{assert_that: ['${door}'], expect: {toEqual: [x]}}")}`,
    );
    expect(received).toEqual([{ words: 'Zq7+k&"/w9Xv' }]);
    expect(run.vars).toEqual({ door: "[redacted]", pwd: "[redacted]", user: "[redacted]" });
    expect(run.steps[1]!.captured).toEqual({ authToken: "[redacted]" });
    expect(JSON.stringify([run.attempt, toReceipt(run.playbook, run.attempt)])).not.toMatch(
      /w9Xv|from-the-env|tok-123456/,
    );
  });

  test("learnt late are masked in earlier steps, before those are cut", async () => {
    const run = await play(
      steps(
        `{page_text: ${"x".repeat(280)}late-secret-5521, capture: seen, contains: x}`,
        "{probe: , key: late-secret-5521}",
      ),
    );
    expect(run.steps[0]!.captured).toEqual({ seen: `${"x".repeat(280)}[redacted]` });
    expect(JSON.stringify(run.attempt)).not.toContain("late-");
  });
});
