import { expect, test } from "vitest";
import { describeError } from "../../base/errors.ts";

test("candidates follow the message that announces them", () => {
  const error = { message: "the nearest are", candidates: ['button "Go"'], waitedFor: "it" };
  expect(describeError({ class: "selector", ...error })).toBe('the nearest are\n  button "Go"\nwaited for: it');
});
