import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { type Grants, policyFor } from "../../dsl/policy/grants.ts";
import { project } from "../support/cli.ts";

const folder = project({ "root/own.yaml": "", "root/.env": "", "root-other/far.yaml": "", "root/home/x": "" });
const root = path.join(folder, "root");
const links = { door: "../root-other", dangling: "../root-other/new", alias: "own.yaml", secret: ".env", loop: "loop" };
for (const [name, to] of Object.entries(links)) fs.symlinkSync(to, path.join(root, name));
vi.stubEnv("SNAPREF_HOME", path.join(root, "home"));

const ALL: Grants = { drive: true, hostRead: true, hostWrite: true, allowEnv: ["A", "B"], env: { A: "1", C: "3" } };
const confined = policyFor({ ...ALL, confinement: { root } });

test.each([
  ["drive", "drive", "driving disabled"],
  ["hostRead", "host-read", "host read disabled"],
  ["hostWrite", "host-write", "host write disabled"],
] as const)("no other grant implies %s", (key, grant, words) => {
  expect(() => policyFor({ ...ALL, [key]: false }).require(grant, "it")).toThrow(words);
  expect(() => policyFor(ALL).require(grant, "it")).not.toThrow();
});

test.each([
  "../root-other/a",
  "door/a",
  "door/deeper/a",
  "dangling",
  "loop",
  ".env",
  "secret",
  "a/.git/b",
  "home/x",
  "snapref.config.ts",
])("%s is outside the root", (file) => {
  for (const access of ["read", "write"] as const) {
    expect(() => confined.checkPath(path.join(root, file), access)).toThrow("outside root");
  }
});

test("inside the root, links are followed and no file is replaced", () => {
  expect(confined.checkPath(path.join(root, "alias"), "read")).toBe(path.join(root, "own.yaml"));
  expect(confined.checkPath(path.join(root, "new/a.png"), "write")).toBe(path.join(root, "new/a.png"));
  expect(() => confined.checkPath(path.join(root, "own.yaml"), "write")).toThrow("never replaces");
  expect(() => policyFor({ ...ALL, confinement: {} }).checkPath(root, "read")).toThrow("outside root");
});

test("only http(s) and about:blank open", () => {
  for (const url of ["FILE:///a", "javascript:1", "data:text/html,a", "about:version", "view-source:http://a"]) {
    expect(() => confined.checkUrl(url)).toThrow("scheme not allowed");
  }
  for (const url of ["about:blank", "https://shop.test/"]) expect(() => confined.checkUrl(url)).not.toThrow();
});

test("the environment is the caller's, and only its listed names", () => {
  expect([confined.readEnv("A"), confined.readEnv("B")]).toEqual(["1", undefined]);
  expect(() => confined.readEnv("C")).toThrow("host read disabled for ${env.C}");
  expect(() => policyFor({ ...ALL, hostRead: false }).readEnv("A")).toThrow("host read disabled");
});
