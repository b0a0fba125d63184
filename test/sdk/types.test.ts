import { spawnSync } from "node:child_process";
import path from "node:path";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "../../base/package.ts";

test("the types accept what the verbs take, and refuse the rest", () => {
  const compiler = path.join(PACKAGE_ROOT, "node_modules/typescript/bin/tsc");
  const options = { cwd: PACKAGE_ROOT, encoding: "utf8" } as const;
  expect(spawnSync(process.execPath, [compiler, "-p", "test/sdk/typed"], options)).toMatchObject({
    stdout: "",
    status: 0,
  });
});
