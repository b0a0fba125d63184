import path from "node:path";
import { Deadline } from "../../base/time/deadline.ts";
import { SnaprefError } from "../../base/errors.ts";
import { Redactor } from "../../base/secrets/redactor.ts";
import type { BrowserContext } from "../../browser/model/context.ts";
import type { ContextOptions } from "../../browser/model/options.ts";
import type { Target } from "../schema/fields.ts";
import type { VerbRegistry } from "../step/registry.ts";
import { parseTarget } from "../targets/parse.ts";
import { Variables } from "../variables/variables.ts";
import type { SessionSettings } from "../step/verb.ts";

/** How long `close` waits for a context that is still being opened. One that comes later is closed then. */
const OPENING_GRACE_MS = 5000;

export interface SessionOptions {
  verbs: VerbRegistry;
  settings: SessionSettings;
  /** `user` is the step's `as` name, if it has one. */
  openContext(options: ContextOptions, user: string | undefined): Promise<BrowserContext>;
  /** For every user's context, except `storage`: other users start signed out. */
  context?: Partial<Omit<ContextOptions, "redactor" | "limits" | "ready">>;
  ready?: Target;
  targets?: Record<string, Target>;
  redactor?: Redactor;
}

/** What lasts from step to step: variables, secrets, and a browser context for each user, opened on first use. */
export class Session {
  readonly verbs: VerbRegistry;
  readonly settings: SessionSettings;
  readonly redactor: Redactor;
  readonly variables: Variables;
  readonly targets: Record<string, Target>;
  /** Why a context could not be opened, the last time that one could not. */
  openFailure: unknown;
  readonly #options: SessionOptions;
  readonly #opening = new Map<string | undefined, Promise<BrowserContext>>();
  readonly #open = new Map<string | undefined, BrowserContext>();
  #closed = false;

  constructor(options: SessionOptions) {
    this.#options = options;
    this.verbs = options.verbs;
    this.settings = options.settings;
    this.redactor = options.redactor ?? new Redactor();
    this.targets = options.targets ?? {};
    this.variables = Variables.create(this.redactor, this.targets);
  }

  /** The context of `user`; without one, the session's main context. */
  browser(user?: string): Promise<BrowserContext> {
    if (this.#closed) return Promise.reject(new SnaprefError("usage", "the session is closed"));
    const opening = this.#opening.get(user) ?? this.#openFor(user);
    this.#opening.set(user, opening);
    return opening;
  }

  /** A session that starts as this one did, and shares nothing with it but the secrets to mask. */
  twin(): Session {
    const options = this.#options;
    // The main user of a named session has the profile on disk; a user with a name gets a context of their own.
    const openContext: SessionOptions["openContext"] = (context, user) => options.openContext(context, user ?? "twin");
    return new Session({ ...options, openContext, redactor: this.redactor });
  }

  /** The contexts that are open now, by user. */
  get contexts(): ReadonlyMap<string | undefined, BrowserContext> {
    return this.#open;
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
  }

  async #openFor(user: string | undefined): Promise<BrowserContext> {
    const { context: { storage, ...shared } = {}, ready } = this.#options;
    const options: ContextOptions = {
      redactor: this.redactor,
      limits: this.settings.limits,
      downloadFolder: this.settings.quarantine?.folder ?? path.join(this.settings.artifactFolder, "downloads"),
      ready: ready === undefined ? undefined : parseTarget(ready),
      storage: user === undefined ? storage : undefined,
      ...shared,
    };
    try {
      const context = await this.#options.openContext(options, user);
      this.#open.set(user, context);
      return context;
    } catch (error) {
      this.openFailure = error;
      // The next step may try again.
      this.#opening.delete(user);
      throw error;
    }
  }
}
