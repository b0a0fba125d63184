import { expect, onTestFinished, test, vi } from "vitest";
import { Deadline } from "../../base/time/deadline.ts";

test("a paused deadline keeps the time that it had left", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const deadline = new Deadline(1000);
  vi.advanceTimersByTime(400);
  await deadline.paused(async () => vi.advanceTimersByTime(60_000));
  vi.advanceTimersByTime(599);
  expect(deadline.reason).toBeUndefined();
  vi.advanceTimersByTime(1);
  expect(deadline.reason?.errorClass).toBe("timeout");
});
