import { rm } from "node:fs/promises";
import path from "node:path";
import { Deadline, Queue, quote, SnaprefError } from "../../base/index.ts";
import type { ContextOptions } from "../../browser/index.ts";
import { type Call, createCall, Session, type VerbRegistry } from "../../dsl/index.ts";
import { type BrowserSource, createSession, type SessionSetup } from "../../project/index.ts";
import { cancellable } from "../tools/tool.ts";
import { askHost, Gate } from "./gate.ts";
import type { HostNetwork } from "./network.ts";
import type { HostOptions } from "./options.ts";
import { hostPolicy } from "./profile.ts";

/** What all of a manager's runs share. */
export interface Host {
  options: HostOptions;
  verbs: VerbRegistry;
  browsers: BrowserSource;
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
    this.#gate = new Gate(id, host.options, host.network);
    host.options.ledger?.resume(id);
  }

  /** Runs `work` once the run's earlier calls have ended. */
  inTurn<T>(work: (call: Call) => Promise<T>, signal?: AbortSignal): Promise<T> {
    return cancellable(this.#life, signal, (parent) => parent.race(this.#queue.inTurn(() => work(this.#call(parent)))));
  }

  /** Ends the context with all that it holds. The next call gets a new one. */
  async discardContext(): Promise<void> {
    const [session, { ledger }] = [this.#session, this.#host.options];
    if (!session) return;
    this.#session = undefined;
    // A lost browser may have been in the middle of an action.
    if (session.contexts.get(undefined)?.broken || ledger?.standing(this.#id) === "reloaded") ledger?.resume(this.#id);
    await session.close();
    await rm(session.settings.artifactFolder, { recursive: true, force: true, maxRetries: 3 });
  }

  /** Replaces the context after the browser was lost, and returns a call that goes on under the same deadline. */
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
    const { options, network } = this.#host;
    const session = (this.#session ??= this.#newSession());
    const { artifactFolder } = session.settings;
    return createCall(session, {
      parent,
      policy: hostPolicy(options, network, path.dirname(artifactFolder)),
      observers: [this.#gate],
      folder: path.resolve(options.uploadRoot ?? artifactFolder),
    });
  }

  #newSession(): Session {
    const { options, browsers, verbs, network } = this.#host;
    const { baseUrl, emulate, outputRoot, approveRelease, secrets = {} } = options;
    const { maxPages, maxDownloadBytes, maxImageSide } = options.limits;
    const folder = this.#host.newFolder();
    const setup: SessionSetup = {
      baseUrl,
      emulate,
      vars: secrets,
      secrets: Object.keys(secrets),
      origins: network.origins,
      outputFolder: path.resolve(outputRoot ?? folder),
      artifactFolder: folder,
      screenshotMode: "viewport",
      baselines: "compare",
      limits: { maxPages, maxDownloadBytes },
      maxImageSide,
      quarantine: {
        folder: path.join(folder, "quarantine"),
        approveRelease: (file) =>
          askHost(`to release ${quote(file.name)}`, () => approveRelease?.({ ...file, runId: this.#id }) ?? false),
      },
    };
    return createSession(setup, { browsers, verbs, contextOptions: (user) => this.#contextOptions(user) });
  }

  async #contextOptions(user: string | undefined): Promise<Partial<ContextOptions>> {
    if (user !== undefined) throw new SnaprefError("policy", "a run has one browser context", { hint: "leave out as" });
    const storage = await askHost("to open a context", () => this.#host.options.storageState?.(this.#id));
    this.#life.throwIfEnded();
    return { ...this.#host.network.contextOptions(), storage };
  }
}
