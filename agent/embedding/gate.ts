// Checks each step that has a side effect against the profile, the ledger, the action limit and the host's hook.
import { messageOf, SnaprefError } from "../../base/index.ts";
import { originError, type Page } from "../../browser/index.ts";
import type { Call, Effect, Observer, Outcome, ReadyStep, Session } from "../../dsl/index.ts";
import type { HostNetwork } from "./network.ts";
import type { HostOptions } from "./options.ts";
import { readPageState } from "./page-state.ts";
import { checkStrictEffect } from "./profile.ts";
import { describeSideEffect, effectOf, valuesOfKind } from "./side-effect.ts";

const currentPage = (session: Session): Page | undefined => session.contexts.get(undefined)?.currentPage;

/** Runs a hook of the host's. What it throws is its reason for refusing. */
export async function askHost<T>(what: string, hook: () => T | Promise<T>): Promise<T> {
  try {
    return await hook();
  } catch (thrown) {
    throw new SnaprefError("policy", `the host refused ${what}: ${messageOf(thrown)}`);
  }
}

/** There is one for each run. It outlives `browser_close`, so that a model cannot reset `maxActions` by closing. */
export class Gate implements Observer {
  readonly #runId: string;
  readonly #options: HostOptions;
  readonly #network: HostNetwork;
  #actions = 0;
  /** The step that is to reload a resumed run, and the document that it must replace. */
  #reloading: { ready: ReadyStep; document: string | undefined } | undefined;

  constructor(runId: string, options: HostOptions, network: HostNetwork) {
    this.#runId = runId;
    this.#options = options;
    this.#network = network;
  }

  async beforeStep(ready: ReadyStep, { session }: Call): Promise<void> {
    const { strict, limits, beforeSideEffect } = this.#options;
    const [effect, { name }] = [effectOf(ready), ready.verb];
    if (effect !== "navigation") this.#checkScheme(currentPage(session)?.url ?? "");
    if (!effect) return;
    if (strict) checkStrictEffect(effect, ready.verb);
    if (this.#actions >= limits.maxActions) {
      throw new SnaprefError(
        "policy",
        `this would be action ${this.#actions + 1}, over the limit maxActions of ${limits.maxActions}`,
      );
    }
    await this.#checkLedger(effect, ready, session);
    if (beforeSideEffect) {
      const action = describeSideEffect(this.#runId, effect, ready, session);
      const answer = await ready.deadline.paused(() => askHost(name, () => beforeSideEffect(action)));
      if (answer === false) throw new SnaprefError("policy", `the host refused ${name}`);
    }
    this.#actions++;
  }

  afterStep({ ready, error }: Outcome, { session, inner }: Call): void {
    // A verb may use several refs of one snapshot in its inner steps.
    if (this.#options.strict && !inner && ready?.grant === "drive") session.contexts.get(undefined)?.refs.endAll();
    const reloading = this.#reloading;
    if (!reloading || reloading.ready !== ready || error) return;
    // Going to the same URL may only move to its fragment.
    if (currentPage(session)?.main.documentId !== reloading.document) this.#options.ledger?.noteReload(this.#runId);
  }

  /** A page can open a blob of its own making with no request that could be refused. */
  #checkScheme(url: string): void {
    const why = /^(blob|data|file):/.test(url) ? this.#network.refuseDocument(url) : undefined;
    if (why !== undefined) throw originError(why);
  }

  async #checkLedger(effect: Effect, ready: ReadyStep, session: Session): Promise<void> {
    const [{ ledger }, runId, page] = [this.#options, this.#runId, currentPage(session)];
    const checkpoint = ledger?.get(runId);
    if (!ledger || !checkpoint || ledger.standing(runId) === "live") return;
    const destination = effect === "reload" ? page?.url : effect === "navigation" && valuesOfKind(ready, "url")[0];
    if (typeof destination === "string" && session.redactor.url(destination) === checkpoint.url) {
      this.#reloading = { ready, document: page?.main.documentId };
      return;
    }
    if (ledger.standing(runId) === "resumed") {
      throw new SnaprefError("policy", "this run was resumed, and may only read until it has reloaded its page", {
        hint: `open ${checkpoint.url} again`,
      });
    }
    const current = await readPageState(session, ready.deadline);
    if (await ready.deadline.paused(() => askHost("the checkpoint", () => ledger.verify(runId, current)))) return;
    throw new SnaprefError("policy", "this run was resumed, and may only read: its checkpoint did not verify", {
      hint: "the last action may already have happened; read the page and report what it shows",
    });
  }
}
