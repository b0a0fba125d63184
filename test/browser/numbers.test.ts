import { expect, test } from "vitest";
import { numberFate } from "../../browser/input/text/numbers.ts";
import { tookText } from "../../browser/input/text/read-back.ts";

test.for([
  ["1234.5", "1.234,50 €"],
  ["1.234,5", "$1,234.50"],
  ["1 234,5", "1’234.5"],
  ["1234567.8", "12,34,567.80"],
  ["-12.50", "(12.50)"],
  ["(12.50)", "-12.5"],
  ["-12.50", "12.50 DR"],
  ["-12.5", "\u221212,50"],
  ["\u22127", "7-"],
  ["-12.5", "CHF-12.50"],
  ["-3", "-$3.00"],
  ["12.00", "12,-"],
  ["0.5", ".5"],
  ["12.5", "١٢٫٥"],
  ["12.5", "Rs. 12.50"],
  ["1,234", "1234"],
  ["1999", "19.99"],
  ["+44 20 7946 0958", "442079460958"],
  ["555-0134", "5550134"],
  ["202.555.0134", "2025550134"],
  ["(202) 555-0134", "202 555 0134"],
  ["2025550134", "+1 202 555 0134"],
  ["31.12.2030", "31122030"],
  ["2030-12-31", "20301231"],
  ["12.30", "12/30"],
  ["4000-0566-5566-5556", "4000 0566 5566 5556"],
  ["INV-204", "INV204"],
])("%s may become %s, with no doubt", ([text, value]) => {
  expect(tookText({ text, before: "", value })).toBe(true);
  expect(numberFate(text, value)).not.toBe("doubtful");
});

test.for([
  ["-8", "8"],
  ["\u22128.25", "8.25"],
  ["(8.25)", "8.25"],
  ["-$8.25", "$8.25"],
  ["8.25", "-8.25"],
  ["8.25", "825"],
  ["8,25 €", "825 €"],
  ["8.5", "0.85"],
  ["0.125", "0125"],
  ["1.234,5", "1.2345"],
  ["1.234,5", "12.345"],
  ["1,234.56", "$123,456.00"],
  ["007", "7"],
])("%s may not become %s", ([text, value]) => {
  expect(tookText({ text, before: "", value })).toBe(false);
});

test.for([
  ["-5°C", "5°C", "doubtful"],
  ["12.5kg", "125kg", "doubtful"],
  ["12.5 hours", "125 hours", "doubtful"],
  ["12.5kg", "12,50 kg", undefined],
  ["12-A", "12A", undefined],
  ["221B", "221 B", undefined],
] as const)("%s with a unit that becomes %s is never refused", ([text, value, fate]) => {
  expect([tookText({ text, before: "", value }), numberFate(text, value)]).toEqual([true, fate]);
});

test("a fraction that is typed after a number must stay one", () => {
  const entry = { text: ".5", before: "12", append: true };
  expect([tookText({ ...entry, value: "12,5" }), tookText({ ...entry, value: "125" })]).toEqual([true, false]);
});

test("a mark that may be a decimal one is judged by the locale", () => {
  expect(numberFate("1.125", "1125")).toBe("doubtful");
  expect(numberFate("1.125", "1125", "de-DE")).toBeUndefined();
});
