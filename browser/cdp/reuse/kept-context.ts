// A browser context that serves one test after another, and the wiping between them.
import type { Protocol } from "devtools-protocol";
import { Deadline, poll, SnaprefError, Unmet } from "../../../base/index.ts";
import { unlessGone } from "../../driver/errors.ts";
import type { CdpBrowser } from "../browser.ts";
import type { CdpSession } from "../session.ts";
import { type Size, windowOf } from "../tab/window.ts";
import type { Footprint } from "./footprint.ts";
import { clearStorage, emptyStorage } from "./storage.ts";

const WIPE_TIMEOUT_MS = 3000;
/** A new context costs about this much. */
const ANSWER_PATIENCE_MS = 100;
/** A renderer never gives back all of its memory. */
const MOST_TESTS = 100;

/** Takes back what a tab has set for its whole renderer. */
type Undo = (tab: CdpSession) => Promise<unknown>;

/** An empty tab that no test sees. It keeps the renderer alive, with the code that it has compiled. */
interface Holder {
  session: CdpSession;
  isolate: string;
}

const endOf = (session: CdpSession): Promise<unknown> => new Promise((resolve) => session.onEnd(resolve));
const isolateOf = async (session: CdpSession): Promise<string> => (await session.send("Runtime.getIsolateId")).id;

/** The page runs no more code, so it stores and sends nothing as it is closed. Gives the renderer that it is in. */
async function silence(tab: CdpSession, undo: Undo): Promise<string | undefined> {
  const calls = [
    isolateOf(tab),
    tab.send("Emulation.setScriptExecutionDisabled", { value: true }),
    tab.send("Page.stopLoading"),
    undo(tab),
  ] as const;
  return (await Promise.all(calls).catch(unlessGone))?.[0];
}

/** The browser calls a worker ended before its thread has stopped. The renderer's own count is the truth. */
async function workersStopped(holder: CdpSession, deadline: Deadline): Promise<void> {
  const running = new Unmet(() => new SnaprefError("timeout", "a worker is still running"));
  await holder.send("Performance.enable", {});
  await poll(deadline, "workers to stop", { pausesMs: [2, 4, 8, 16] }, async () => {
    const { metrics } = await holder.send("Performance.getMetrics");
    return metrics.some(({ name, value }) => name === "WorkerGlobalScopes" && value === 0) || running;
  });
  holder.post("Performance.disable");
}

export class KeptContext {
  readonly id: string;
  /** Contexts of one kind can stand in for each other. */
  readonly kind: string;
  /** How many tests it has served. */
  tests = 0;
  /** The size that the browser gives a new window. Known once it has been wiped. */
  usualWindow: Size | undefined;
  readonly #browser: CdpBrowser;
  #holder: Holder | undefined;
  /** What has begun in it since its test ended, by target id. */
  readonly #latecomers = new Map<string, CdpSession>();

  constructor(browser: CdpBrowser, id: string, kind: string) {
    this.#browser = browser;
    this.id = id;
    this.kind = kind;
  }

  /** Nothing has happened in it since it was wiped. */
  get isUntouched(): boolean {
    return this.#latecomers.size === 0 && this.#holder?.session.ended === undefined;
  }

  /** Between tests, the browser hands it whatever starts in the context. That stays paused. */
  adopt(session: CdpSession, { targetId }: Protocol.Target.TargetInfo): void {
    this.#latecomers.set(targetId, session);
  }

  /** Ends the test's tabs and workers, and wipes what they left. Says why it cannot be kept, if so. */
  async wipe(footprint: Footprint, undo: Undo): Promise<string | undefined> {
    if (footprint.doubt) return footprint.doubt;
    if (++this.tests >= MOST_TESTS) return `it had served ${MOST_TESTS} tests`;
    this.#browser.contexts.set(this.id, this);
    try {
      return await Deadline.run(WIPE_TIMEOUT_MS, "wiping the context", (deadline) =>
        this.#wipe(footprint, undo, deadline),
      );
    } catch (error) {
      const { errorClass, message } = SnaprefError.from(error);
      return errorClass === "timeout" ? "a page or a worker did not end when it was asked to" : message;
    }
  }

  async #wipe(footprint: Footprint, undo: Undo, deadline: Deadline): Promise<string | undefined> {
    const { root } = this.#browser;
    const targets = footprint.handOverTargets();
    const sessionsOf = (type: string): CdpSession[] =>
      targets.filter(({ info }) => info.type === type).map(({ session }) => session);
    const [holder, ...isolates] = await Promise.all([
      this.#hold(),
      ...sessionsOf("page").map((tab) => silence(tab, undo)),
    ]);
    if (isolates.some((isolate) => isolate !== undefined && isolate !== holder.isolate))
      return "a page ran in a process of its own";
    if (footprint.awaitsAnswer) {
      const answered = footprint.changes.until(deadline, () => !footprint.awaitsAnswer);
      await deadline.atMost(ANSWER_PATIENCE_MS, answered);
    }
    const closeAll = (): Promise<unknown> =>
      Promise.all(
        targets
          .filter(({ session }) => !session.ended)
          .map(({ info: { targetId } }) => root.send("Target.closeTarget", { targetId }).catch(unlessGone)),
      );
    await closeAll();
    await Promise.all(sessionsOf("page").map(endOf));
    // A service worker ends only with its registration, and may store something until then.
    if (sessionsOf("service_worker").length > 0)
      await clearStorage(holder.session, footprint.storageKeys()).then(closeAll);
    await Promise.all(targets.map(({ session }) => endOf(session)));
    if (footprint.hadWorkers) await workersStopped(holder.session, deadline);
    if (footprint.awaitsAnswer) return "a request that can outlive its page had no answer yet";

    // This empties the renderer's own cache of scripts, styles and images. By its answer, the pages' last writes are in.
    await holder.session.send("Network.setCacheDisabled", { cacheDisabled: true });
    const [hadStored] = await Promise.all([
      emptyStorage(holder.session, footprint.storageKeys(), deadline),
      holder.session.send("Network.clearBrowserCache"),
      root.send("Browser.resetPermissions", { browserContextId: this.id }),
    ]);
    // On a busy machine, the last request of a worker that has stopped can still arrive after the wipe.
    if (hadStored && footprint.hadDedicatedWorkers) return "it had both a web worker and a database, cache or file";
    await root.send("Storage.clearCookies", { browserContextId: this.id });
    return footprint.doubt ?? (this.isUntouched ? undefined : "a tab or a worker started after the test had ended");
  }

  /** Made only now, so that a context that cannot be kept has cost nothing more. It joins the test's renderer. */
  async #hold(): Promise<Holder> {
    if (this.#holder) return this.#holder;
    const blank = { url: "about:blank", browserContextId: this.id };
    const { targetId } = await this.#browser.root.send("Target.createTarget", blank);
    const session = this.#latecomers.get(targetId);
    if (!session) throw new SnaprefError("transport", "the browser did not hand over the new tab");
    this.#latecomers.delete(targetId);
    session.on("Inspector.targetCrashed", () => session.end(new SnaprefError("transport", "the renderer crashed")));
    session.post("Runtime.runIfWaitingForDebugger");
    // No page can have resized this window, so it shows what the flags of the browser ask for.
    this.usualWindow = (await windowOf(session)).size;
    return (this.#holder = { session, isolate: await isolateOf(session) });
  }
}
