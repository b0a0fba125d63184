import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { ownHome } from "../sessions/home.ts";
import { readJson } from "../support/cli.ts";
import { serve } from "../support/site.ts";
import { colourShares, measuredPack } from "./probe.ts";

const site = await serve({
  "/": `<title>Tea *and* [cake](x) <b></title><meta name=viewport content="width=device-width">
    <style>body { background: #f00 } @media (max-width: 400px) { body { background: #0f0 } }</style>`,
});
const { cwd, run, json } = ownHome({
  "notes/README.md": "mine",
  "web-app/manifest.json": '{"name": "mine"}',
  "later/manifest.json": '{"schema": "snapref.shot-pack.v2"}',
  "half/raw/viewport.png": "mine",
});

beforeAll(async () => {
  await json("open", "desk");
  await json("exec", "desk", "navigate", `${site.origin}/?token=hush-hush`);
});

test("every preset has its size, the page is in each frame, and the session's viewport is put back", async () => {
  const printed = await json("shot", "desk", "--preset", "all", "--mobile", "--caption", "Brewed daily");
  const folder = path.join(cwd, "desk-pack");
  expect(measuredPack(folder)).toEqual({
    "raw/viewport.png": "1440x900",
    "raw/mobile.png": "390x844",
    "framed/github-readme.png": "1280x720",
    "framed/product-hunt-gallery.png": "1270x760",
    "framed/product-hunt-thumbnail.png": "240x240",
    "framed/og.png": "1200x630",
    "framed/twitter.png": "1600x900",
  });
  expect(printed).toEqual({ path: folder, ...readJson(folder, "manifest.json") });
  expect(printed).toMatchObject({
    schema: "snapref.shot-pack.v1",
    title: "Tea *and* [cake](x) <b>",
    caption: "Brewed daily",
    theme: "dark",
    readme_snippet: String.raw`![Tea \*and\* \[cake\](x) \<b\>](framed/github-readme.png)`,
  });
  expect(printed.source_url).toMatch(/\/\?token=(?!hush)/);
  expect(fs.readFileSync(path.join(folder, "README.md"), "utf8")).toContain(printed.readme_snippet);
  const [framed] = colourShares(path.join(folder, "framed/og.png"));
  expect(framed!.red).toBeGreaterThan(0.4);
  expect(framed!.green).toBeGreaterThan(0.05);
  expect(await json("exec", "desk", "eval", "innerWidth")).toEqual({ result: 1440 });
});

test("a second shot replaces the first one's pictures, and nothing else", async () => {
  await json("shot", "desk", "--output", "again", "--preset", "og");
  fs.writeFileSync(path.join(cwd, "again/framed/mine.png"), "mine");
  await json("exec", "desk", "shot", "again", "--preset", "raw");
  expect(measuredPack(path.join(cwd, "again"))).toEqual({ "raw/viewport.png": "1440x900" });
  expect(fs.readdirSync(path.join(cwd, "again/framed"))).toEqual(["mine.png"]);
});

test.each([
  ["notes", "README.md", "snapref did not write it"],
  ["web-app", "manifest.json", "snapref did not write it"],
  ["later", "manifest.json", "a newer snapref wrote it"],
  ["half", "raw/viewport.png", "snapref did not write it"],
])("the folder %s is refused and left as it is", async (folder, file, why) => {
  const contents = () => [
    fs.readdirSync(path.join(cwd, folder)),
    fs.readFileSync(path.join(cwd, folder, file), "utf8"),
  ];
  const before = contents();
  const { code, stderr } = await run("shot", "desk", "--output", folder, "--preset", "raw");
  expect(stderr).toContain(`${path.join(cwd, folder, file)} is in the way, and ${why}`);
  expect([code, contents()]).toEqual([2, before]);
});

test("with --url no session is needed, and none is left", async () => {
  const { path: folder } = await json("shot", "alone", "--url", site.origin);
  expect(Object.keys(measuredPack(folder))).toEqual(["raw/viewport.png", "framed/github-readme.png"]);
  expect((await json("list")).map(({ name }: { name: string }) => name)).toEqual(["desk"]);
});

test.each([
  [["shot"], "no page is named"],
  [["shot", "closed"], 'no session named "closed" is open'],
  [["shot", "desk", "--preset", "twiter"], "did you mean twitter?"],
])("%j is a usage error", async (args, words) => {
  expect(await run(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
});
