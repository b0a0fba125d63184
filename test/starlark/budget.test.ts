import { expect, test } from "vitest";
import { errorOf, runSource } from "./interpreter.ts";
import { RUNAWAYS } from "./runaways.ts";

const budget = { steps: 5_000_000, memoryBytes: 4_000_000 };

test.each(Object.entries(RUNAWAYS))("%s meets the budget", async (_, [source, limit]) => {
  const error = await errorOf(source, { budget });
  expect([error.kind, error.message, error.trace[0].file]).toEqual([
    "budget",
    expect.stringMatching(limit),
    "main.star",
  ]);
});

test("garbage does not count as memory", async () => {
  const globals = await runSource('text = ""\nfor _ in range(20000):\n    text += "0123456789"\nsize = len(text)', {
    budget,
  });
  expect(globals.get("size")).toBe(200_000);
});

test("an endless loop lets timers run, and the host can end it", async () => {
  let reason;
  setTimeout(() => (reason = new Error("stop")));
  const checkInterrupt = () => {
    if (reason) throw reason;
  };
  const error = await errorOf("while True: pass", { checkInterrupt, budget: { ...budget, steps: Infinity } });
  expect(error).toBe(reason);
});

test("scripts that take turns have separate budgets", async () => {
  const [runaway, honest] = await Promise.all([
    errorOf('while True: later("a" * 500000)', { budget }),
    runSource("total = len([later(n) for n in range(200)])", { budget: { ...budget, steps: 20_000 } }),
  ]);
  expect([runaway.kind, honest.get("total")]).toEqual(["budget", 200]);
});
