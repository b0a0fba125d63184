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

  constructor(watcher: CoverageWatcher) {
    this.#watcher = watcher;
  }

  /** A target may end at any moment, and that is no fault of the test, so this and `take` never reject. */
  watch(session: CdpSession, kind: TargetKind): Promise<unknown> {
    const names = new Map<string, string | undefined>();
    this.#names.set(session, names);
    session.onEnd(() => this.#names.delete(session));
    session.on("Page.frameNavigated", ({ frame }) => this.#documents.add(frame.url));
    // Ids start again in each renderer process, so an unwanted script replaces an older name too.
    session.on("Debugger.scriptParsed", (script) =>
      names.set(script.scriptId, this.#watcher.scriptLoaded(this.#describe(session, script))),
    );
    session.on(
      "Debugger.paused",
      () => void this.#watcher.beforeLoss().then(() => session.post("Debugger.resume", {})),
    );
    return Promise.allSettled([
      session.send("Profiler.enable"),
      session.send("Profiler.startPreciseCoverage", { callCount: true, detailed: true }),
      session.send("Debugger.enable", {}),
      kind === "worker"
        ? session.send("Runtime.evaluate", { expression: PAUSE_BEFORE_ENDING })
        : session.send("Page.addScriptToEvaluateOnNewDocument", { source: PAUSE_BEFORE_ENDING }),
    ]);
  }

  take(): Promise<unknown> {
    const takes = [...this.#names].map(async ([session, names]) => {
      for (const script of (await session.send("Profiler.takePreciseCoverage")).result) {
        const url = names.get(script.scriptId);
        if (url) this.#watcher.counted({ ...script, url });
      }
    });
    return Promise.allSettled(takes);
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
