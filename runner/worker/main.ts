// The entry of a worker thread. It imports little, so that its browser starts while the code for its jobs loads.
import { scheduleOwnThreadAsBatch } from "../../browser/index.ts";
import {
  type FromWorker,
  type Greeting,
  HEARTBEAT_MS,
  type JobResult,
  type MachineFault,
  type Task,
  type ToWorker,
} from "../pool/protocol.ts";
import { BrowserSupply } from "./browser-supply.ts";
import type { Jobs } from "./jobs.ts";

let jobs: Promise<Jobs>;

/** The thread's first task, which gives it its channel to the main thread. */
export function connect({ port, choice }: Greeting): void {
  const send = (message: FromWorker): void => port.postMessage(message);
  const supply = new BrowserSupply(choice, send);
  if (!choice.headful) scheduleOwnThreadAsBatch();
  jobs = import("./jobs.ts").then(({ Jobs }) => new Jobs(supply, send));
  port.on("message", (message: ToWorker) => {
    if (message.type === "close") return void supply.close().then(() => send({ type: "closed" }));
    if (message.type === "warm") supply.warm();
    void jobs.then((loaded) => loaded.receive(message));
  });
  setInterval(() => send({ type: "alive" }), HEARTBEAT_MS);
}

export default async function runTask({ id, job }: Task): Promise<JobResult | MachineFault> {
  return (await jobs).run(id, job);
}
