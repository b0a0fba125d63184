import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "../../base/package.ts";
import { checkDestination, swapIn } from "../../scripts/release/destination.ts";
import { project } from "../support/cli.ts";

const contentsOf = (folder: string) =>
  Object.fromEntries(fs.readdirSync(folder).map((name) => [name, fs.readFileSync(path.join(folder, name), "utf8")]));

const top = project({ "work/checkout/package.json": "{}", "real/notes.txt": "" });
const checkout = path.join(top, "work/checkout");
fs.symlinkSync(path.join(top, "real"), path.join(top, "link"), "junction");
fs.symlinkSync(path.join(top, "gone"), path.join(top, "dangling"), "junction");
fs.symlinkSync(top, path.join(top, "door"), "junction");

test.each([
  ["link", "it is a link"],
  ["link/", "it is a link"],
  ["dangling", "it is a link"],
  ["real/notes.txt", "it is not a folder"],
  ["work/checkout", "it is the checkout"],
  ["work/checkout/dist/..", "it is the checkout"],
  ["door/work/checkout", "it is the checkout"],
  ["work", "the checkout is inside it"],
  ["door/work", "the checkout is inside it"],
])("%s is refused: %s", (name, why) => {
  expect(() => checkDestination(`${top}/${name}`, checkout)).toThrow(why);
});

test("the root is refused", () => {
  expect(() => checkDestination(path.parse(top).root, checkout)).toThrow("it is the root of the file system");
});

test.each([
  ["work/checkout-releases", "work/checkout-releases"],
  ["work/checkout/out", "work/checkout/out"],
  ["link/new/deeper", "real/new/deeper"],
])("%s is accepted as %s", (name, real) => {
  expect(checkDestination(path.join(top, name), checkout)).toBe(path.join(top, real));
});

test("the script refuses with a plain message, and reads DIR from where it was typed", () => {
  const jiti = path.join(PACKAGE_ROOT, "node_modules/jiti/lib/jiti-cli.mjs");
  const options = { cwd: PACKAGE_ROOT, env: { ...process.env, INIT_CWD: top }, encoding: "utf8" } as const;
  expect(spawnSync(process.execPath, [jiti, "scripts/release-dist.ts", "link"], options)).toMatchObject({
    status: 1,
    stderr: `cannot release into ${path.join(top, "link")}: it is a link. Name a folder that is for releases\n`,
  });
});

const OLD = { "a.tgz": "old", SUMS: "old", "notes.txt": "mine" };
const NEW = { "a.tgz": "new", SUMS: "new", DIGEST: "new" };

function releases() {
  const parent = project(Object.fromEntries(Object.entries(OLD).map(([name, text]) => [`out/${name}`, text])));
  return { parent, folder: path.join(parent, "out") };
}

/** A rename that fails on the calls that `fails` picks, counted from 1. */
function faultyRename(fails: (call: number) => boolean) {
  let calls = 0;
  return (from: fs.PathLike, to: fs.PathLike) => {
    if (fails(++calls)) throw new Error("the disk is gone");
    fs.renameSync(from, to);
  };
}

test("only the release's own files are replaced", () => {
  const { parent, folder } = releases();
  swapIn(folder, NEW);
  expect([contentsOf(folder), fs.readdirSync(parent)]).toEqual([{ ...OLD, ...NEW }, ["out"]]);
});

test("a folder that has one of its names is refused", () => {
  const { parent, folder } = releases();
  fs.mkdirSync(path.join(folder, "DIGEST"));
  expect(() => swapIn(folder, NEW)).toThrow("DIGEST: it is not a plain file");
  fs.rmdirSync(path.join(folder, "DIGEST"));
  expect([contentsOf(folder), fs.readdirSync(parent)]).toEqual([OLD, ["out"]]);
});

test.each([1, 2, 3, 4, 5])("a failure of move %i is rolled back", (failing) => {
  const { parent, folder } = releases();
  const rename = faultyRename((call) => call === failing);
  expect(() => swapIn(folder, NEW, rename)).toThrow("which is as it was: the disk is gone");
  expect([contentsOf(folder), fs.readdirSync(parent)]).toEqual([OLD, ["out"]]);
});

test("after a failed rollback nothing is lost, and the message says where it is", () => {
  const { parent, folder } = releases();
  let message = "";
  try {
    swapIn(
      folder,
      NEW,
      faultyRename((call) => call >= 4),
    );
  } catch (error) {
    message = String(error);
  }
  const stage = path.join(
    parent,
    fs.readdirSync(parent).find((name) => name !== "out")!,
  );
  expect(message).toContain(`kept in ${stage}`);
  expect({ ...contentsOf(folder), ...contentsOf(path.join(stage, "previous")) }).toEqual(OLD);
  expect({ ...contentsOf(folder), ...contentsOf(path.join(stage, "new")) }).toMatchObject(NEW);
});
