import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { errorOf, runSource } from "./interpreter.ts";

const folder = new URL("language/", import.meta.url);
const placed = (error) => error && `${error.trace.at(-1).line}:${error.trace.at(-1).column} ${error.message}`;

test.each(readdirSync(folder))("%s", async (file) => {
  expect(placed(await errorOf(readFileSync(new URL(file, folder), "utf8")))).toBeUndefined();
});

test("the checks that those files use can fail", async () => {
  expect(placed(await errorOf("eq(1, 1.0)"))).toBe("1:1 got 1, want 1.0");
  expect(placed(await errorOf('fails(lambda: 0, "")'))).toMatch(/did not fail/);
  expect(placed(await errorOf('fails(lambda: 1 // 0, "other")'))).toMatch(/want \/other/);
});

test.each([
  ["x = 1 + * 2", "1:9 syntax error: got '*', want an expression"],
  ["x = [1,\n  2", "1:5 this [ is never closed"],
  ["x = 'a\nb'", "1:5 this string is never closed"],
  ['x = "\\d+"', "1:6 invalid escape sequence \\d"],
  ['x = f"{1}"', "1:5 Starlark has no f-strings"],
  ["x = “a”", "1:5 unexpected character “ (U+201C)"],
  ["for a, b, in []: pass", "1:11 syntax error: got 'in', want an expression"],
  ["x = 007", "1:5 a number may not start with 0"],
  ["if True:\n    pass\n  pass", "3:3 this line's indentation matches no enclosing block"],
  ["x = 1\n  y = 2", "2:3 unexpected indentation"],
  ["x = 1 < 2 < 3", "1:11 comparisons cannot be chained"],
  ["import os", "1:1 import is a reserved word that Starlark does not use"],
  ["len(1) = 2", "1:1 cannot assign to this call expression"],
  ["a, b += 1, 2", "1:1 += needs a single target"],
  ["def f(a, a): pass", "1:10 duplicate parameter: a"],
  ["def f(a = 1, b): pass", "1:14 a required parameter may not follow an optional one"],
  ["dict(a = 1, 2)", "1:13 a positional argument may not follow a named one"],
  ["if False:\n    lenn([])", "2:5 undefined: lenn"],
  ["[n for n in []]\nn", "2:1 undefined: n"],
  ["for n in []:\n    def f():\n        break", "3:9 break is not within a loop"],
  ["return", "1:1 return is not within a function"],
  ['if True: load("a", "b")', "1:10 load must be at the top level, outside any function, loop or if"],
  ['load("a", "_b")', "1:11 cannot load _b: a name that starts with _ is private"],
  [`x = ${"(".repeat(50_000)}`, "1:205 nested more than 200 levels deep"],
  [`x = 1${"+1".repeat(1001)}`, "1:6 this expression is more than 1000 operations deep"],
])("static error %#", async (source, expected) => {
  const error = await errorOf(source);
  expect([error.kind, placed(error)]).toEqual(["static", expected]);
});

test("a BOM, CRLF, tabs and a missing last newline change nothing", async () => {
  const globals = await runSource('\ufeffif True:\r\n\ttext = """a\r\nb"""\r\n\r\n  # note\r\n\ttext += "c"');
  expect(globals.get("text")).toBe("a\nbc");
});

describe("load", () => {
  const files = {
    "lib.star": 'load("base.star", "SEEN")\ndef price(item):\n    return {"tea": 3}[item]',
    "base.star": 'print("once")\nSEEN = []',
    "self.star": 'load("self.star", "x")',
  };

  test("an error has a backtrace across files", async () => {
    const error = await errorOf('load("lib.star", "price")\nsorted(["tee"], key = price)', { files });
    expect(error.trace.map(({ file, line, name }) => [file, line, name])).toEqual([
      ["lib.star", 3, "price"],
      ["main.star", 2, undefined],
    ]);
    expect(error.advice.misspelt).toEqual({ name: "tee", known: ["tea"] });
  });

  test("a file runs once, and its values are frozen", async () => {
    const printed = [];
    const source = 'load("lib.star", "price")\nload("base.star", seen = "SEEN")\nseen.append(1)';
    const error = await errorOf(source, { files, print: (line) => printed.push(line) });
    expect([printed, error.message]).toEqual([["once"], "append: cannot append to frozen list"]);
  });

  test("what a file loaded is not passed on, and a cycle is refused", async () => {
    expect((await errorOf('load("lib.star", "SEEN")', { files })).message).toBe("lib.star did not define SEEN");
    expect((await errorOf('load("self.star", "x")', { files })).message).toMatch(/cycle/);
  });
});
