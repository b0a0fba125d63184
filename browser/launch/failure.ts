import { EnvironmentError } from "../../base/index.ts";

const SANDBOX_FIX = [
  "set SNAPREF_NO_SANDBOX=1 in the environment, or `sandbox: false` in the config, if you trust the pages that you test.",
  "To keep the sandbox, let this user create user namespaces:",
  "  on Ubuntu 23.10 and later, run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`;",
  "  in a container, use a seccomp profile that allows them",
].join("\n");

/** Patterns in the end of Chrome's output, each with what it means and its fix. `$1` is the pattern's group. */
const KNOWN_CAUSES: [sign: RegExp, cause: string, hint: string][] = [
  [
    /(?:error while loading shared libraries: |^(?=\S+: cannot open shared object))([^:\s]+)/m,
    "the system library $1 is missing",
    "run `snapref runtime install --with-deps`, or install the package that holds it",
  ],
  [
    /No usable sandbox|SUID sandbox helper|Failed to move to new namespace|sandbox\/linux\/services\/credentials/,
    "its sandbox is not available",
    SANDBOX_FIX,
  ],
  [
    /Missing X server|cannot open display|no DISPLAY environment|Failed to connect to Wayland|platform failed to initialize/i,
    "there is no display for a headful browser",
    "leave out --headful, or run the command under `xvfb-run`",
  ],
  [
    /ProcessSingleton|profile appears to be in use|Opening in existing browser session/,
    "another browser is using its profile",
    "close that browser first",
  ],
  [/No space left on device/, "the disk is full", "free some space, or set TMPDIR to a folder on another disk"],
  [/\bENOENT$/, "there is no such file", "check SNAPREF_CHROME or SNAPREF_FIREFOX, or run `snapref runtime install`"],
  [/\bEACCES$/, "it may not be executed", "check the file's mode, and that its disk is not mounted noexec"],
];

/** Why a browser did not start. `outcome` is what became of the process, `log` the end of its stderr. */
export function launchFailure(executable: string, outcome: string, log: string): EnvironmentError {
  const failed = (why: string): string => `the browser did not start: ${why} (${executable})`;
  for (const [sign, cause, hint] of KNOWN_CAUSES) {
    const found = sign.exec(`${log}\n${outcome}`);
    if (found) return new EnvironmentError(failed(cause.replace("$1", () => found[1] ?? "")), hint);
  }
  const lastLines = log.split("\n").filter(Boolean).slice(-5);
  return new EnvironmentError(
    [failed(outcome), ...lastLines.map((line) => `  ${line.slice(0, 300)}`)].join("\n"),
    "SNAPREF_DEBUG=1 shows all its output, and `snapref runtime verify --all` checks the installation",
  );
}
