// What a worker thread does: it runs several playbooks at once, each in a fresh context of the thread's browser.
import { Batch, Deadline, listOf, SnaprefError } from "../../base/index.ts";
import type { Observer, VerbRegistry } from "../../dsl/index.ts";
import { attemptPlaybook, BrowserSource, registryFrom } from "../../project/index.ts";
import type { FromWorker, Job, JobResult, MachineFault, ReportedStep, ToWorker } from "../pool/protocol.ts";
import { TargetMemory } from "../repair/target-memory.ts";
import { linkFrom } from "./browser-link.ts";
import type { BrowserSupply } from "./browser-supply.ts";

const BROWSER_SUSPECTED = new Set(["timeout", "transport", "product"]);
/** Steps that end this close together share one message, because each message wakes the main thread. */
const GATHER_MS = 100;

type Send = (message: FromWorker) => void;

/** Tells the main thread of each step. */
function progressOf(id: number, job: Job, steps: Batch<ReportedStep>): Observer {
  // A verb of the config may end or block the thread, and a person wants to see each step as it ends.
  const atOnce = (job.verbsFrom ?? job.pause ?? job.live) !== undefined;
  return {
    afterStep({ result: { captured: _captured, assert: _assert, also_matched: _matched, ...step } }) {
      steps.add({ id, step });
      if (atOnce) steps.flush();
    },
  };
}

export class Jobs {
  readonly #supply: BrowserSupply;
  readonly #send: Send;
  readonly #steps: Batch<ReportedStep>;
  readonly #browsers: BrowserSource;
  readonly #running = new Map<number, Deadline>();
  #registry: Promise<VerbRegistry> | undefined;

  constructor(supply: BrowserSupply, send: Send) {
    this.#supply = supply;
    this.#send = send;
    this.#steps = new Batch(GATHER_MS, (steps) => send({ type: "steps", steps }));
    this.#browsers = new BrowserSource(() => linkFrom(supply));
  }

  receive(message: Exclude<ToWorker, { type: "close" }>): void {
    if (message.type === "interrupt") this.#running.get(message.id)?.abort(SnaprefError.fromData(message.error));
    else this.#warm(message.playbooks).catch(() => {});
  }

  async run(id: number, job: Job): Promise<JobResult | MachineFault> {
    try {
      return await this.#attempt(id, job);
    } catch (error) {
      if (error instanceof SnaprefError && error.details.environment) return { fault: error.toData() };
      throw error;
    } finally {
      this.#steps.flush();
      this.#running.delete(id);
    }
  }

  async #warm(playbooks: number): Promise<void> {
    const { browser } = await this.#browsers.link();
    // A spare context has no proxy, so no test could take it.
    if (!this.#supply.isProxiedOnly) browser.spares?.order(playbooks);
  }

  async #attempt(id: number, job: Job): Promise<JobResult> {
    const [browsers, send] = [this.#browsers, this.#send];
    const verbs = await (this.#registry ??= registryFrom(job.verbsFrom));
    // The time that the browser takes to start does not count against the playbook's timeout.
    if (job.playbook.source !== "star" || job.pause?.at || (job.pause && job.live)) await browsers.link();
    const coverage = job.coverage && new (await import("../coverage/collect.ts")).CoverageCollector(job.coverage);
    const videos = job.setup.video ? new (await import("./videos.ts")).FailureVideos() : undefined;
    const replay = job.memory?.replays ? new (await import("../repair/replay.ts")).Replay(job.memory) : undefined;
    const memory = replay ?? (job.memory && new TargetMemory(job.memory));
    const live = job.live === undefined ? undefined : new (await import("../live/live-test.ts")).LiveTest(job.live);
    const observers: Observer[] = [
      progressOf(id, job, this.#steps),
      ...listOf(videos),
      ...listOf(memory),
      ...listOf(live),
    ];
    if (coverage)
      observers.push({
        contextOpened: (context) => coverage.watch(context),
        afterPlaybook: ({ session }) => coverage.finish(session.redactor),
      });
    const parent = new Deadline(Infinity);
    this.#running.set(id, parent);
    send({ type: "began", id });
    const pause =
      job.pause &&
      new (await import("./pause.ts")).Pause(job, job.pause, this.#supply, {
        paused(session, state) {
          live?.paused();
          send({ type: "paused", id, session, state });
        },
        resuming: (work) => live?.resuming(work) ?? work(),
      });
    const attempting = attemptPlaybook(job, {
      browsers,
      verbs,
      parent,
      observers,
      pausingOf: pause?.pausingOf,
      onRead: coverage?.noteRead,
    });
    const { attempt, ...kept } = await (pause?.until(attempting) ?? attempting).finally(() => live?.close());
    if (attempt.steps.some(({ error }) => error && BROWSER_SUSPECTED.has(error.class))) await browsers.doubt();
    coverage?.save();
    await videos?.addTo(attempt, job.setup.outputFolder);
    return { attempt, ...kept, uses: replay?.uses, footprint: coverage?.footprint };
  }
}
