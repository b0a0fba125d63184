import { expect, test } from "vitest";
import { project, startSnapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";

/** What is left on a terminal once each "up N rows and erase" has been obeyed. */
function screenAfter(output: string) {
  const [first, ...rest] = output.replaceAll(/\p{Cc}\[\?7[lh]/gu, "").split(/\p{Cc}\[(\d+)A\r\p{Cc}\[J/u);
  let rows = first.split("\n");
  for (let index = 0; index < rest.length; index += 2) {
    rows = [...rows.slice(0, -1 - Number(rest[index])), ...rest[index + 1].split("\n")];
  }
  return rows.join("\n");
}

test("on a terminal a running test shows live, and leaves nothing behind or overwritten", async () => {
  const site = await serve({ "/": async ({ html }) => (await run.printed(/[⠀-⣿] waits/), html("")) });
  const cwd = project({
    "terminal.cjs": "process.stdout.isTTY = true;",
    "snapref.config.ts": `export default { reporter: { onTestEnd() { console.log("a line of mine"); } } };`,
    "playbooks/waits.yaml": `steps:\n  - request: ${site.origin}/\n`,
  });
  const run = startSnapref(["run"], { cwd, env: { TERM: "xterm", NODE_OPTIONS: "--require ./terminal.cjs" } });
  const screen = screenAfter((await run.done).stdout);
  expect(screen).toMatch(
    /^\n RUN .*\n\na line of mine\n ✓ waits .*\n\n +Tests +1 passed \(1\)\n +Duration .*\n +Results .*\n\n$/,
  );
});
