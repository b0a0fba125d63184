import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { DEFAULT_LIMITS, hashOf } from "../../../base/index.ts";
import { writeChanges } from "../../../runner/repair/editing/file-change.ts";
import { targetEdit } from "../../../runner/repair/editing/target-edit.ts";
import { edited } from "../../../base/files/edit-text.ts";
import { project } from "../../support/cli.ts";

const folder = project();
const SAVE = { role: "button", name: "Save" };

/** The step starts where `text` has ^. */
function editOf(name, text, written, to) {
  const file = path.join(folder, name);
  fs.writeFileSync(file, text.replace("^", ""));
  const lines = text.slice(0, text.indexOf("^")).split("\n");
  const position = { file, line: lines.length, column: lines.at(-1).length + 1 };
  return targetEdit({ position, verb: "click", field: "target", order: 0, written }, to, { limits: DEFAULT_LIMITS });
}
const replaced = (...given) => edited(editOf(...given).text, editOf(...given).edits);

test("any target is read back as it was given, in every style, and its neighbours stay", () => {
  const text = fc
    .string({ unit: fc.constantFrom(..."ab \"'\\#:,{}[]-&*!|>%@`é😀"), minLength: 1 })
    .map((name) => `x${name}x`);
  const target = fc.oneof(
    text,
    fc.record({ role: text, name: text }),
    fc.record({ css: text, within: fc.record({ css: text }) }),
  );
  const styles = [
    ["a.yaml", "- ^click: a # note\n  as: b\n", "a"],
    ["a.yaml", "- ^{ click: 'a', as: b }\n", "a"],
    ["a.yaml", '- ^click: "a"\n  as: b\n', "a"],
    ["a.yaml", "- ^click: >-\n    a\n  as: b\n", "a"],
    ["a.yaml", "- ^click:\n    role: button\n    name: Save\n  as: b\n", SAVE],
    ["a.json", '[^{"click": {"role": "button", "name": "Save"}, "as": "b"}]', SAVE],
  ];
  fc.assert(
    fc.property(fc.constantFrom(...styles), target, ([name, source, from], to) => {
      expect(parse(replaced(name, source, from, to))).toEqual([{ click: to, as: "b" }]);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test("a script keeps its quotes, and its other arguments", () => {
  expect(replaced("a.star", `^click(r'#a', timeout = f(1, ")")) # '#a'`, "#a", `link "Bob's"`)).toBe(
    `click('link "Bob\\'s"', timeout = f(1, ")")) # '#a'`,
  );
});

test.each([
  ["a.yaml", "- ^click: &save a\n- click: *save\n", "a", /written somewhere else/],
  ["a.yaml", "- ^click:\n    role: button # why\n    name: Save\n", SAVE, /comment/],
  ["a.yaml", "- ^click: other\n", "a", /has changed/],
  ["a.star", '^click("" + "a")', "a", /computed/],
  ["a.star", '^click({"role": "button", # why\n "name": "Save"})', SAVE, /comment/],
])("%s is not edited at %j", (name, text, written, why) => {
  expect(() => editOf(name, text, written, "b")).toThrow(why);
});

test("no file is written if one of them has changed since", () => {
  const changes = ["one.yaml", "two.yaml"].map((name) => editOf(name, "- ^click: a\n", "a", "b"));
  fs.appendFileSync(changes[1].file, "- reload\n");
  expect(() => writeChanges(changes.map((each) => ({ ...each, hash: hashOf(each.text) })))).toThrow(
    /two.yaml has changed/,
  );
  expect(fs.readFileSync(changes[0].file, "utf8")).toBe("- click: a\n");
});
