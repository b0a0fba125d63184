import fc from "fast-check";
import { expect, test } from "vitest";
import { changedParts, outlineOf } from "../../../runner/impact/code/outline.ts";
import { seeded } from "../../support/sample.ts";

function changed(before: string, after: string, name = "a.tsx") {
  const { parts } = outlineOf(name, before)!;
  const recorded = { parents: parts.map(({ parent }) => parent), hashes: parts.map(({ hash }) => hash) };
  return changedParts(recorded, outlineOf(name, after)!);
}

const FORMS = [
  (body: string) => `(function () {${body}})`,
  (body: string) => `(async () => {\n${body}\n})`,
  (body: string) => `(() => [${body}])`,
  (body: string) => `({ get x() {${body}} })`,
  (body: string) => `(class { #y = () => {${body}}; })`,
  (body: string) => `<a onClick={(e: Event) => {${body}}} />`,
];

test("a change in any of a file's nested functions is laid to that function alone", () => {
  // Each function lies in an earlier one, and holds its own number.
  const functions = fc.array(fc.record({ form: fc.constantFrom(...FORMS), parent: fc.nat() }), { maxLength: 12 });
  fc.assert(
    fc.property(functions, fc.nat(), (all, chosen) => {
      const write = (index: number): string =>
        [
          `"<${index}>"`,
          ...all.flatMap(({ form, parent }, at) => (parent % (at + 1) === index ? form(write(at + 1)) : [])),
        ].join();
      const [text, mark] = [write(0), `<${chosen % (all.length + 1)}>`];
      const offset = text.indexOf(mark);
      const innermost = outlineOf("a.tsx", text)!.parts.findLastIndex(
        ({ start, end }) => start <= offset && offset < end,
      );
      expect(outlineOf("a.tsx", text)!.parts).toHaveLength(all.length + 1);
      expect(changed(text, text.replace(mark, '" +\n\n "'))).toEqual([innermost]);
      expect(changed(text, text.replaceAll("\n", "\r\n"))).toEqual([]);
    }),
    seeded(60),
  );
});

test("a function is known by every name that a folded call may have used", () => {
  const { parts, aliases } = outlineOf(
    "a.ts",
    `import { a as b } from "./a";
    const log = (on ? () => 1 : quiet) as Log;
    export default class Shop { constructor() {} }`,
  )!;
  expect(parts.map(({ names }) => names)).toEqual([[], ["log"], ["Shop", "default"]]);
  expect(aliases.map(([second, { name }]) => `${second}: ${name}`)).toEqual([
    "b: a",
    "log: quiet",
    "default of a: default",
  ]);
});

test("a component's template is its top level", () => {
  const file =
    '<template><p @click="go">Go</p></template>\n<script setup lang="ts">\nfunction go() { one(); }\n</script>';
  expect(changed(file, file.replace("one", "two"), "a.vue")).toEqual([1]);
  expect(changed(file, file.replace("Go", "Stop"), "a.vue")).toEqual([0]);
});

test.each([
  ["a.ts", "let a: A;", ["./a"]],
  ["a.ts", "new A();", []],
  ["a.ts", 'import "./a"; let a: A;', []],
  ["a.ts", 'let a: A = await import("./a");', []],
  ["a.ts", "class B { add(@Body() a: A) {} }", []],
  ["a.js", "", []],
])("in %s, before `%s`, the imports of types alone are %j", (name, rest, expected) => {
  expect(outlineOf(name, `import { A } from "./a"; ${rest}`)!.typeImports).toEqual(expected);
});
