// What `--with-deps` may ask of the system's package manager. Only apt is supported.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { EnvironmentError } from "../../base/index.ts";
import { PRODUCTS } from "../driver/abilities.ts";
import { browserOf, type RuntimeKind } from "./manifest.ts";
import { type Pin, satisfies } from "./versions.ts";

const DEBIAN_PACKAGES = {
  "headless-shell": "chromium-headless-shell",
  "chrome-for-testing": "chromium",
  firefox: "firefox-esr",
};
/** Mozilla's archive does not list what it needs. The first name of a pair is that of later distributions. */
const FIREFOX_NEEDS = ["libgtk-3-0t64 | libgtk-3-0", "libasound2t64 | libasound2", "libx11-xcb1", "libdbus-1-3"];

/**
 * Installs Debian's build if it is missing and its version is the pinned one.
 * Returns the binary itself, because the one in /usr/bin is a script that adds flags.
 */
export function installSystemBuild(kind: RuntimeKind, pin: Pin | undefined): string {
  const name = DEBIAN_PACKAGES[kind];
  const executable = path.join("/usr/lib", kind === "firefox" ? name : "chromium", name);
  const refuse = (why: string): never => {
    throw new EnvironmentError(
      `the download cannot be reached, and ${why}`,
      `set HTTPS_PROXY, or SNAPREF_DOWNLOAD_URL to a mirror, or ${PRODUCTS[browserOf(kind)].variable} to a browser you have`,
    );
  };
  const isPresent = existsSync(executable);
  if (!isPresent && !hasOwnBuilds()) refuse("only Debian has a build that can stand in for it");
  if (!isPresent) aptUpdate();
  const version = pin && (isPresent ? systemBuildVersion(executable) : versionPrintedBy("apt-cache", "policy", name));
  if (version && !satisfies(version, pin))
    refuse(`Debian's build is ${version}, while ${pin.setting} asks for ${pin.version}`);
  if (!isPresent)
    aptGet("install", [
      name,
      "fonts-liberation",
      ...(process.getuid?.() === 0 || kind === "firefox" ? [] : ["chromium-sandbox"]),
    ]);
  return executable;
}

/** This starts no browser, so it also works where the sandbox does not. */
export function systemBuildVersion(executable: string): string {
  return versionPrintedBy(executable, "--version");
}

function versionPrintedBy(program: string, ...args: string[]): string {
  const { stdout } = spawnSync(program, args, { encoding: "utf8", timeout: 60_000 });
  return /\d+(\.\d+){1,3}/.exec(stdout ?? "")?.[0] ?? "unknown";
}

/** Ubuntu's browsers are snaps, which cannot be given a profile or a pipe. */
function hasOwnBuilds(): boolean {
  return existsSync("/etc/debian_version") && !/ubuntu/i.test(readIfPresent("/etc/os-release"));
}

/** Installs the libraries that a downloaded build needs, if any is missing. */
export function installMissingLibraries(executable: string): void {
  if (process.platform !== "linux") return;
  const folder = path.dirname(executable);
  // Firefox's executable only loads this.
  const engine = path.join(folder, "libxul.so");
  const isFirefox = existsSync(engine);
  const needs = isFirefox ? FIREFOX_NEEDS : readIfPresent(path.join(folder, "deb.deps")).split("\n").filter(Boolean);
  const env = { ...process.env, ...(isFirefox && { LD_LIBRARY_PATH: folder }) };
  const linked = spawnSync("ldd", [isFirefox ? engine : executable], { encoding: "utf8", env });
  if (needs.length === 0 || !linked.stdout?.includes("not found")) return;
  aptUpdate();
  aptGet("satisfy", [needs.join(", ")]);
}

function readIfPresent(file: string): string {
  return existsSync(file) ? readFileSync(file, "utf8") : "";
}

function runAptGet(...args: string[]): number | null {
  const elevated = process.getuid?.() === 0 ? [] : ["sudo", ...(process.stdin.isTTY ? [] : ["--non-interactive"])];
  const [program = "", ...rest] = [...elevated, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", ...args];
  // Its output goes to stderr, which keeps stdout for our own result.
  return spawnSync(program, rest, { stdio: ["inherit", 2, 2] }).status;
}

/** One unreachable source fails the update, yet the package may well come from another, so failure is ignored. */
const aptUpdate = (): void => void runAptGet("update", "-qq");

function aptGet(action: "install" | "satisfy", packages: string[]): void {
  if (runAptGet(action, "-y", "-qq", "--no-install-recommends", ...packages) === 0) return;
  throw new EnvironmentError(
    `apt-get could not install ${packages.join(" ")}`,
    "its output is above; --with-deps needs apt, and root or sudo",
  );
}
