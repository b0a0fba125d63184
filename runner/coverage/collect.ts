import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import path from "node:path";
import { Deadline, hashOf, type Redactor, writeWhole } from "../../base/index.ts";
import { type BrowserContext, type LoadedScript, type ScriptCounts, unsupported } from "../../browser/index.ts";
import {
  countsFolder,
  type CoverageJob,
  type Footprint,
  type RawScript,
  recordOf,
  scriptFile,
  type ScriptUse,
} from "./raw.ts";

const TAKE_TIMEOUT_MS = 5000;
const LOOPBACK = /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/;

/** Collects one attempt's precise coverage from every page, frame and worker of its contexts. */
export class CoverageCollector {
  readonly #job: CoverageJob;
  /** One for each context. */
  readonly #takers: (() => Promise<unknown>)[] = [];
  readonly #saving = new Set<Promise<unknown>>();
  readonly #counts: ScriptCounts[] = [];
  /** The URL of each script, by its raw file. */
  readonly #loaded = new Map<string, string>();
  readonly #inexact = new Set<string>();
  readonly #reads = new Set<string>();
  #isExact = true;
  /** Set by `finish`, if the job asks for it. */
  footprint: Footprint | undefined;

  constructor(job: CoverageJob) {
    this.#job = job;
  }

  watch(context: BrowserContext): void {
    const take = context.driver.startCoverage?.({
      countsBlocks: this.#job.isReported,
      scriptLoaded: (script) => this.#fileFor(script),
      counted: (counts) => void this.#counts.push(counts),
      beforeLoss: () => this.take(),
      nestedWorkerStarted: () => this.#noteUnknown("a worker's own worker"),
      mayHaveLost: (files) => {
        if (files) for (const file of files) this.#inexact.add(file);
        else this.#isExact = false;
      },
    });
    if (!take) throw unsupported("coverage");
    this.#takers.push(take);
  }

  /** Takes the counts since the last take. A page that is stuck in a loop or a dialog is not waited for. */
  async take(): Promise<void> {
    const takes = this.#takers.map((take) => take());
    // A web worker may report its scripts as late as its counts, so the saving is awaited only after those.
    const all = Promise.all(takes).then(() => Promise.all(this.#saving));
    await Deadline.run(TAKE_TIMEOUT_MS, "taking coverage", () => all).catch(() => (this.#isExact = false));
  }

  readonly noteRead = (file: string): void => void this.#reads.add(file);

  /** The last take, while the pages are still open. */
  async finish(redactor: Redactor): Promise<void> {
    await this.take();
    if (!this.#job.leavesFootprint) return;
    const uses = new Map<string, ScriptUse>();
    for (const [file, url] of this.#loaded) {
      const shown = redactor.text(url.replace(/^[\w+.-]+:\/\/[^/]*/, ""));
      uses.set(file, { file, shown, ran: [], idle: [], isExact: this.#isExact && !this.#inexact.has(file) });
    }
    for (const { url, functions } of this.#counts) {
      // V8's own functions, such as <instance_members_initializer>, have ranges that take in other code.
      for (const {
        ranges: [whole],
      } of functions.filter(({ functionName }) => !functionName.startsWith("<")))
        if (whole) uses.get(url)?.[whole.count > 0 ? "ran" : "idle"].push(whole.startOffset, whole.endOffset);
    }
    this.footprint = { scripts: [...uses.values()], reads: [...this.#reads].map((file) => redactor.text(file)) };
  }

  save(): void {
    if (this.#counts.length === 0 || !this.#job.isReported) return;
    writeWhole(
      path.join(countsFolder(this.#job.folder), `${randomUUID()}.json`),
      JSON.stringify({ result: this.#counts }),
    );
  }

  /** With no raw file, it counts as a script that may hold any source. */
  #noteUnknown(what: string): void {
    this.#loaded.set(scriptFile(this.#job.folder, hashOf(what)), what);
  }

  #isApplications({ url, kind, sourceMapUrl }: LoadedScript): boolean {
    // Bundlers in development evaluate each module under a made-up name, with its map inline.
    if (kind === "named") return Boolean(sourceMapUrl?.startsWith("data:"));
    if (kind === "inline" || !/^(https?|file):/.test(url)) return false;
    const [{ host }, { hostname }] = [this.#job, new URL(url)];
    return !host || LOOPBACK.test(hostname) || `.${hostname}`.endsWith(`.${host}`);
  }

  /** The raw file of one of the application's scripts, whose source is saved the first time it is seen. */
  #fileFor(script: LoadedScript): string | undefined {
    // A bundler's inlined worker is one of these.
    if (/^(blob|data):/.test(script.url)) this.#noteUnknown("a blob: or data: script");
    if (!this.#isApplications(script)) return undefined;
    const url = script.url.replace(/[?#].*/s, "");
    const file = scriptFile(this.#job.folder, hashOf([script.hash, url]).slice(0, 32));
    this.#loaded.set(file, url);
    if (existsSync(recordOf(file))) return file;
    const saving = script
      .source()
      .then((source) => {
        const raw: RawScript = { url, source, sourceMapUrl: script.sourceMapUrl };
        writeWhole(recordOf(file), JSON.stringify(raw));
      })
      .catch(() => {})
      .finally(() => this.#saving.delete(saving));
    this.#saving.add(saving);
    return file;
  }
}
