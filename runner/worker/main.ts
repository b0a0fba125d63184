// The entry of a worker thread: it runs several playbooks at once, each in a fresh context of the thread's browser.
import type { MessagePort } from "node:worker_threads";
import { Deadline, listOf, SnaprefError } from "../../base/index.ts";
import { scheduleOwnThreadAsBatch } from "../../browser/index.ts";
import type { Observer, VerbRegistry } from "../../dsl/index.ts";
import { attemptPlaybook, BrowserSource, registryFrom } from "../../project/index.ts";
import {
  type FromWorker,
  HEARTBEAT_MS,
  type Job,
  type JobResult,
  type MachineFault,
  type ToWorker,
} from "../pool/protocol.ts";
import { TargetMemory } from "../repair/target-memory.ts";
import { BrowserLine } from "./browser-link.ts";

const BROWSER_SUSPECTED = new Set(["timeout", "transport", "product"]);

const running = new Map<number, Deadline>();
let port: MessagePort | undefined;
let registry: Promise<VerbRegistry> | undefined;

const send = (message: FromWorker): void => port?.postMessage(message);
const line = new BrowserLine(send);
const browsers = new BrowserSource((lostBecause) => line.connect(lostBecause));

function receive(message: ToWorker): void {
  if (message.type === "warm") browsers.link().catch(() => {});
  else if (message.type === "interrupt") running.get(message.id)?.abort(SnaprefError.fromData(message.error));
  else line.receive(message);
}

/** The thread's first task, which gives it its channel to the main thread. */
export function connect(toMain: MessagePort): void {
  scheduleOwnThreadAsBatch();
  port = toMain.on("message", receive);
  setInterval(() => send({ type: "alive" }), HEARTBEAT_MS);
}

/** Tells the main thread of each step. */
function progressOf(id: number): Observer {
  return {
    afterStep({ result: { captured: _captured, assert: _assert, also_matched: _matched, ...step } }) {
      send({ type: "step", id, step });
    },
  };
}

async function attemptJob(id: number, job: Job): Promise<JobResult> {
  const verbs = await (registry ??= registryFrom(job.verbsFrom));
  // The time that the browser takes to start does not count against the playbook's timeout.
  if (job.playbook.source !== "star" || job.pause?.at || (job.pause && job.live)) await browsers.link();
  const coverage = job.coverage && new (await import("../coverage/collect.ts")).CoverageCollector(job.coverage);
  const videos = job.setup.video ? new (await import("./videos.ts")).FailureVideos() : undefined;
  const replay = job.memory?.replays ? new (await import("../repair/replay.ts")).Replay(job.memory) : undefined;
  const memory = replay ?? (job.memory && new TargetMemory(job.memory));
  const live = job.live === undefined ? undefined : new (await import("../live/live-test.ts")).LiveTest(job.live);
  const observers: Observer[] = [progressOf(id), ...listOf(videos), ...listOf(memory), ...listOf(live)];
  if (coverage)
    observers.push({
      contextOpened: (context) => coverage.watch(context),
      afterPlaybook: ({ session }) => coverage.finish(session.redactor),
    });
  const parent = new Deadline(Infinity);
  running.set(id, parent);
  send({ type: "began", id });
  const pause =
    job.pause &&
    new (await import("./pause.ts")).Pause(job, job.pause, line, {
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

export default async function runJob({ id, job }: { id: number; job: Job }): Promise<JobResult | MachineFault> {
  try {
    return await attemptJob(id, job);
  } catch (error) {
    if (error instanceof SnaprefError && error.details.environment) return { fault: error.toData() };
    throw error;
  } finally {
    running.delete(id);
  }
}
