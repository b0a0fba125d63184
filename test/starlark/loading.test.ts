import path from "node:path";
import { expect, test } from "vitest";
import { SnaprefError } from "../../base/errors.ts";
import { DEFAULT_LIMITS } from "../../base/limits.ts";
import { loadPlaybookFile } from "../../dsl/playbook/load.ts";
import { ALLOW_ALL } from "../../dsl/policy/policy.ts";
import { createRegistry } from "../../project/verbs.ts";
import { project } from "../support/cli.ts";

async function load(files, options = {}) {
  const folder = project(files);
  const terms = { verbs: createRegistry(), limits: DEFAULT_LIMITS, ...options };
  const loaded = await loadPlaybookFile(path.join(folder, "main.star"), terms);
  const short = (file) => path.relative(folder, file).replaceAll(path.sep, "/");
  const at = ({ file, line, column }) => `${short(file)}:${line}:${column}`;
  return {
    ...loaded,
    needs: loaded.dependencies.map(short),
    problems: loaded.errors.map(({ position, trace = [], message, hint }) =>
      [[position, ...trace].map(at).join(" < "), message.replaceAll(folder + path.sep, ""), hint]
        .filter(Boolean)
        .join(" | "),
    ),
  };
}

test("the header gives the playbook's keys, and one test for each row", async () => {
  const { playbooks } = await load({
    "main.star": `"""Doc."""
load("_lib.star", "x")
playbook("Map", tags = ("a", "b"), timeout = "2s", skip = False, each = [dict(city = "Lima"), {"city": "Oslo"}],
         emulate = {"geolocation": {"latitude": -12.05, "longitude": -77}})`,
    "_lib.star": "x = 1",
  });
  expect(playbooks.map(({ name }) => name)).toEqual(["Map [Lima]", "Map [Oslo]"]);
  expect(playbooks[0]).toMatchObject({
    source: "star",
    tags: ["a", "b"],
    timeoutMs: 2000,
    skip: undefined,
    emulate: { geolocation: { latitude: -12.05, longitude: -77 } },
  });
});

test("loaded files are dependencies and part of the hash", async () => {
  const files = { "main.star": 'load("_parts/a.star", "a")', "_parts/a.star": 'load("b.star", "b")\na = b' };
  const [one, same, other] = await Promise.all(
    ["b = 1", "b = 1", "b = 2"].map((b) => load({ ...files, "_parts/b.star": b })),
  );
  expect(one.needs).toEqual(["_parts/a.star", "_parts/b.star"]);
  expect(one.playbooks[0].hash).toBe(same.playbooks[0].hash);
  expect(one.playbooks[0].hash).not.toBe(other.playbooks[0].hash);
});

test("UTF-16 with CRLF reads like clean text", async () => {
  const { playbooks } = await load({
    "main.star": Buffer.from('\ufeffplaybook(name = "Zoë")\r\nx = 1\r\n', "utf16le"),
  });
  expect(playbooks[0].name).toBe("Zoë");
});

test.each([
  [
    { "main.star": "if False:\n    assert_tht(true)" },
    [
      "main.star:2:5 | undefined: assert_tht | did you mean assert_that?",
      "main.star:2:16 | undefined: true | did you mean True?",
    ],
  ],
  [
    { "main.star": '\nload("_a.star", "x")', "_a.star": "x = (1" },
    ["_a.star:1:5 < main.star:2:1 | this ( is never closed"],
  ],
  [
    { "main.star": 'load("_a.star", "sign_inn")', "_a.star": "def sign_in(): pass" },
    ["main.star:1:17 | _a.star does not define sign_inn | did you mean sign_in?"],
  ],
  [
    {
      "main.star": 'load("_a.star", "a")',
      "_a.star": 'load("_b.star", "b")\na = 1',
      "_b.star": 'load("_a.star", "a")\nb = 1',
    },
    [/^_b.star:1:1 < _a.star:1:1 < main.star:1:1 \| these loads form a cycle: _a.star → _b.star → _a.star/],
  ],
  [{ "main.star": 'load("_gone.star", "x")' }, [/^main.star:1:1 \| cannot read .*_gone.star/]],
  [{ "main.star": 'x = 1\nplaybook(name = "Late")' }, [/^main.star:2:1 \| playbook\(\) must be .* first statement/]],
  [{ "main.star": 'playbook(name = "a" + "b")' }, [/^main.star:1:21 \| playbook\(\) takes only literal values/]],
  [{ "main.star": 'playbook(tag = "a")' }, [/^main.star:1:10 .*did you mean tags\?/]],
  [{ "main.star": "playbook(teardown = [])" }, [/^main.star:1:10 .*use defer/]],
])("refusal %#", async (files, expected) => {
  const { problems, playbooks } = await load(files);
  expect(problems).toEqual(expected.map((each) => (typeof each === "string" ? each : expect.stringMatching(each))));
  expect(playbooks).toEqual([]);
});

test("the policy is asked before a file is loaded, so none of a refused file shows", async () => {
  const checkPath = (file) => {
    if (file.includes("outside")) throw new SnaprefError("policy", "outside the root");
    return file;
  };
  const files = { "main.star": 'load("outside/notes.star", "x")', "outside/notes.star": "private words" };
  const { errors, problems } = await load(files, { policy: { ...ALLOW_ALL, checkPath } });
  expect([errors[0].class, problems]).toEqual(["policy", ["main.star:1:1 | outside the root"]]);
});

test("a secret is masked in the line of an error", async () => {
  const { errors } = await load({ "main.star": 'password = "oolong-at-noon"; nothing' });
  expect(errors[0].position.source).toBe('password = "[redacted]"; nothing');
});
