import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import path from "node:path";
import type { Protocol } from "devtools-protocol";
import { writeWhole } from "../../base/files/files.ts";
import { hashOf } from "../../base/plain-data.ts";
import { Deadline } from "../../base/time/deadline.ts";
import type { CdpSession } from "../../browser/cdp/session.ts";
import type { BrowserContext } from "../../browser/model/context.ts";
import { countsFolder, type CoverageJob, type RawScript, recordOf, scriptFile } from "./raw.ts";

const TAKE_TIMEOUT_MS = 5000;
const LOOPBACK = /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/;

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

interface Watched {
  session: CdpSession;
  /** The raw file of each of the application's scripts, by V8's id. */
  scripts: Map<string, string>;
}

/** Collects one attempt's precise coverage from every page, frame and worker of its contexts. */
export class CoverageCollector {
  readonly #job: CoverageJob;
  readonly #watched = new Set<Watched>();
  /** Inline scripts and handlers go by the URL of their page. */
  readonly #documents = new Set<string>();
  readonly #saving = new Set<Promise<unknown>>();
  readonly #counts: Protocol.Profiler.ScriptCoverage[] = [];

  constructor(job: CoverageJob) {
    this.#job = job;
  }

  watch(context: BrowserContext): void {
    // A target may end at any moment, and that is no fault of the test.
    context.onSession((session, kind) => this.#start(session, kind === "worker").catch(() => {}));
  }

  /** Takes the counts since the last take. A page that is stuck in a loop or a dialog is not waited for. */
  async take(): Promise<void> {
    const takes = [...this.#watched].map((watched) => this.#takeFrom(watched).catch(() => {}));
    // A worker's news of its scripts may arrive as late as its counts.
    const all = Promise.all(takes).then(() => Promise.all(this.#saving));
    await Deadline.run(TAKE_TIMEOUT_MS, "taking coverage", () => all).catch(() => {});
  }

  save(): void {
    if (this.#counts.length === 0) return;
    writeWhole(
      path.join(countsFolder(this.#job.folder), `${randomUUID()}.json`),
      JSON.stringify({ result: this.#counts }),
    );
  }

  async #start(session: CdpSession, isWorker: boolean): Promise<void> {
    const watched = { session, scripts: new Map<string, string>() };
    this.#watched.add(watched);
    session.onEnd(() => this.#watched.delete(watched));
    session.on("Page.frameNavigated", ({ frame }) => this.#documents.add(frame.url));
    session.on("Debugger.scriptParsed", (script) => this.#noteScript(watched, script));
    session.on("Debugger.paused", () => {
      void this.take().then(() => session.post("Debugger.resume", {}));
    });
    await Promise.all([
      session.send("Profiler.enable"),
      session.send("Profiler.startPreciseCoverage", { callCount: true, detailed: true }),
      session.send("Debugger.enable", {}),
      isWorker
        ? session.send("Runtime.evaluate", { expression: PAUSE_BEFORE_ENDING })
        : session.send("Page.addScriptToEvaluateOnNewDocument", { source: PAUSE_BEFORE_ENDING }),
    ]);
  }

  #isApplications({
    url,
    startLine,
    startColumn,
    sourceMapURL,
    hasSourceURL,
  }: Protocol.Debugger.ScriptParsedEvent): boolean {
    // Bundlers in development evaluate each module under a made-up name, with its map inline.
    if (hasSourceURL) return Boolean(sourceMapURL?.startsWith("data:"));
    if (startLine > 0 || startColumn > 0 || this.#documents.has(url) || !/^(https?|file):/.test(url)) return false;
    const [{ host }, { hostname }] = [this.#job, new URL(url)];
    return !host || LOOPBACK.test(hostname) || `.${hostname}`.endsWith(`.${host}`);
  }

  #noteScript({ session, scripts }: Watched, script: Protocol.Debugger.ScriptParsedEvent): void {
    const { scriptId, hash, sourceMapURL } = script;
    // Ids start again in each renderer process.
    scripts.delete(scriptId);
    if (!this.#isApplications(script)) return;
    const url = script.url.replace(/[?#].*/s, "");
    const file = scriptFile(this.#job.folder, hashOf([hash, url]).slice(0, 32));
    scripts.set(scriptId, file);
    if (existsSync(recordOf(file))) return;
    const saving = session
      .send("Debugger.getScriptSource", { scriptId })
      .then(({ scriptSource: source }) => {
        const raw: RawScript = { url, source, sourceMapUrl: sourceMapURL || undefined };
        writeWhole(recordOf(file), JSON.stringify(raw));
      })
      .catch(() => {})
      .finally(() => this.#saving.delete(saving));
    this.#saving.add(saving);
  }

  async #takeFrom({ session, scripts }: Watched): Promise<void> {
    const { result } = await session.send("Profiler.takePreciseCoverage");
    for (const script of result) {
      const url = scripts.get(script.scriptId);
      if (url) this.#counts.push({ ...script, url });
    }
  }
}
