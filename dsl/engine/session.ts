import path from "node:path";
import { Deadline, Redactor, SnaprefError } from "../../base/index.ts";
import { type BrowserContext, type ContextOptions, type StorageState, WorkWaiter } from "../../browser/index.ts";
import { HarRecordings } from "../har/recordings.ts";
import { readConfigOverlays } from "../playbook/overlays.ts";
import type { Overlay } from "../playbook/playbook.ts";
import type { VerbRegistry } from "../step/registry.ts";
import { parseTarget } from "../targets/parse.ts";
import { Variables } from "../variables/variables.ts";
import type { Observer } from "./observer.ts";
import type { SessionSettings } from "./settings.ts";

/** How long `close` waits for a context that is still being opened. One that comes later is closed then. */
const OPENING_GRACE_MS = 5000;
const CLOSE_TAB_MS = 5000;

export interface SessionOptions {
  verbs: VerbRegistry;
  settings: SessionSettings;
  /** `user` is the step's `as` name, if it has one. */
  openContext(options: ContextOptions, user: string | undefined): Promise<BrowserContext>;
  /** What the main user starts with. Other users start signed out. */
  storage?: StorageState;
  observers?: readonly Observer[];
  redactor?: Redactor;
}

/** What lasts from step to step: variables, secrets, and a browser context for each user, opened on first use. */
export class Session {
  readonly verbs: VerbRegistry;
  readonly settings: SessionSettings;
  readonly redactor: Redactor;
  readonly variables: Variables;
  /** They follow every call on this session. */
  readonly observers: Observer[];
  /** The config's. */
  readonly overlays: Overlay[];
  /** A playbook begins with a new one. */
  work: WorkWaiter = new WorkWaiter();
  /** The recordings that `mock` steps are making. */
  readonly hars: HarRecordings = new HarRecordings();
  /** When the latest action or navigation began, by `performance.now`. */
  lastAction: { at: number; onPage: boolean } | undefined;
  /** Why a context could not be opened, the last time that one could not. */
  openFailure: SnaprefError | undefined;
  readonly #options: SessionOptions;
  readonly #opening = new Map<string | undefined, Promise<BrowserContext>>();
  readonly #open = new Map<string | undefined, BrowserContext>();
  /** One user may paste what another has copied. */
  readonly #clipboard: ContextOptions["clipboard"] = { parts: [] };
  #closed = false;

  constructor(options: SessionOptions) {
    this.#options = options;
    this.verbs = options.verbs;
    this.settings = options.settings;
    this.redactor = options.redactor ?? new Redactor();
    this.observers = [...(options.observers ?? [])];
    this.variables = this.newVariables();
    this.overlays = readConfigOverlays(this.settings, this.verbs);
  }

  /** The config's variables, in a scope that shares nothing with the session's own. */
  newVariables(): Variables {
    const { targets, secrets = [], vars = {}, setupVars = {}, limits, worker } = this.settings;
    const variables = Variables.create(this.redactor, { targets, limits, worker });
    variables.declareSecrets(secrets);
    variables.define(vars);
    variables.define(setupVars, { foreign: true });
    return variables;
  }

  /** The context of `user`; without one, the session's main context. `observers` are told if it has to be opened. */
  browser(user?: string, observers: readonly Observer[] = this.observers): Promise<BrowserContext> {
    if (this.#closed) return Promise.reject(new SnaprefError("usage", "the session is closed"));
    const opening = this.#opening.get(user) ?? this.#openFor(user, observers);
    this.#opening.set(user, opening);
    return opening;
  }

  /** A session that starts as this one did, and shares nothing with it but the secrets to mask. */
  twin(): Session {
    const options = this.#options;
    // The main user of a named session has the profile on disk; a user with a name gets a context of their own.
    const openContext: SessionOptions["openContext"] = (context, user) => options.openContext(context, user ?? "twin");
    return new Session({ ...options, openContext, observers: [], redactor: this.redactor });
  }

  /** The contexts that are open now, by user. */
  get contexts(): ReadonlyMap<string | undefined, BrowserContext> {
    return this.#open;
  }

  /** For a session that lives on. The step that met a crash has reported it, and the next one gets a new tab. */
  async closeCrashedTabs(): Promise<void> {
    const crashed = [...this.#open.values()]
      .flatMap(({ pages }) => pages)
      .filter((page) => page.ended && !page.isClosed);
    await Promise.all(
      crashed.map((page) => Deadline.run(CLOSE_TAB_MS, "closing a tab", (deadline) => page.close(deadline))),
    );
  }

  async close(): Promise<void> {
    this.#closed = true;
    const wait = new Deadline(Infinity);
    const closings = [...this.#opening].map(([user, opening]) => {
      const closing = opening.then(
        (context) => context.close(),
        () => {},
      );
      return this.#open.has(user) ? closing : wait.atMost(OPENING_GRACE_MS, closing);
    });
    this.#opening.clear();
    await Promise.all(closings);
    this.#open.clear();
    this.hars.finish({ save: true });
  }

  async #openFor(user: string | undefined, observers: readonly Observer[]): Promise<BrowserContext> {
    const { ready, emulate, waitForWork } = this.settings;
    const options: ContextOptions = {
      redactor: this.redactor,
      limits: this.settings.limits,
      downloadFolder: this.settings.quarantine?.folder ?? path.join(this.settings.artifactFolder, "downloads"),
      ready: ready === undefined ? undefined : parseTarget(ready),
      storage: user === undefined ? this.#options.storage : undefined,
      emulate,
      clipboard: this.#clipboard,
      testIdAttribute: this.settings.testIdAttribute,
      followsWork: waitForWork !== false,
    };
    try {
      const context = await this.#options.openContext(options, user);
      for (const observer of observers) await observer.contextOpened?.(context);
      this.#open.set(user, context);
      return context;
    } catch (error) {
      this.openFailure = SnaprefError.from(error);
      // The next step may try again.
      this.#opening.delete(user);
      throw error;
    }
  }
}
