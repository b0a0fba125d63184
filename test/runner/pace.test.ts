import { describe, expect, test } from "vitest";
import { Pace, REVIEW_MS } from "../../runner/execute/pace.ts";
import { workerRange } from "../../runner/pool/capacity.ts";

const [MIB, TICK_MS, TIMEOUT_MS] = [2 ** 20, 10, 10_000];
const range = workerRange({ cores: 2, memoryBytes: 16_000 * MIB });

/** A step takes this much of a core, then this much of the server, and then waits this long for nothing. */
type Step = { cpuMs?: number; serverMs?: number; restMs?: number };

/**
 * Runs tests on a model of two cores, of which others use `busyCores`, and of a server that answers `atOnce` requests:
 * all a little at a time, or `inTurn`.
 */
function simulate(
  steps: Step[],
  {
    tests = 40,
    busyCores = 0,
    atOnce = Infinity,
    inTurn = false,
    memoryMib = 16_000,
    fixed = 0,
    isLoadKnown = true,
    isFast = false,
  } = {},
) {
  const pace = new Pace(range, TIMEOUT_MS, isFast);
  const whole = (at: number) => ({ cpuMs: 0, serverMs: 0, restMs: 0, ...steps[at] });
  let running: { at: number; left: Required<Step>; ms: number; longest: number }[] = [];
  let idleMs = 0;
  const result = { ms: 0, most: 0, longestStepMs: 0 };
  for (let waiting = tests; waiting + running.length > 0;) {
    for (; waiting > 0 && running.length < (fixed || pace.limit); waiting--)
      running.push({ at: 0, left: whole(0), ms: 0, longest: 0 });
    result.most = Math.max(result.most, running.length);
    const working = running.filter(({ left }) => left.cpuMs > 0);
    const asking = running.filter(({ left }) => left.cpuMs <= 0 && left.serverMs > 0);
    const served = inTurn ? asking.toSorted((one, other) => other.ms - one.ms).slice(0, atOnce) : asking;
    for (const { left } of running) if (left.cpuMs <= 0 && left.serverMs <= 0) left.restMs -= TICK_MS;
    for (const { left } of working) left.cpuMs -= TICK_MS * Math.min(1, 2 / (working.length + busyCores));
    for (const { left } of served) left.serverMs -= TICK_MS * Math.min(1, atOnce / served.length);
    idleMs += TICK_MS * Math.max(0, 2 - busyCores - working.length);
    for (const own of running) {
      own.longest = Math.max(own.longest, (own.ms += TICK_MS));
      result.longestStepMs = Math.max(result.longestStepMs, own.ms);
      if (Object.values(own.left).some((ms) => ms > 0)) continue;
      pace.stepEnded("abcdefgh"[own.at]!, own.ms, running.length);
      Object.assign(own, { left: whole(++own.at), ms: 0 });
      if (own.at === steps.length) pace.testEnded(own.longest);
    }
    if ((result.ms += TICK_MS) % REVIEW_MS === 0) {
      pace.review({
        idleCores: isLoadKnown ? idleMs / REVIEW_MS : undefined,
        freeBytes: (memoryMib - 250 * running.length) * MIB,
        running: running.length,
        longestStepMs: Math.max(...running.map(({ ms }) => ms)),
      });
      idleMs = 0;
    }
    running = running.filter(({ at }) => at < steps.length);
  }
  return result;
}

/** How many times as fast as two tests for each core. */
const gain = (steps: Step[], options: Parameters<typeof simulate>[1] = {}) =>
  simulate(steps, { ...options, fixed: 4 }).ms / simulate(steps, options).ms;

const LOAD = { cpuMs: 200 };
const asks = (serverMs: number): Step[] => [LOAD, ...Array.from({ length: 3 }, () => ({ serverMs }))];

describe("the number of tests at once", () => {
  test("rises while tests wait for a slow server", () => {
    expect(gain(asks(1000))).toBeGreaterThan(2);
  });

  test("is two for each core when short steps fill the CPU", () => {
    expect(simulate([LOAD, LOAD, LOAD]).most).toBe(4);
  });

  test("is one for each core when more would make heavy steps time out", () => {
    const heavy = [LOAD, { cpuMs: 6000 }];
    expect(simulate(heavy, { fixed: 4 }).longestStepMs).toBeGreaterThan(TIMEOUT_MS);
    expect(simulate(heavy)).toMatchObject({ most: 2, longestStepMs: 6000 });
  });

  test("rises soon enough for a short suite that waits", () => {
    expect(gain([LOAD, { serverMs: 2000 }], { tests: 24 })).toBeGreaterThan(1.7);
  });

  test("costs a short suite that fills the CPU next to nothing", () => {
    expect(gain(Array(8).fill({ cpuMs: 50, restMs: 20 }))).toBeGreaterThan(0.95);
  });

  test.for([
    { when: "before", steps: [{ cpuMs: 200, serverMs: 200 }, { cpuMs: 6000 }] },
    { when: "after", steps: [LOAD, { cpuMs: 6000 }, { restMs: 200 }] },
    { when: "long after", steps: [LOAD, { cpuMs: 6000 }, { restMs: 2000 }] },
  ])("stays at one for each core when tests rest $when a heavy step", ({ steps }) => {
    expect(simulate(steps)).toMatchObject({ most: 2, longestStepMs: 6000 });
  });

  test("is no less than two for each core when long steps only wait", () => {
    expect(gain([{ cpuMs: 600 }, { restMs: 8000 }])).toBeGreaterThan(0.97);
  });

  test("is two for each core where the load is unknown", () => {
    expect(simulate(asks(2000), { isLoadKnown: false }).most).toBe(4);
  });

  test("does not rise while other programs fill the CPU", () => {
    expect(simulate(asks(1000), { busyCores: 2 }).most).toBeLessThanOrEqual(4);
  });

  test("stops rising when a server that answers one request at a time falls behind", () => {
    expect(simulate(asks(1000), { atOnce: 1, fixed: 16 }).longestStepMs).toBeGreaterThan(TIMEOUT_MS);
    for (const ms of [100, 300, 1000, 1500])
      for (const inTurn of [false, true])
        expect(simulate(asks(ms), { atOnce: 1, inTurn, tests: 200 }).longestStepMs).toBeLessThan(TIMEOUT_MS);
  });

  test("does not take the first answers of such a server for a sign that it keeps up", () => {
    const { longestStepMs } = simulate([LOAD, { serverMs: 1500 }], { atOnce: 1, inTurn: true });
    expect(longestStepMs).toBeLessThan(TIMEOUT_MS);
  });

  test("under --fast, rises past two for each core for a slow server, but not for a moment's rest", () => {
    expect(gain(asks(1000), { isFast: true })).toBeGreaterThan(2);
    const afterRests = (isFast: boolean, rests: number) => {
      const pace = new Pace(range, TIMEOUT_MS, isFast);
      pace.testEnded(100);
      const read = (idleCores: number) =>
        pace.review({ idleCores, freeBytes: 16_000 * MIB, running: 4, longestStepMs: 100 });
      for (let rest = 0; rest < rests; rest++) [0, 0, 0, 1].forEach(read);
      return pace.limit;
    };
    expect([afterRests(false, 1), afterRests(true, 1), afterRests(true, 20)]).toEqual([5, 4, 5]);
  });

  test("leaves memory for one more test, and never falls to none", () => {
    expect([1500, 0].map((memoryMib) => simulate(asks(1000), { memoryMib, tests: 12 }).most)).toEqual([5, 2]);
  });
});
