import { existsSync, mkdtempSync } from "node:fs";
import path from "node:path";
import { fileError, quote, SnaprefError } from "../../base/index.ts";
import { createTemporaryProfile, removeTemporaryProfile } from "../../browser/index.ts";
import { DEFAULT_TIMEOUT_MS } from "../../dsl/index.ts";
import { BrowserSource, createRegistry, withEnvironment } from "../../project/index.ts";
import type { Checkpoint, CheckpointLedger, PageState } from "./ledger.ts";
import { HostNetwork } from "./network.ts";
import { type ManagerOptions, readOptions } from "./options.ts";
import { readPageState } from "./page-state.ts";
import { type Host, Run } from "./run.ts";
import { type BrowserTool, toolsFor } from "./tools.ts";

/** Owns the browser of an agent host, and a throwaway context for each of its runs. */
export interface BrowserManager {
  /** Records in the ledger where a run's page is now. */
  checkpoint(runId: string, references?: Record<string, string>): Promise<Checkpoint>;
  /** Checks a reloaded run against its checkpoint now, as its next side effect would. */
  verify(runId: string): Promise<boolean>;
  /** Ends a run's calls and its context, and deletes its quarantine. An unknown id is ignored. */
  closeRun(runId: string): Promise<void>;
  /** Ends every run, and the browser unless it is the host's own. */
  close(): Promise<void>;
}

class Manager implements BrowserManager {
  readonly tools: BrowserTool[];
  readonly #host: Host;
  readonly #runs = new Map<string, Run>();
  #folder: string | undefined;
  #closed = false;

  constructor(given: ManagerOptions) {
    const options = readOptions(given);
    const network = new HostNetwork(options);
    const browsers = BrowserSource.of(withEnvironment(options), { proxiedOnly: true, args: network.launchArgs });
    this.#host = {
      options,
      network,
      browsers,
      verbs: createRegistry(options.verbs),
      newFolder: () => this.#newFolder(),
    };
    this.tools = toolsFor(this.#host, (runId) => this.#run(runId));
  }

  checkpoint(runId: string, references: Record<string, string> = {}): Promise<Checkpoint> {
    return this.#withState(runId, (ledger, state) => {
      ledger.record(runId, { ...state, references });
      return { ...state, references };
    });
  }

  verify(runId: string): Promise<boolean> {
    return this.#withState(runId, (ledger, state) => ledger.verify(runId, state));
  }

  async closeRun(runId: string): Promise<void> {
    const run = this.#runs.get(runId);
    this.#runs.delete(runId);
    await run?.close();
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled([...this.#runs.keys()].map((runId) => this.closeRun(runId)));
    await this.#host.browsers.close();
    if (this.#folder) removeTemporaryProfile(this.#folder);
  }

  #run(runId: string): Run {
    if (this.#closed) throw new SnaprefError("usage", "the browser manager is closed");
    if (typeof runId !== "string" || runId === "")
      throw new SnaprefError("usage", "the call has no run id", { hint: "call execute(input, { runId })" });
    const run = this.#runs.get(runId) ?? new Run(runId, this.#host);
    this.#runs.set(runId, run);
    return run;
  }

  #newFolder(): string {
    // The folder is made like a temporary profile, so that it is cleaned up later if the host is killed. The system may
    // also remove it while it is idle.
    if (!this.#folder || !existsSync(this.#folder)) this.#folder = createTemporaryProfile();
    try {
      return mkdtempSync(path.join(this.#folder, "run-"));
    } catch (error) {
      throw fileError("make a folder in", this.#folder, error);
    }
  }

  async #withState<T>(runId: string, use: (ledger: CheckpointLedger, state: PageState) => T | Promise<T>): Promise<T> {
    const [{ ledger }, run] = [this.#host.options, this.#runs.get(runId)];
    if (!ledger)
      throw new SnaprefError("usage", "the manager has no ledger", { hint: "pass ledger: createCheckpointLedger()" });
    if (!run) throw new SnaprefError("usage", `no run ${quote(runId)} is open`);
    return run.inTurn(async ({ session, parent }) => {
      const deadline = parent.child(DEFAULT_TIMEOUT_MS, "reading the page");
      return use(ledger, await deadline.race(readPageState(session, deadline)).finally(() => deadline.dispose()));
    });
  }
}

/** Checks the options, and starts nothing until a tool needs a page. */
export function createBrowserManager(options: ManagerOptions = {}): BrowserManager {
  return new Manager(options);
}

/** `browser_open`, `browser_snapshot`, `browser_act` and `browser_close`, for a host to offer to its model. */
export function createBrowserTools(manager: BrowserManager): BrowserTool[] {
  if (manager instanceof Manager) return [...manager.tools];
  throw new SnaprefError("usage", "createBrowserTools needs a manager", {
    hint: "write createBrowserTools(createBrowserManager({ allowOrigins }))",
  });
}
