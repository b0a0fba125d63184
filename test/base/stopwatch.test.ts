import { expect, test } from "vitest";
import { Stopwatch } from "../../base/index.ts";

test("a stopwatch leaves out the times when it stands still, also for moments in the past", () => {
  const stopwatch = new Stopwatch(100);
  stopwatch.stop(110);
  stopwatch.stop(120);
  stopwatch.goOn(150);
  stopwatch.goOn(155);
  stopwatch.stop(160);
  expect([90, 105, 130, 150, 157, 900].map((moment) => stopwatch.at(moment))).toEqual([0, 5, 10, 10, 17, 20]);
});
