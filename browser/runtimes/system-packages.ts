// What `--with-deps` may ask of the system's package manager. Only apt is supported.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { EnvironmentError } from "../../base/errors.ts";
import type { RuntimeKind } from "./manifest.ts";

const DEBIAN_PACKAGES = { "headless-shell": "chromium-headless-shell", "chrome-for-testing": "chromium" };

/** Installs Debian's build if it is missing. Returns the binary itself: the one in /usr/bin is a script that adds flags. */
export function installSystemBuild(kind: RuntimeKind): string {
  const name = DEBIAN_PACKAGES[kind];
  const executable = path.join("/usr/lib/chromium", name);
  if (existsSync(executable)) return executable;
  if (!hasOwnChromium()) {
    throw new EnvironmentError(
      "the download cannot be reached, and only Debian has a build that can stand in for it",
      "set HTTPS_PROXY, or SNAPREF_DOWNLOAD_URL to a mirror, or SNAPREF_CHROME to a browser you have",
    );
  }
  aptGet("install", [name, "fonts-liberation", ...(process.getuid?.() === 0 ? [] : ["chromium-sandbox"])]);
  return executable;
}

/** Ubuntu's `chromium` is a snap, which cannot be given a profile or a pipe. */
function hasOwnChromium(): boolean {
  return existsSync("/etc/debian_version") && !/ubuntu/i.test(readIfPresent("/etc/os-release"));
}

/** Installs the libraries that a downloaded build needs, if any is missing. */
export function installMissingLibraries(executable: string): void {
  if (process.platform !== "linux") return;
  const needs = readIfPresent(path.join(path.dirname(executable), "deb.deps"))
    .split("\n")
    .filter(Boolean);
  const linked = spawnSync("ldd", [executable], { encoding: "utf8" });
  if (needs.length > 0 && linked.stdout?.includes("not found")) aptGet("satisfy", [needs.join(", ")]);
}

function readIfPresent(file: string): string {
  return existsSync(file) ? readFileSync(file, "utf8") : "";
}

function aptGet(action: "install" | "satisfy", packages: string[]): void {
  const elevated = process.getuid?.() === 0 ? [] : ["sudo", ...(process.stdin.isTTY ? [] : ["--non-interactive"])];
  const run = (...args: string[]): number | null => {
    const [program = "", ...rest] = [...elevated, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", ...args];
    // Its output goes to stderr, which keeps stdout for our own result.
    return spawnSync(program, rest, { stdio: ["inherit", 2, 2] }).status;
  };
  // One unreachable source fails the update, yet the package may well come from another.
  run("update", "-qq");
  if (run(action, "-y", "-qq", "--no-install-recommends", ...packages) === 0) return;
  throw new EnvironmentError(
    `apt-get could not install ${packages.join(" ")}`,
    "its output is above; --with-deps needs apt, and root or sudo",
  );
}
