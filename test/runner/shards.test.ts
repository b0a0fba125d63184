import fs from "node:fs";
import path from "node:path";
import { buildSync } from "esbuild";
import { beforeAll, expect, test } from "vitest";
import { project, readJson, readReceipts, snapref } from "../support/cli.ts";
import { statuses } from "./samples.ts";

const functions = (...names: string[]) =>
  names.map((name) => `function ${name}() {\n  return "${name}";\n}\n`).join("");
const cwd = project({
  "snapref.config.mjs": `export default { webServer: { folder: "site" }, coverage: { exclude: "site/vendor" } };`,
  "src/cart.ts": `type Price = number;\nexport function add(price: Price) {\n  return price + 1;\n}\nexport function remove() {\n  return 0;\n}\n`,
  "src/main.ts": `import { add, remove } from "./cart.ts";\nObject.assign(globalThis, { add, remove });\n`,
  "site/index.html": ["bundle.js", "page.js", "vendor/lib.js"].map((src) => `<script src="${src}"></script>`).join(""),
  "site/page.js": functions("beforeLeaving", "inOtherShard", "never"),
  "site/vendor/lib.js": functions("library"),
  "site/frame.html": `<script src="frame.js"></script>`,
  "site/frame.js": `${functions("inFrame", "notInFrame")}parent.postMessage(inFrame(), "*");\n`,
  "site/worker.js": `${functions("inWorker", "notInWorker")}postMessage(inWorker());\n`,
  "playbooks/a.yaml": `steps:
  - navigate: /
  - eval: add(1) + beforeLeaving()
  - eval: document.body.setAttribute("onclick", "void 0"), document.body.click()
  - eval: |
      new Promise((resolve) => { const worker = new Worker("worker.js"); worker.onmessage = () => resolve(worker.terminate()); })
  - eval: |
      new Promise((resolve) => {
        onmessage = () => resolve();
        document.body.append(Object.assign(document.createElement("iframe"), { src: "//localhost:" + location.port + "/frame.html" }));
      })
  - {eval: location.port, capture: port}
  - navigate: http://localhost:\${port}/nothing-here`,
  "playbooks/b.yaml": "steps:\n  - navigate: /\n  - eval: inOtherShard()\n  - screenshot:",
});
const merge = (...args: string[]) => snapref(["merge", ...args], { cwd });

/** Each file's count for the lines that return, in order. */
function returnCounts(output: string) {
  const records = fs
    .readFileSync(path.join(cwd, output, "coverage/lcov.info"), "utf8")
    .split("end_of_record")
    .slice(0, -1);
  return Object.fromEntries(
    records.map((record) => {
      const file = /^SF:(.*)$/m.exec(record)![1]!;
      const lines = fs.readFileSync(path.join(cwd, file), "utf8").split("\n");
      const counts = [...record.matchAll(/^DA:(\d+),(\d+)/gm)].filter(([, line]) =>
        lines[Number(line) - 1]!.includes("return"),
      );
      return [file.replaceAll("\\", "/"), counts.map(([, , times]) => Number(times))];
    }),
  );
}

beforeAll(async () => {
  buildSync({
    absWorkingDir: cwd,
    entryPoints: ["src/main.ts"],
    outfile: "site/bundle.js",
    bundle: true,
    minify: true,
    sourcemap: true,
  });
  for (const index of [1, 2, 3]) {
    const { code, text } = await snapref(
      ["run", "--shard", `${index}/3`, "--output", `s${index}`, "--reporter", "junit"],
      { cwd },
    );
    expect(code, text).toBe(0);
  }
});

test("coverage follows source maps, workers, cross-site frames and navigations", () => {
  expect(returnCounts("s1")).toEqual({
    "site/frame.js": [1, 0],
    "site/page.js": [1, 0, 0],
    "site/worker.js": [1, 0],
    "src/cart.ts": [1, 0],
    "src/main.ts": [],
  });
  expect(fs.existsSync(path.join(cwd, "s1/coverage/index.html"))).toBe(true);
});

test("merge joins receipts, artifacts, JUnit and coverage, an empty shard included", async () => {
  expect(await merge("s2", "s3", "s1", "--output", "all")).toMatchObject({ code: 0 });
  const all = path.join(cwd, "all");
  expect(statuses(readJson(all, "report.json"))).toEqual({ "a.yaml": "passed", "b.yaml": "passed" });
  const { screenshot } = readReceipts(all).find(({ plan }) => plan === "b").steps[2];
  expect(fs.existsSync(path.join(all, screenshot))).toBe(true);
  expect(fs.readFileSync(path.join(all, "junit.xml"), "utf8").match(/<testcase /g)).toHaveLength(2);
  expect(returnCounts("all")["site/page.js"]).toEqual([1, 1, 0]);
});

test("merge fails on missing, repeated and mismatched shards, and never writes over one", async () => {
  const report = readJson(cwd, "s3/report.json");
  const stranger = project({
    "report.json": JSON.stringify({ ...report, shard: { ...report.shard, split: "other" } }),
  });
  const results = await Promise.all([
    merge("s1", "s2", "--output", "part"),
    merge("s1", "s2", "s3", "s3", "--output", "twice"),
    merge("s1", "s2", stranger, "--output", "mixed"),
    merge("s1", "s2", "s3", "--output", "s1"),
  ]);
  const reasons = ["1 shard is missing: 3/3", "both hold shard 3/3", "split the suite differently", "cannot be both"];
  expect(results).toMatchObject(reasons.map((reason) => ({ code: 2, text: expect.stringContaining(reason) })));
  expect(readJson(cwd, "part/report.json").ok).toBe(false);
});

test("merge takes a folder of shards from other checkouts, and places their failures in this one", async () => {
  const here = fs.realpathSync(project({}));
  for (const index of [1, 2]) {
    const checkout = project({ "playbooks/a.star": 'fail("a")', "playbooks/b.star": '\nfail("b")' });
    await snapref(["run", "--shard", `${index}/2`, "--output", path.join(here, `shards/${index}`)], { cwd: checkout });
    fs.rmSync(checkout, { recursive: true });
  }
  const env = { GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: here };
  const { code, stdout } = await snapref(["merge", "shards"], { cwd: here, env });
  expect([code, stdout.match(/(?<=^::error )file=.*?line=\d+/gm)]).toEqual([
    1,
    ["file=playbooks/a.star,line=1", "file=playbooks/b.star,line=2"],
  ]);
});
