import type { Command } from "commander";
import { expect, test } from "vitest";
import { VERSION } from "../../base/package.ts";
import { buildProgram } from "../../cli/program.ts";
import { snapref, startSnapref } from "../support/cli.ts";

test.each([
  [["doctr"], "unknown command 'doctr'\nhint: did you mean doctor?"],
  [["doctor", "--nonsense"], "unknown option '--nonsense'\nhint: see snapref doctor --help"],
  [["runtime", "prune", "--keep", "-1"], "Give a whole number from 0 up.\nhint: see snapref runtime prune --help"],
  [["doctor", "\u001b[2J"], "too many arguments"],
  [["\u001b[2J"], "unknown command '\\x1b[2J'"],
])("%j is bad usage", async (args, words) => {
  const { code, stdout, stderr } = await snapref(args);
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(/^snapref: usage: /);
  expect(stderr).toContain(words);
});

test("help and version go to stdout", async () => {
  expect(await snapref(["--version"])).toMatchObject({ code: 0, stdout: `${VERSION}\n` });
  expect(await snapref(["help", "runtime"])).toMatchObject({ code: 0, stdout: expect.stringContaining("benchmark") });
});

test("every command takes --json, before or after its name", async () => {
  const all = (command: Command): Command[] => [command, ...command.commands.flatMap(all)];
  const commands = all(await buildProgram(() => true));
  expect(commands.filter(({ options }) => !options.some(({ long }) => long === "--json"))).toEqual([]);
  expect(JSON.parse((await snapref(["--json", "runtime", "list"])).stdout)).toBeInstanceOf(Array);
});

test("a reader that has gone away is no error", async () => {
  const { child, done } = startSnapref(["--help"]);
  child.stdout.destroy();
  expect(await done).toMatchObject({ code: 0, stderr: "" });
});
