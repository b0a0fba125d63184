// Installs a browser of each kind named on the command line, unless there is one. For `npm start` and `npm test`.
import { spawnSync } from "node:child_process";
import { isCi } from "../base/ci.ts";
import { builtFile } from "../base/package.ts";

// A developer's machine is not ours to change: the package manager is allowed only as root or in CI.
const withDeps = process.getuid?.() === 0 || isCi() ? ["--with-deps"] : [];

for (const kind of process.argv.slice(2)) {
  const args = [builtFile("snapref.js"), "runtime", "install", "--if-missing", "--runtime", kind, ...withDeps];
  const { status } = spawnSync(process.execPath, args, { stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}
