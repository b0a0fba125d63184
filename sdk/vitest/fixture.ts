// `snapref/vitest`: Vitest's `test`, with a browser session that the project's config has set up.
import path from "node:path";
import { isMainThread } from "node:worker_threads";
import { test as base, type TestAPI } from "vitest";
import { hashOf, ownerOf, Queue, SnaprefError } from "../../base/index.ts";
import { readHttp, type Verb } from "../../dsl/index.ts";
import { BrowserSource, type Config, findConfig, machineChoice, readEmulation } from "../../project/index.ts";
import { printable } from "../../reporters/index.ts";
import type { BrowserSession } from "../session.ts";
import { askKeeper, keeperFor, type Prepared } from "./keeper-link.ts";
import { attemptTest, forVitest, type TestOrder } from "./test-attempt.ts";

export { expect } from "vitest";

/** A method for each verb. `Verbs` are those of the config, if a test needs their types. */
export type TestSession<Verbs extends readonly Verb[] = []> = Omit<BrowserSession<Verbs>, "close" | "receipt">;

/** Set these with `test.override` or `test.extend`. */
export interface TestOptions {
  /** The config's login that the session starts from. */
  login: string | undefined;
  /** The login that each of these `as` names starts from. */
  users: Record<string, string>;
  /** Laid over the config's. */
  emulate: Config["emulate"];
  /** Laid over the config's. */
  http: Config["http"];
  /** One of the config's `projects`, to run under. A Vitest project can also `provide` it. */
  project: string | undefined;
}

export interface TestFixtures extends TestOptions {
  /** A fresh browser context. */
  session: TestSession;
  /** The config's variables, with those that its setup left. */
  vars: Record<string, unknown>;
}

// An older Vitest would ignore a test's options, and so run it without its login. `override` came with 4.1.
if (typeof base.override !== "function")
  throw forVitest([{ class: "usage", message: "snapref/vitest needs Vitest 4.1 or later", hint: "upgrade Vitest" }]);

/** Vitest's defaults leave no time to start an application or sign in. The config's `timeouts` apply instead. */
const VITEST_DEFAULTS_MS = { testTimeout: 5000, hookTimeout: 10_000 };
const LAST_RESORT_MS = 600_000;

interface WorkerConfig extends Record<string, unknown> {
  snapshotOptions?: { updateSnapshot?: string };
}

// `vi.setConfig` cannot tell a default from what the user chose.
const { __vitest_worker__: worker } = globalThis as { __vitest_worker__?: { config: WorkerConfig } };
for (const [name, ms] of Object.entries(VITEST_DEFAULTS_MS))
  if (worker?.config[name] === ms) worker.config[name] = LAST_RESORT_MS;

/** A worker's browsers: one, unless the config's projects ask for different ones. */
type Browsers = Map<string, BrowserSource>;

async function browserFor({ setup }: Prepared, browsers: Browsers): Promise<BrowserSource> {
  const { browser, runtime, headful, connect, origins } = setup;
  const key = hashOf([machineChoice(setup), browser, runtime, headful, connect, origins]);
  const source = browsers.get(key) ?? BrowserSource.of(setup, { origins, isForTests: true });
  browsers.set(key, source);
  await source.link();
  return source;
}

async function prepare(
  file: string,
  { project, login, users }: Omit<TestOptions, "emulate" | "http">,
): Promise<Prepared> {
  const config = findConfig(path.dirname(file));
  const vitest = ownerOf(isMainThread ? process.ppid : process.pid);
  const keeper = await keeperFor(config ? path.dirname(config) : process.cwd(), vitest);
  const prepared = await askKeeper(keeper, {
    project,
    login,
    users,
    worker: Number(process.env.VITEST_POOL_ID ?? 1) - 1,
  });
  for (const warning of prepared.warnings) console.warn(`snapref: ${printable(warning)}`);
  if (worker?.config.snapshotOptions?.updateSnapshot === "all") prepared.setup.baselines = "update";
  return prepared;
}

/** Only Firefox's front tab has the focus, so even concurrent tests take turns in it. */
const firefoxTurns = new Queue();
const varsOf = new WeakMap<object, TestFixtures["vars"]>();

export const test: TestAPI<TestFixtures> = base.extend<TestFixtures & { snaprefBrowsers: Browsers }>({
  login: undefined,
  users: {},
  emulate: undefined,
  http: undefined,
  project: [undefined, { injected: true }],
  snaprefBrowsers: [
    // oxlint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern.
    async ({}, use): Promise<void> => {
      const browsers: Browsers = new Map();
      await use(browsers);
      await Promise.all([...browsers.values()].map((source) => source.close()));
    },
    { scope: "worker" },
  ],
  session: async ({ task, signal, onTestFinished, snaprefBrowsers, login, users, emulate, http, project }, use) => {
    const start = async (): Promise<Pick<TestOrder, "prepared" | "browsers" | "emulate" | "http">> => {
      const prepared = await prepare(task.file.filepath, { project, login, users });
      return {
        prepared,
        emulate: readEmulation(emulate),
        http: readHttp(http),
        browsers: await browserFor(prepared, snaprefBrowsers),
      };
    };
    const started = await start().catch((thrown: unknown) =>
      Promise.reject(forVitest([SnaprefError.from(thrown).toData()])),
    );
    const attempt = (): Promise<void> =>
      attemptTest({
        ...started,
        task,
        signal,
        onTestFinished,
        timeoutMs: task.timeout > 0 && task.timeout !== LAST_RESORT_MS ? task.timeout : undefined,
        use(session, vars) {
          varsOf.set(session, vars);
          return use(session as TestSession);
        },
      });
    await (started.prepared.setup.browser === "firefox" ? firefoxTurns.inTurn(attempt) : attempt());
  },
  vars: ({ session }, use) => use(varsOf.get(session) ?? {}),
});
