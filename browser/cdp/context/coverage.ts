import type { Protocol } from "devtools-protocol";
import type { CoverageWatcher, LoadedScript } from "../../driver/coverage.ts";
import type { CdpSession } from "../session.ts";
import type { TargetKind } from "./context.ts";

/** Counts die with their renderer or worker, so each way out first stops in the debugger, where they are taken. */
const PAUSE_BEFORE_ENDING = `{
  const pause = () => { debugger; };
  const pauseBefore = (owner, name) => {
    if (owner?.[name]) owner[name] = new Proxy(owner[name], { apply: (...call) => (pause(), Reflect.apply(...call)) });
  };
  pauseBefore(globalThis.Worker?.prototype, "terminate");
  pauseBefore(globalThis, "close");
  if (globalThis.document) for (const type of ["beforeunload", "pagehide"]) addEventListener(type, pause);
}`;

/** V8's precise coverage in every page, frame and worker of a context. */
export class CdpCoverage {
  readonly #watcher: CoverageWatcher;
  /** For each target, the watcher's names for its scripts, by V8's id. */
  readonly #names = new Map<CdpSession, Map<string, string | undefined>>();
  /** Inline scripts and handlers go by the URL of their page. */
  readonly #documents = new Set<string>();
  readonly #kinds = new Map<CdpSession, TargetKind>();
  readonly #asking = new Set<Promise<unknown>>();
  #hasWantedScript = false;

  constructor(watcher: CoverageWatcher) {
    this.#watcher = watcher;
  }

  /** A target may end at any moment, and that is no fault of the test, so this and `take` never reject. */
  watch(session: CdpSession, kind: TargetKind): Promise<unknown> {
    const names = new Map<string, string | undefined>();
    this.#names.set(session, names);
    this.#kinds.set(session, kind);
    this.#doubtSharedCounts();
    session.onEnd(() => {
      this.#reportLoss(session);
      this.#names.delete(session);
      this.#kinds.delete(session);
    });
    session.on("Page.frameNavigated", ({ frame }) => this.#documents.add(frame.url));
    this.#followRenderer(session, kind);
    // Ids start again in each renderer process, so an unwanted script replaces an older name too.
    session.on("Debugger.scriptParsed", (script) => {
      const name = this.#watcher.scriptLoaded(this.#describe(session, script));
      names.set(script.scriptId, name);
      this.#hasWantedScript ||= name !== undefined;
      this.#doubtSharedCounts();
    });
    session.on(
      "Debugger.paused",
      () => void this.#watcher.beforeLoss().then(() => session.post("Debugger.resume", {})),
    );
    if (kind === "worker") this.#noticeNestedWorkers(session);
    return Promise.allSettled([
      session.send("Profiler.enable"),
      session.send("Profiler.startPreciseCoverage", { callCount: true, detailed: this.#watcher.countsBlocks }),
      session.send("Debugger.enable", {}),
      kind === "worker"
        ? session.send("Runtime.evaluate", { expression: PAUSE_BEFORE_ENDING })
        : session.send("Page.addScriptToEvaluateOnNewDocument", { source: PAUSE_BEFORE_ENDING }),
    ]);
  }

  take(): Promise<unknown> {
    const takes = [...this.#names].map(async ([session, names]) => {
      const taken = await session.send("Profiler.takePreciseCoverage").catch(() => this.#reportLoss(session));
      for (const script of taken?.result ?? []) {
        const url = names.get(script.scriptId);
        if (url) this.#watcher.counted({ ...script, url });
      }
    });
    return Promise.allSettled([...takes, ...this.#asking]);
  }

  #noticeNestedWorkers(session: CdpSession): void {
    session.on("Target.attachedToTarget", ({ sessionId }) => {
      this.#watcher.nestedWorkerStarted();
      session.post("Target.detachFromTarget", { sessionId });
    });
    session.post("Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: false, flatten: true });
  }

  /** A page goes on running after its last pause, and what it runs then is lost if the next page gets another renderer. */
  #followRenderer(session: CdpSession, kind: TargetKind): void {
    let renderer = Promise.resolve<string | undefined>(undefined);
    session.on("Page.frameNavigated", ({ frame }) => {
      if (kind === "page" && frame.parentId) return;
      const [before, hadScript] = [renderer, this.#hasWantedScript];
      // The origin is in it because the answer may come from a still later page.
      renderer = session.send("Runtime.getIsolateId").then(
        ({ id }) => `${id} ${frame.securityOrigin}`,
        () => "unknown",
      );
      const asking = Promise.all([before, renderer]).then(([old, now]) => {
        if (hadScript && old !== undefined && old !== now) this.#watcher.mayHaveLost();
        this.#asking.delete(asking);
      });
      this.#asking.add(asking);
    });
  }

  /** Two tabs, or two frames, may share a renderer. It has one set of counts, which each of them resets. */
  #doubtSharedCounts(): void {
    const kinds = [...this.#kinds.values()].filter((kind) => kind !== "worker");
    if (this.#hasWantedScript && new Set(kinds).size < kinds.length) this.#watcher.mayHaveLost();
  }

  /** A worker has counts of its own. A tab or frame that ends also stops the counting in its renderer. */
  #reportLoss(session: CdpSession): undefined {
    const names = [...(this.#names.get(session)?.values() ?? [])].filter((name) => name !== undefined);
    if (this.#kinds.get(session) === "worker") this.#watcher.mayHaveLost(names);
    else if (this.#hasWantedScript) this.#watcher.mayHaveLost();
  }

  #describe(session: CdpSession, script: Protocol.Debugger.ScriptParsedEvent): LoadedScript {
    const { scriptId, url, hash, startLine, startColumn } = script;
    const isInline = startLine > 0 || startColumn > 0 || this.#documents.has(url);
    return {
      url,
      hash,
      sourceMapUrl: script.sourceMapURL || undefined,
      kind: script.hasSourceURL ? "named" : isInline ? "inline" : "file",
      source: async () => (await session.send("Debugger.getScriptSource", { scriptId })).scriptSource,
    };
  }
}
