import { setImmediate as settle } from "node:timers/promises";
import { expect, test } from "vitest";
import { runInSlots, type Slot } from "../../runner/execute/slots.ts";
import { defaultWorkers, spareWorkers } from "../../runner/pool/capacity.ts";
import { project, snapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";

const AN_HOUR_MS = 3_600_000;

/** Tests numbered from 0, which rest and end when they are told to. */
function start(count: number, lanes: string[], spare: number, locks: Record<number, string[]> = {}) {
  const running = new Map<number, Slot<string> & { end: () => void }>();
  const tests = Array.from({ length: count }, (_, number) => number);
  const run = (number: number, slot: Slot<string>) => new Promise<void>((end) => running.set(number, { ...slot, end }));
  const state = { isOver: false };
  const work = { run, locksOf: (number: number) => locks[number] ?? [], isOver: () => false };
  void runInSlots(tests, { lanes, spare }, work).then(() => (state.isOver = true));
  return {
    workers: () => [...running.values()].map(({ worker }) => worker),
    state,
    running: () => [...running].map(([number, { lane }]) => `${lane}${number}`).join(" "),
    rest: (...numbers: number[]) => numbers.forEach((number) => running.get(number)!.rest(AN_HOUR_MS)),
    async end(...numbers: number[]) {
      for (const number of numbers) {
        running.get(number)!.end();
        running.delete(number);
        await settle();
      }
    },
  };
}

test("a spare test starts only when most of the others rest, and its slot is given back", async () => {
  const run = start(8, ["a", "b", "a", "b"], 1);
  run.rest(0, 2);
  expect(run.running()).toBe("a0 b1 a2 b3");
  run.rest(1, 3);
  expect(run.running()).toBe("a0 b1 a2 b3 b4");
  await run.end(0, 1);
  expect(run.running()).toBe("a2 b3 b4 a5");
  await run.end(2, 3, 5, 6, 7);
  expect([run.running(), run.state.isOver]).toEqual(["b4", false]);
  await run.end(4);
  expect(run.state.isOver).toBe(true);
});

test("a test whose lock is held lets later ones go first, and takes the lowest free worker number", async () => {
  const run = start(5, ["a", "a", "a"], 0, { 0: ["x"], 1: ["x", "y"], 2: ["y"] });
  expect([run.running(), run.workers()]).toEqual(["a0 a2 a3", [0, 1, 2]]);
  await run.end(0);
  expect([run.running(), run.workers()]).toEqual(["a2 a3 a4", [1, 2, 0]]);
  await run.end(3, 4);
  expect(run.running()).toBe("a2");
  await run.end(2);
  expect([run.running(), run.workers()]).toEqual(["a1", [0]]);
});

test("with none to spare, as under --workers, resting starts nothing", () => {
  const run = start(3, ["a", "a"], 0);
  run.rest(0, 1);
  expect(run.running()).toBe("a0 a1");
});

test.runIf(spareWorkers() > 0)("tests that wait for a debounce let another begin", async () => {
  const workers = defaultWorkers();
  const waiting: (() => void)[] = [];
  const site = await serve({
    "/": `<button onclick="(function again() { setTimeout(again, 600) })()">Search</button>`,
    "/together": ({ json }) => waiting.push(() => json({})) === workers && waiting.forEach((answer) => answer()),
    "/after-spare": ({ sees, json }) => sees("spare").then(() => json({})),
  });
  // None of these can end before the last playbook has begun.
  const rests = `steps:
    - navigate: /
    - {request: /together, timeout: 30s}
    - click: button "Search"
    - assert_hidden: alert
    - {request: /after-spare, timeout: 20s}`;
  const cwd = project({
    ...Object.fromEntries(Array.from({ length: workers }, (_, n) => [`playbooks/rests-${n}.yaml`, rests])),
    "playbooks/spare.yaml": "steps:\n  - {request: /saw, body: spare}",
  });
  const { code, text } = await snapref(["run", "--base-url", site.origin], { cwd });
  expect(code, text).toBe(0);
});
