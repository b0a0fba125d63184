import fc from "fast-check";
import { expect, test } from "vitest";
import { formatDuration, parseDuration } from "../../base/time/duration.ts";
import { SnaprefError } from "../../base/errors.ts";
import { seeded } from "../support/sample.ts";

test("durations have units, or are nanoseconds", () => {
  expect(["250ms", "1.5s", "1m30s", "1M 30S", 5_000_000_000].map(parseDuration)).toEqual([
    250, 1500, 90_000, 90_000, 5000,
  ]);
  for (const wrong of [5000, "-1s", "1s5", "soon", ""]) expect(() => parseDuration(wrong)).toThrow(SnaprefError);
});

test("a formatted duration reads back to within its rounding", () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 1e9 }), (ms) => {
      expect(Math.abs(parseDuration(formatDuration(ms)) - ms)).toBeLessThanOrEqual(ms < 59_995 ? 5.001 : 500);
    }),
    seeded(),
  );
});
