import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Redactor } from "../../base/secrets/redactor.ts";
import { parseShard } from "../../project/config/flags.ts";
import { addLoginSecrets } from "../../project/logins/secrets.ts";
import { OutputFolder } from "../../reporters/output-folder.ts";
import { discoverPlaybooks } from "../../runner/plan/discovery.ts";
import type { Project } from "../../project/index.ts";
import { inRunningOrder } from "../../runner/execute/order.ts";
import { rememberedRun } from "../../runner/plan/history.ts";
import { longestFirst, splitTests } from "../../runner/plan/shards.ts";
import { containerLimits, workerRange } from "../../runner/pool/capacity.ts";
import { project } from "../support/cli.ts";
import { seeded } from "../support/sample.ts";

const GIB = 1024 ** 3;

describe("discovery", () => {
  const names =
    "b.yaml A.YML deep/c.Star deep/d.json _part.yaml _data/e.yaml .git/f.yaml node_modules/g.json out/h.json i.md";
  const cwd = project(Object.fromEntries(names.split(" ").map((name) => [`p/${name}`, ""])));
  fs.symlinkSync(path.join(cwd, "p"), path.join(cwd, "p/deep/loop"), "junction");
  OutputFolder.open(path.join(cwd, "p/deep")).writeReceipt({ file: "p/b.yaml" }, {});
  const find = async (...paths: string[]) => {
    const search = { cwd, paths: paths.map((given) => path.join(cwd, given)), output: path.join(cwd, "p/out") };
    return (await discoverPlaybooks(search)).map((file) => path.relative(cwd, file).replaceAll("\\", "/"));
  };

  test("leaves out fragments, dot-folders, packages and any run's output, and survives a loop of links", async () => {
    expect(await find("p", "p/b.yaml")).toEqual(["p/A.YML", "p/b.yaml", "p/deep/c.Star", "p/deep/d.json"]);
  });

  test("takes a file that is named outright, a row of one, and a glob", async () => {
    expect(await find("p/_part.yaml", "p/b.yaml#2", "p/*/*.json")).toEqual([
      "p/_part.yaml",
      "p/b.yaml",
      "p/deep/d.json",
    ]);
  });

  test("explains a path that is no playbook", async () => {
    await expect(find("p/b.yml")).rejects.toMatchObject({ details: { hint: "did you mean p/b.yaml?" } });
    await expect(find("p/i.md")).rejects.toThrow("p/i.md is not a playbook");
  });
});

describe("shards", () => {
  test.each(["0/3", "4/3", "1/0", "1", "a/b", "-1/2", "1.5/2"])("%s is refused", (text) => {
    expect(() => parseShard(text)).toThrow("is not a shard");
  });

  test("200 very uneven tests are split to within 10%", () => {
    const lengths = fc.array(fc.integer({ min: 0, max: 1000 }), { minLength: 200, maxLength: 200 });
    const balanced = fc.property(lengths, fc.integer({ min: 2, max: 8 }), (draws, total) => {
      const tests = draws.map((draw, at) => ({ ms: 100 * 600 ** (((draw + at * 37) % 1000) / 1000) }));
      const loads = Array<number>(total).fill(0);
      const shards = splitTests(tests, total, ({ ms }) => ms);
      for (const [{ ms }, shard] of shards) loads[shard - 1]! += ms;
      expect(shards.size).toBe(200);
      expect(Math.max(...loads) / Math.min(...loads)).toBeLessThan(1.1);
    });
    fc.assert(balanced, seeded(30));
  });

  test("without durations the tests are dealt in turn, and a new test counts as an average one", () => {
    expect([...splitTests([..."abcde"], 3, () => undefined).values()]).toEqual([1, 2, 3, 1, 2]);
    const known: Record<string, number> = { a: 10, c: 90 };
    const groups = longestFirst(
      [..."abc"],
      (name) => known[name],
      () => [],
    );
    expect(groups.flatMap((group) => group.tests)).toEqual(["c", "b", "a"]);
  });

  test("when workers adapt, long tests take turns with shorter ones, the shortest come last, and unknown tests keep their order", () => {
    const order = (atOnce, durationOf = Number) =>
      inRunningOrder([..."1234567"], durationOf, () => [], atOnce).join("");
    expect([order(undefined), order(2), order(2, () => undefined)]).toEqual(["7654321", "7463521", "1234567"]);
  });

  test("a few long tests are spread over the run, unless that would make them end after the others", () => {
    const order = (atOnce) => inRunningOrder([..."111111111111333"], Number, () => [], atOnce).join("");
    expect([order(2), order(5), order(7)]).toEqual(["311131113111111", "311131311111111", "333111111111111"]);
  });

  test("a test's waits count twice in the order of the next run", () => {
    const attempt = (duration_ms, ...waits) => ({
      duration_ms,
      steps: [{}, ...waits.map((ms) => ({ waited: { duration_ms: ms } }))],
    });
    const tests = [
      { id: "waits", attempts: [attempt(700, 400, 100)] },
      { id: "works", attempts: [attempt(50), attempt(900)] },
    ];
    const output = project({ "report.json": JSON.stringify({ tests, workers: 5 }) });
    const { durations, workers } = rememberedRun({ output } as Project);
    expect([Object.fromEntries(durations), workers]).toEqual([{ waits: 1200, works: 900 }, 5]);
  });

  test("tests that share a lock get one shard, and no test is lost", () => {
    const suites = fc.array(fc.subarray([..."uvwxyz"], { maxLength: 2 }), { minLength: 1, maxLength: 30 });
    const together = fc.property(suites, fc.integer({ min: 1, max: 5 }), (suite, total) => {
      const tests = suite.map((locks) => ({ locks }));
      const shards = splitTests(
        tests,
        total,
        () => undefined,
        ({ locks }) => locks,
      );
      expect(shards.size).toBe(tests.length);
      for (const lock of "uvwxyz") {
        const holders = tests.filter(({ locks }) => locks.includes(lock));
        expect(new Set(holders.map((holder) => shards.get(holder))).size).toBeLessThanOrEqual(1);
      }
    });
    fc.assert(together, seeded(100));
  });
});

describe("the default number of workers", () => {
  test("follows cores until memory runs short", () => {
    const machines = [
      [2, 8],
      [0.25, 8],
      [8, 1],
      [64, 256],
      [4, 0.25],
    ];
    const ranges = machines.map(([cores, gib]) => workerRange({ cores: cores!, memoryBytes: gib! * GIB }));
    expect(ranges.map((range) => Object.values(range).join())).toEqual([
      "2,4,6,16",
      "1,1,1,2",
      "2,2,2,2",
      "16,16,16,32",
      "1,1,1,1",
    ]);
  });

  test("reads the tightest limit above the process, in both versions of control groups", () => {
    const second = project({
      "proc/self/cgroup": "0::/pod/job\n",
      "sys/fs/cgroup/pod/cpu.max": "150000 100000\n",
      "sys/fs/cgroup/pod/job/cpu.max": "max 100000\n",
      "sys/fs/cgroup/pod/memory.max": "max\n",
      "sys/fs/cgroup/pod/job/memory.max": `${GIB}\n`,
    });
    const first = project({
      "sys/fs/cgroup/cpu/cpu.cfs_quota_us": "300000",
      "sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000",
    });
    expect(containerLimits(second)).toEqual({ cores: 1.5, memoryBytes: GIB });
    expect(containerLimits(first)).toEqual({ cores: 3, memoryBytes: Infinity });
  });
});

test("a login's credentials are masked, and its preferences are not", () => {
  const cookie = { domain: "shop.test", path: "/", expires: -1, httpOnly: false, secure: false };
  const redactor = new Redactor();
  addLoginSecrets(redactor, {
    cookies: [
      { ...cookie, name: "id", value: "opensesame", httpOnly: true },
      { ...cookie, name: "theme", value: "compact" },
    ],
    origins: [
      {
        origin: "http://shop.test",
        localStorage: [{ name: "user", value: JSON.stringify({ name: "Lovelace", accessToken: "abracadabra" }) }],
        indexedDB: [{ records: [{ value: "9f8e7d6c5b4a39281706" }] }],
      },
    ],
  });
  expect(redactor.text("opensesame compact Lovelace abracadabra 9f8e7d6c5b4a39281706")).toBe(
    "[redacted] compact Lovelace [redacted] [redacted]",
  );
});
