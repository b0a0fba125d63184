import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { ownHome } from "../sessions/home.ts";
import { project, readJson, snapref } from "../support/cli.ts";
import { ended } from "../support/processes.ts";
import { serve } from "../support/site.ts";
import { colourShares, measuredPack, probe } from "./probe.ts";

// Huge letters: in blue for what must stay unseen, and in green for what must not. Dots cover far less than they do.
const field = (attributes: string, colour: string) =>
  `<input ${attributes} style="font: 60px/1 monospace; width: 100%; border: 0; outline: 0; color: ${colour}">`;
const BLOCKS = "█".repeat(12);
const site = await serve({
  "/red": `<body style="background: #f00"><a href=/green target=_blank>Next</a>`,
  "/green": `<body style="background: #0f0">`,
  "/secrets": [
    field(`name=api_key value=${BLOCKS}x`, "#00f"),
    field("id=typed", "#00f"),
    field(`id=plain value=${"▇".repeat(12)}`, "#0f0"),
  ].join(""),
});
const { cwd, home, env, run, json } = ownHome({
  "snapref.config.mjs": `export default { baseUrl: "${site.origin}", emulate: { width: 481, height: 300 } }`,
  "playbooks/passes.yaml": "steps: [navigate: /red]",
  "playbooks/fails.yaml": `steps:
    - navigate: /red
    - { navigate: /green, as: bob }
    - { assert_visible: h1, timeout: 300ms }`,
  "playbooks/secrets.yaml": `vars: { token: ${BLOCKS} }\nsteps:
    - navigate: /secrets
    - { type: "#typed", text: "\${token}", delay: 30ms }
    - { assert_visible: h1, timeout: 300ms }`,
});
const exec = (...args: string[]) => json("exec", "desk", ...args);
const unfinished = () => fs.readdirSync(path.join(home, "recordings"));
const withPath = (PATH: string, ...args: string[]) => snapref(args, { cwd, env: { ...env, PATH } });

beforeAll(async () => {
  await json("open", "desk");
});

test("a recording follows the current tab, and is added to the pack as MP4 and GIF", async () => {
  await exec("navigate", "/red");
  await json("shot", "desk", "--preset", "og", "--title", "Colours");
  await json("record", "start", "desk");
  expect((await run("record", "start", "desk")).stderr).toContain("a recording is already running");
  await exec("click", "a");
  await exec("select_page", "green");
  const { path: folder, ...manifest } = await json("record", "stop", "desk");
  expect(measuredPack(folder)).toEqual({
    "raw/viewport.png": "481x300",
    "framed/og.png": "1200x630",
    "raw/recording.mp4": "482x300",
    "framed/og.mp4": "1200x630",
    "framed/og.gif": "1200x630",
  });
  expect(manifest).toMatchObject({ title: "Colours", readme_snippet: "![Colours](framed/og.gif)" });
  for (const name of ["raw/recording.mp4", "framed/og.gif"]) {
    const frames = colourShares(path.join(folder, name));
    expect([frames[0]!.red > 0.3, frames.at(-1)!.green > 0.3], name).toEqual([true, true]);
  }
  expect(unfinished()).toEqual([]);
  expect(await run("record", "stop", "desk")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no recording"),
  });
});

test("fields show dots only while the recording runs", async () => {
  const security = async () => (await exec("eval", "getComputedStyle(document.all.api_key).webkitTextSecurity")).result;
  await exec("navigate", "/secrets");
  await json("record", "start", "desk", "--output", "dots", "--preset", "raw");
  expect(await security()).toBe("disc");
  const { path: folder } = await json("record", "stop", "desk");
  expect(measuredPack(folder)["raw/recording.gif"]).toBe("482x300");
  expect(await security()).toBe("none");
  await exec("reload");
  expect(await security()).toBe("none");
});

test("without ffmpeg, the stills and the frames are kept and the message says so", async () => {
  await json("record", "start", "desk", "--output", "bare", "--preset", "raw");
  const { code, stderr } = await withPath(project(), "record", "stop", "desk");
  const frames = path.join(cwd, "bare/raw/frames");
  expect([code, stderr]).toEqual([
    3,
    expect.stringContaining(`ffmpeg is not on PATH\nthe frames are kept in ${frames}`),
  ]);
  expect(probe(path.join(frames, "frames.ffconcat"))).toMatchObject({ width: 481, height: 300 });
  expect(measuredPack(path.join(cwd, "bare"))).toEqual({ "raw/viewport.png": "481x300" });
  expect(unfinished()).toEqual([]);
});

test.runIf(process.platform !== "win32")("an encoder's failure shows the end of what it wrote", async () => {
  const bin = project({ ffmpeg: `#!/bin/sh\nprintf '%090000d' 0 >&2\necho ' no such encoder' >&2\nexit 7\n` });
  fs.chmodSync(path.join(bin, "ffmpeg"), 0o755);
  await json("record", "start", "desk", "--output", "broken", "--preset", "raw");
  const { stderr } = await withPath(bin, "record", "stop", "desk");
  expect(stderr).toMatch(/ffmpeg failed \(7\): … 0{900,1000} no such encoder\nthe frames are kept in /);
});

test("a recording that a crash abandoned is reclaimed at the next start, and a running one is not", async () => {
  const { pid } = await json("open", "doomed");
  await json("record", "start", "doomed");
  const [abandoned] = unfinished();
  await json("record", "start", "desk", "--output", "running");
  expect(unfinished()).toHaveLength(2);
  fs.mkdirSync(path.join(home, "recordings/snapref-frames-foreign"));
  process.kill(pid, "SIGKILL");
  await ended(pid);
  await exec("record", "start", "--as", "bob");
  expect(unfinished()).toHaveLength(3);
  expect(unfinished()).not.toContain(abandoned);
  await json("close", "desk");
  onTestFinished(() => json("open", "desk"));
  expect(unfinished()).toEqual(["snapref-frames-foreign"]);
  fs.rmdirSync(path.join(home, "recordings/snapref-frames-foreign"));
});

const attemptOf = (name: string) =>
  readJson(cwd, "snapref-results/report.json").tests.find((each: { name: string }) => each.name === name).attempts[0];

test("--video keeps a video of each user of a failed playbook, and no frame shows a secret", async () => {
  const { code, text } = await run("run", "--video", "--reporter", "html");
  expect(code, text).toBe(1);
  const videosOf = (name: string): string[] =>
    (attemptOf(name).attachments ?? []).map((file: { path: string }) => file.path);
  const framesOf = (video: string) => colourShares(path.join(cwd, "snapref-results", video));
  expect(videosOf("passes")).toEqual([]);
  const [own, bobs] = videosOf("fails") as [string, string];
  expect([own, bobs].map((video) => path.basename(video))).toEqual(["video.mp4", "video-bob.mp4"]);
  expect([framesOf(own).at(-1)!.red > 0.9, framesOf(bobs).at(-1)!.green > 0.9]).toEqual([true, true]);
  expect(fs.readFileSync(path.join(cwd, "snapref-results/report.html"), "utf8")).toContain(own);
  expect(text).toContain(own);

  const frames = framesOf(videosOf("secrets")[0]!);
  const oneField = frames.at(-1)!.green;
  expect(oneField).toBeGreaterThan(0.1);
  expect(Math.max(...frames.map(({ blue }) => blue))).toBeLessThan(oneField / 2);
  expect(unfinished()).toEqual([]);
});

test("--video without ffmpeg is a warning beside the real failure", async () => {
  const { code, text } = await withPath(project(), "run", "playbooks/secrets.yaml", "--video");
  expect([code, text]).toEqual([1, expect.stringContaining("ffmpeg is not on PATH")]);
  const [, frames] = /kept in (.+)/.exec(attemptOf("secrets").warnings[0])!;
  expect(fs.readdirSync(frames!)).toContain("frames.ffconcat");
});
