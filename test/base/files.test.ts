import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import path from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { writeWhole } from "../../base/files/files.ts";
import { project } from "../support/cli.ts";

afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

/** Makes the next renames fail with these codes, as they do on Windows while a scanner holds the file. */
function failRenames(codes: string[]) {
  const rename = vi.spyOn(fs, "renameSync");
  for (const code of codes) {
    rename.mockImplementationOnce(() => {
      throw Object.assign(new Error(code), { code });
    });
  }
  syncBuiltinESMExports();
}

test("a rename is tried again while the file is in use", () => {
  const file = path.join(project(), "a.txt");
  failRenames(["EPERM", "EBUSY"]);
  writeWhole(file, "whole");
  expect(fs.readFileSync(file, "utf8")).toBe("whole");
});

test.for([
  ["a file that stays in use", Array<string>(1000).fill("EBUSY"), "another program is using it"],
  ["any other fault", ["EROFS"], "read-only"],
] as const)("%s fails the write and leaves nothing", ([, codes, words]) => {
  const folder = project();
  failRenames([...codes]);
  expect(() => writeWhole(path.join(folder, "a.txt"), "")).toThrow(words);
  expect(fs.readdirSync(folder)).toEqual([]);
});
