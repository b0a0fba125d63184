import { expect, test } from "vitest";
import { project, snapref } from "../support/cli.ts";

test("every failed test is annotated before any is annotated twice", async () => {
  const script = 'assert_that(1, equals = 2, on_error = "continue")\nassert_that(1, equals = 3)\n';
  const cwd = project({ "a.star": script, "b.star": script });
  const { stdout } = await snapref(["run", ".", "--reporter", "github", "--workers", "1"], {
    cwd,
    env: { GITHUB_WORKSPACE: cwd },
  });
  expect(stdout.match(/(?<=^::error file=).*?line=\d+/gm)).toEqual([
    "a.star,line=1",
    "b.star,line=1",
    "a.star,line=2",
    "b.star,line=2",
  ]);
});
