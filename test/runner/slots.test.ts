import { setImmediate as settle } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { Pace, REVIEW_MS } from "../../runner/execute/pace.ts";
import { runInSlots, type Slot, type Slots } from "../../runner/execute/slots.ts";
import { workerRange } from "../../runner/pool/capacity.ts";
import { project, readJson, snapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";

/** Tests numbered from 0, which end when they are told to. */
function start(
  count: number,
  lanes: string[],
  locks: Record<number, string[]> = {},
  adapting?: Slots<string>["adapting"],
  keys = "",
) {
  const running = new Map<number, Slot<string> & { end: () => void }>();
  const tests = Array.from({ length: count }, (_, number) => number);
  const run = (number: number, slot: Slot<string>) => new Promise<void>((end) => running.set(number, { ...slot, end }));
  const state = { most: 0 };
  const keyOf = (number: number) => keys[number];
  const work = { run, keyOf, locksOf: (number: number) => locks[number] ?? [], isOver: () => false };
  void runInSlots(tests, { lanes, adapting }, work).then((most) => (state.most = most));
  return {
    workers: () => [...running.values()].map(({ worker }) => worker),
    state,
    /** Lets time pass, in which no test waits for a login. */
    runFor(ms: number) {
      for (let passed = 0; passed < ms; passed += REVIEW_MS) {
        for (const { began } of running.values()) began();
        vi.advanceTimersByTime(REVIEW_MS);
      }
    },
    running: () => [...running].map(([number, { lane }]) => `${lane}${number}`).join(" "),
    async end(...numbers: number[]) {
      for (const number of numbers) {
        running.get(number)!.end();
        running.delete(number);
        await settle();
      }
    },
  };
}

test.each([
  ["a near test of its key", "xyyxyx", {}, true, [3, 5, 2, 4]],
  ["none that is eight places behind the next", "xyyyyyyyyxx", {}, true, [9, 2, 3]],
  ["none that has a lock", "xyyxx", { 3: ["db"] }, true, [4, 2, 3]],
  ["the next when tests have no keys", "", {}, true, [2, 3, 4]],
  ["the next when --workers is given", "xyyxx", {}, false, [2, 3, 4]],
])("a slot that comes free takes %s", async (_, keys, locks, adapts, order) => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const pace = new Pace({ least: 2, usual: 2, unproven: 2, most: 2 }, Infinity);
  const adapting = adapts ? { pace, readLoad: () => ({ idleCores: 0, freeBytes: Infinity }) } : undefined;
  const run = start(keys.length || 5, ["a", "a"], locks, adapting, keys);
  let last = 0;
  for (const number of order) {
    await run.end(last);
    expect(run.running()).toBe(`a1 a${(last = number)}`);
  }
});

test("further tests start in the emptiest lane while the CPU has room, with their own numbers and no lock twice", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const load = { idleCores: 0, freeBytes: Infinity };
  const pace = new Pace({ least: 2, usual: 4, unproven: 5, most: 8 }, Infinity);
  const run = start(7, ["a", "b", "a", "b"], { 0: ["x"], 2: ["x"] }, { pace, readLoad: () => load });
  run.runFor(5000);
  expect(run.running()).toBe("a0 b1");
  load.idleCores = 2;
  run.runFor(5000);
  expect([run.running(), run.workers()]).toEqual(["a0 b1 a3 b4 a5", [0, 1, 2, 3, 4]]);
  await run.end(1, 0);
  expect([run.running(), run.workers()]).toEqual(["a3 b4 a5 b6 a2", [2, 3, 4, 1, 0]]);
  await run.end(2, 3, 4, 5, 6);
  expect([run.state.most, vi.getTimerCount()]).toEqual([5, 0]);
});

test("no further test starts on a CPU that is idle because tests wait for their login", () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const pace = new Pace({ least: 2, usual: 4, unproven: 5, most: 8 }, Infinity);
  const run = start(7, ["a"], {}, { pace, readLoad: () => ({ idleCores: 2, freeBytes: Infinity }) });
  vi.advanceTimersByTime(5000);
  expect(run.running()).toBe("a0 a1");
});

test("a test whose lock is held lets later ones go first, and takes the lowest free worker number", async () => {
  const run = start(5, ["a", "a", "a"], { 0: ["x"], 1: ["x", "y"], 2: ["y"] });
  expect([run.running(), run.workers()]).toEqual(["a0 a2 a3", [0, 1, 2]]);
  await run.end(0);
  expect([run.running(), run.workers()]).toEqual(["a2 a3 a4", [1, 2, 0]]);
  await run.end(3, 4);
  expect(run.running()).toBe("a2");
  await run.end(2);
  expect([run.running(), run.workers()]).toEqual(["a1", [0]]);
});

test("the summary and the report give the most tests that ran at once", async () => {
  let [now, most] = [0, 0];
  const site = await serve({
    "/begin": ({ json }) => json((most = Math.max(most, ++now))),
    "/end": ({ json }) => json(now--),
  });
  const { least } = workerRange();
  const playbook = "locks: [all]\nsteps:\n  - request: /begin\n  - request: /end";
  const cwd = project({ "playbooks/a.yaml": playbook });
  const { text } = await snapref(["run", "--base-url", site.origin, "--repeat", String(least + 1)], { cwd });
  expect(text).toMatch(/adaptive workers[^]* with up to 1 worker /);
  expect([most, readJson(cwd, "snapref-results/report.json").workers]).toEqual([1, 1]);
});
