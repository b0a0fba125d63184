// The entry of a worker thread: it runs several playbooks at once, each in a fresh context of the thread's browser.
import type { MessagePort } from "node:worker_threads";
import { Deadline } from "../../base/time/deadline.ts";
import { EnvironmentError, type ErrorData, SnaprefError } from "../../base/errors.ts";
import type { FilteringProxy } from "../../browser/network/proxy.ts";
import type { StorageState } from "../../browser/model/options.ts";
import { createRegistry, type VerbRegistry } from "../../dsl/step/registry.ts";
import type { StepResult } from "../../dsl/results/result.ts";
import { runPlaybook } from "../../dsl/attempt/run-playbook.ts";
import {
  type BrowserAddress,
  type FromWorker,
  HEARTBEAT_MS,
  type Job,
  type JobResult,
  type MachineFault,
  type ToWorker,
} from "../pool/protocol.ts";
import { WorkerBrowser } from "./worker-browser.ts";
import { addLoginSecrets } from "../../project/logins/secrets.ts";

const BROWSER_SUSPECTED = new Set(["timeout", "transport", "product"]);
const STORAGE_TIMEOUT_MS = 30_000;

const running = new Map<number, Deadline>();
const proxies = new Map<string, Promise<FilteringProxy>>();
let port: MessagePort | undefined;
let request: { resolve(address: BrowserAddress): void; reject(error: SnaprefError): void } | undefined;
let registry: Promise<VerbRegistry> | undefined;

const send = (message: FromWorker): void => port?.postMessage(message);
const browser = new WorkerBrowser(
  (broken) =>
    new Promise((resolve, reject) => {
      request = { resolve, reject };
      send({ type: "need-browser", broken });
    }),
);

function receive(message: ToWorker): void {
  if (message.type === "warm") browser.connected().catch(() => {});
  else if (message.type === "browser") request?.resolve(message.address);
  else if (message.type === "no-browser")
    request?.reject(new EnvironmentError(message.error.message, message.error.hint));
  else running.get(message.id)?.abort(SnaprefError.fromData(message.error));
}

/** The thread's first task: its line to the main thread. */
export function connect(line: MessagePort): void {
  port = line.on("message", receive);
  setInterval(() => send({ type: "alive" }), HEARTBEAT_MS);
}

async function loadVerbs(configFile: string | undefined): Promise<VerbRegistry> {
  if (!configFile) return createRegistry();
  const { importConfig } = await import("../../project/config/import.ts");
  return createRegistry((await importConfig(configFile)).config.verbs);
}

/** One for each list, shared by the thread's playbooks. */
async function proxyFor({ allowOrigins }: Job): Promise<FilteringProxy | undefined> {
  if (!allowOrigins) return undefined;
  const { startProxy } = await import("../../browser/network/proxy.ts");
  const proxy = proxies.get(allowOrigins.join()) ?? startProxy({ allowOrigins });
  proxies.set(allowOrigins.join(), proxy);
  return proxy;
}

/** For the receipt if this thread dies. It has no texts, as a secret in one may be recognised only by a later step. */
function outline({ index, verb, ok, skipped, teardown, duration_ms, error }: StepResult): StepResult {
  const failure = error && {
    class: error.class,
    message: "it failed, and its details were lost with the worker thread",
  };
  return { index, verb, title: verb, ok, skipped, teardown, duration_ms, error: failure };
}

async function attemptJob(id: number, job: Job): Promise<JobResult> {
  const { playbook, login } = job;
  const verbs = await (registry ??= loadVerbs(job.verbsFrom));
  // A browser's start is not the playbook's time.
  if (playbook.source !== "star") await browser.connected();

  const coverage = job.coverage && new (await import("../coverage/collect.ts")).CoverageCollector(job.coverage);
  const videos = job.video ? new (await import("./videos.ts")).FailureVideos(job.host.settings) : undefined;
  const parent = new Deadline(Infinity);
  running.set(id, parent);
  send({ type: "began", id });
  let firstError: ErrorData | undefined;
  let storage: StorageState | undefined;
  const attempt = await runPlaybook(playbook, {
    ...job.host,
    verbs,
    parent,
    onStep(step) {
      firstError ??= step.error;
      send({ type: "step", id, step: outline(step) });
    },
    async onFailure(session) {
      const hasPages = [...session.contexts.values()].some((context) => !context.broken);
      if (!job.pauseOnFailure || !hasPages || parent.reason) return;
      const [{ pause }, { address }] = await Promise.all([import("./pause.ts"), browser.connected()]);
      await pause(session, { job, browser: address, stop: parent }, (name) =>
        send({ type: "paused", id, session: name, error: firstError }),
      );
    },
    login:
      login &&
      (async () => {
        if ("error" in login) throw SnaprefError.fromData(login.error);
        return login.state;
      }),
    async openContext(options) {
      if (options.storage) addLoginSecrets(options.redactor, options.storage);
      const context = await browser.openContext({ ...options, ...(await proxyFor(job))?.contextOptions });
      coverage?.watch(context);
      await videos?.watch(context);
      return context;
    },
    async beforeClose(context, ok, user) {
      await videos?.stop(context, ok, user);
      await coverage?.take();
      if (!job.keepStorage || !ok || user) return;
      storage = await Deadline.run(STORAGE_TIMEOUT_MS, "saving the login", (deadline) =>
        context.storageState(deadline),
      );
    },
  });
  if (!attempt.ok && attempt.steps.some(({ error }) => error && BROWSER_SUSPECTED.has(error.class)))
    await browser.doubt();
  coverage?.save();
  await videos?.addTo(attempt);
  return { attempt, storage };
}

export default async function runJob({ id, job }: { id: number; job: Job }): Promise<JobResult | MachineFault> {
  try {
    return await attemptJob(id, job);
  } catch (error) {
    if (error instanceof EnvironmentError) return { fault: error.toData() };
    throw error;
  } finally {
    running.delete(id);
  }
}
