import { rm } from "node:fs/promises";
import path from "node:path";
import { Deadline } from "../../base/time/deadline.ts";
import { SnaprefError } from "../../base/errors.ts";
import { DEFAULT_LIMITS } from "../../base/limits.ts";
import { Queue } from "../../base/time/queue.ts";
import { quote } from "../../base/text.ts";
import type { BrowserContext } from "../../browser/model/context.ts";
import type { ContextOptions } from "../../browser/model/options.ts";
import { type Call, createCall } from "../../dsl/engine/call.ts";
import type { VerbRegistry } from "../../dsl/step/registry.ts";
import { Session } from "../../dsl/engine/session.ts";
import { addLoginSecrets } from "../../project/logins/secrets.ts";
import type { LazyBrowser } from "../../project/browsers/source.ts";
import { askHost, Gate } from "./gate.ts";
import type { HostNetwork } from "./network.ts";
import type { Terms } from "./options.ts";
import { hostPolicy } from "./profile.ts";

/** What all of a manager's runs share. */
export interface Host {
  terms: Terms;
  verbs: VerbRegistry;
  browser: LazyBrowser;
  network: HostNetwork;
  /** A new folder inside the manager's private one. */
  newFolder(): string;
}

/** One run id: a throwaway context, opened on first use, and a private folder for its pictures and its quarantine. */
export class Run {
  readonly #id: string;
  readonly #host: Host;
  readonly #gate: Gate;
  readonly #queue = new Queue();
  readonly #life = new Deadline(Infinity);
  #session: Session | undefined;

  constructor(id: string, host: Host) {
    this.#id = id;
    this.#host = host;
    this.#gate = new Gate(id, host.terms, host.network);
    host.terms.ledger?.resume(id);
  }

  /** Runs `work` once the run's earlier calls have ended. */
  async inTurn<T>(work: (call: Call) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const parent = this.#life.child(Infinity);
    const cancel = (): void => parent.abort(new SnaprefError("timeout", "the call was cancelled"));
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    try {
      return await parent.race(this.#queue.inTurn(() => work(this.#call(parent))));
    } finally {
      signal?.removeEventListener("abort", cancel);
      parent.dispose();
    }
  }

  /** Ends the context with all that it holds. The next call gets a new one. */
  async discardContext(): Promise<void> {
    const [session, { ledger }] = [this.#session, this.#host.terms];
    if (!session) return;
    this.#session = undefined;
    // A lost browser may have been in the middle of an action.
    if (session.contexts.get(undefined)?.broken || ledger?.standing(this.#id) === "reloaded") ledger?.resume(this.#id);
    await session.close();
    await rm(session.settings.artifactFolder, { recursive: true, force: true, maxRetries: 3 });
  }

  /** The same turn on a new context, after the browser was lost. */
  async startAfresh({ parent }: Call): Promise<Call> {
    await this.discardContext();
    return this.#call(parent);
  }

  close(): Promise<void> {
    this.#life.abort(new SnaprefError("usage", "the run is closed"));
    return this.discardContext();
  }

  #call(parent: Deadline): Call {
    parent.throwIfEnded();
    const { terms, network } = this.#host;
    const session = (this.#session ??= this.#newSession());
    const { artifactFolder } = session.settings;
    return createCall(session, {
      parent,
      policy: hostPolicy(terms, network, path.dirname(artifactFolder)),
      hooks: this.#gate.hooksFor(session),
      folder: path.resolve(terms.uploadRoot ?? artifactFolder),
    });
  }

  #newSession(): Session {
    const { baseUrl, emulate, outputRoot, approveRelease, secrets = {}, limits } = this.#host.terms;
    const { maxPages, maxDownloadBytes, maxImageSide } = limits;
    const folder = this.#host.newFolder();
    const session = new Session({
      verbs: this.#host.verbs,
      settings: {
        baseUrl,
        outputFolder: path.resolve(outputRoot ?? folder),
        artifactFolder: folder,
        screenshotMode: "viewport",
        baselines: "compare",
        limits: { ...DEFAULT_LIMITS, maxPages, maxDownloadBytes },
        maxImageSide,
        quarantine: {
          folder: path.join(folder, "quarantine"),
          approveRelease: (file) =>
            askHost(`to release ${quote(file.name)}`, () => approveRelease?.({ ...file, runId: this.#id }) ?? false),
        },
      },
      context: { emulate },
      openContext: (options, user) => this.#openContext(options, user),
    });
    session.variables.declareSecrets(Object.keys(secrets));
    session.variables.define(secrets);
    return session;
  }

  async #openContext(options: ContextOptions, user: string | undefined): Promise<BrowserContext> {
    if (user !== undefined) throw new SnaprefError("policy", "a run has one browser context", { hint: "leave out as" });
    const { terms, browser, network } = this.#host;
    const storage = await askHost("to open a context", () => terms.storageState?.(this.#id));
    this.#life.throwIfEnded();
    if (storage) addLoginSecrets(options.redactor, storage);
    return browser.newContext({ ...options, ...(await network.contextOptions()), storage });
  }
}
