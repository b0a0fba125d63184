// The runner starts the browser while the rest of the program loads, so this file imports as little as it can.
import { spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import { atExit, listOf, messageOf } from "../../base/index.ts";
import { askVersion } from "../cdp/handshake.ts";
import type { BrowserName } from "../driver/abilities.ts";
import { versionWarnings } from "../runtimes/versions.ts";
import { launchFailure } from "./failure.ts";
import { FIREFOX } from "./firefox.ts";
import { browserFlags, checkLaunchArgs, type FlagOptions } from "./flags.ts";
import { clearRemains, killProcesses, type Remains } from "./remains.ts";
import { abandonedProfiles, createTemporaryProfile, removeTemporaryProfile } from "./temporary-profile.ts";

const START_TIMEOUT_MS = 60_000;
const CLOSE_TIMEOUT_MS = 10_000;
const KEPT_LOG_LENGTH = 16_384;
const IS_WINDOWS = process.platform === "win32";

export interface LaunchOptions extends FlagOptions {
  executable: string;
  /** What the executable is. Firefox always has a port, and takes none of the flags that are Chrome's. */
  browser?: BrowserName;
  /** A profile to keep. Without it the browser gets a temporary one, which is removed when it ends. */
  profileDir?: string;
  /** Ends a browser that is still starting. It does nothing to one that has started. */
  unwanted?: Promise<unknown>;
  /** For a worker thread, which can be stopped before it has `cleared` what its browser leaves. */
  onSpawn?(remains: Remains, cleared: Promise<void>): void;
}

export interface BrowserProcess {
  name: BrowserName;
  pid: number;
  /** Such as `156.0.8000.10`, as the running browser gives it. */
  version: string;
  /** What the user should be told, such as that this Chrome is too old. */
  warnings: string[];
  /** Firefox's WebSocket URL. */
  endpoint?: string;
  /** The driver's messages. Closing `input` ends the browser. */
  pipe: { input: Writable; output: Readable };
  /** Resolves, never rejects, once the browser has ended for any reason and its temporary profile is gone. */
  exited: Promise<void>;
  /** Ends the browser, letting it save a kept profile first. */
  close(): Promise<void>;
  /** Ends the browser at once. */
  kill(): void;
}

type Started = Pick<BrowserProcess, "version" | "endpoint" | "warnings">;

/** What differs between browsers in how one is started. */
export interface Engine {
  command(options: LaunchOptions, profile: string): { words: string[]; env: NodeJS.ProcessEnv };
  endpointIn?(log: string): string | undefined;
  /** Resolves once the browser is up. `endpoint` never resolves for one that has no port. */
  started(signs: BrowserProcess["pipe"] & { endpoint: Promise<string> }, profile: string): Promise<Started>;
}

const CHROMIUM: Engine = {
  command: (options, profile) => ({
    words: [options.executable, `--user-data-dir=${profile}`, ...browserFlags(options)],
    // On Linux this takes the place of --lang. LANG stays, because it also decides how file names are encoded.
    env: { LANGUAGE: "en_US" },
  }),
  async started({ input, output }) {
    const version = await askVersion(input, output);
    return { version, warnings: versionWarnings(version) };
  },
};

/** Spawns the browser before it returns, and resolves once the browser answers. */
export async function launchBrowser(options: LaunchOptions): Promise<BrowserProcess> {
  const engine = options.browser === "firefox" ? FIREFOX : CHROMIUM;
  if (engine === CHROMIUM) checkLaunchArgs(options.launchArgs ?? []);
  const isTemporary = options.profileDir === undefined;
  const profileDir = options.profileDir ?? createTemporaryProfile();
  const { words, env } = engine.command(options, profileDir);
  const child = spawn(words[0] ?? "", words.slice(1), {
    env: { ...process.env, ...env },
    stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"],
    // A process group (on Windows, a console) of its own keeps Ctrl-C from it, so teardown still has a browser.
    detached: !IS_WINDOWS,
    windowsHide: !options.headful,
  });
  const [stderr, input, output] = child.stdio.slice(2) as [Readable, Writable, Readable];
  for (const stream of [stderr, input, output]) stream.on("error", () => {});

  const remains = { pid: child.pid, temporaryProfile: isTemporary ? profileDir : undefined };
  // Once it has been cleared away, its id may belong to another process.
  let isCleared = false;
  const kill = (): void => (isCleared ? undefined : killProcesses(remains));
  const clear = (): void => {
    isCleared = true;
    cancelAtExit();
    clearRemains(remains);
  };
  const cancelAtExit = atExit(clear);

  const ended = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(messageOf(error)));
    child.on("exit", (code, signal) => resolve(signal ? `it was ended by ${signal}` : `it exited with code ${code}`));
  });
  const exited = ended.then(clear);
  options.onSpawn?.(remains, exited);
  const log = followLog(stderr, engine);
  if (isTemporary) abandonedProfiles().forEach(removeTemporaryProfile);

  const ready = engine.started({ input, output, endpoint: log.endpoint }, profileDir);
  const unwanted = listOf(options.unwanted?.then(() => "it was closed"));
  const started = await within(START_TIMEOUT_MS, Promise.race([ready, ended, ...unwanted]));
  if (typeof started !== "object" || child.pid === undefined) {
    kill();
    await Promise.all([exited, within(500, log.closed)]);
    const outcome = typeof started === "string" ? started : `it gave no answer in ${START_TIMEOUT_MS / 1000}s`;
    throw launchFailure(options.executable, outcome, log.text());
  }
  // Chrome's crash handler leaves the process group and would hold these open.
  void exited.then(() => [stderr, input, output].forEach((stream) => stream.destroy()));

  const close = async (): Promise<void> => {
    if (!isTemporary) {
      input.end();
      await within(CLOSE_TIMEOUT_MS, exited);
    }
    kill();
    await exited;
  };
  return {
    ...started,
    name: options.browser ?? "chromium",
    pid: child.pid,
    pipe: { input, output },
    exited,
    close,
    kill,
  };
}

async function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => (timer = setTimeout(() => resolve(undefined), ms)));
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

function followLog(
  stderr: Readable,
  engine: Engine,
): { text: () => string; endpoint: Promise<string>; closed: Promise<void> } {
  let text = "";
  const endpoint = new Promise<string>((resolve) => {
    stderr.setEncoding("utf8").on("data", (chunk: string) => {
      if (process.env.SNAPREF_DEBUG) process.stderr.write(chunk);
      const url = engine.endpointIn?.(text + chunk);
      if (url) resolve(url);
      text = (text + chunk).slice(-KEPT_LOG_LENGTH);
    });
  });
  return { text: () => text, endpoint, closed: new Promise((resolve) => stderr.on("close", resolve)) };
}
