import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import path from "node:path";
import { Deadline, hashOf, writeWhole } from "../../base/index.ts";
import { type BrowserContext, type LoadedScript, type ScriptCounts, unsupported } from "../../browser/index.ts";
import { countsFolder, type CoverageJob, type RawScript, recordOf, scriptFile } from "./raw.ts";

const TAKE_TIMEOUT_MS = 5000;
const LOOPBACK = /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/;

/** Collects one attempt's precise coverage from every page, frame and worker of its contexts. */
export class CoverageCollector {
  readonly #job: CoverageJob;
  /** One for each context. */
  readonly #takers: (() => Promise<unknown>)[] = [];
  readonly #saving = new Set<Promise<unknown>>();
  readonly #counts: ScriptCounts[] = [];

  constructor(job: CoverageJob) {
    this.#job = job;
  }

  watch(context: BrowserContext): void {
    const take = context.driver.startCoverage?.({
      scriptLoaded: (script) => this.#fileFor(script),
      counted: (counts) => void this.#counts.push(counts),
      beforeLoss: () => this.take(),
    });
    if (!take) throw unsupported("measure coverage");
    this.#takers.push(take);
  }

  /** Takes the counts since the last take. A page that is stuck in a loop or a dialog is not waited for. */
  async take(): Promise<void> {
    const takes = this.#takers.map((take) => take());
    // A web worker may report its scripts as late as its counts, so the saving is awaited only after those.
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

  #isApplications({ url, kind, sourceMapUrl }: LoadedScript): boolean {
    // Bundlers in development evaluate each module under a made-up name, with its map inline.
    if (kind === "named") return Boolean(sourceMapUrl?.startsWith("data:"));
    if (kind === "inline" || !/^(https?|file):/.test(url)) return false;
    const [{ host }, { hostname }] = [this.#job, new URL(url)];
    return !host || LOOPBACK.test(hostname) || `.${hostname}`.endsWith(`.${host}`);
  }

  /** The raw file of one of the application's scripts, whose source is saved the first time it is seen. */
  #fileFor(script: LoadedScript): string | undefined {
    if (!this.#isApplications(script)) return undefined;
    const url = script.url.replace(/[?#].*/s, "");
    const file = scriptFile(this.#job.folder, hashOf([script.hash, url]).slice(0, 32));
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
