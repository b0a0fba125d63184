import { expect, test } from "vitest";
import { mapEntries } from "../../base/plain-data.ts";

test("mapEntries changes a copy, in which a key __proto__ is an entry like any other", () => {
  const text = '{"b":1,"__proto__":2,"a":3}';
  const original = JSON.parse(text);
  const changed = mapEntries(original, (value, key) => ({ [key.length]: value }));
  expect(JSON.stringify(changed)).toBe('{"b":{"1":1},"__proto__":{"9":2},"a":{"1":3}}');
  expect(Object.getPrototypeOf(changed)).toBe(Object.prototype);
  expect(JSON.stringify(original)).toBe(text);
});
