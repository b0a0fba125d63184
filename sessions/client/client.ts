// Every `snapref exec` loads this file, so it must stay light: the holder parses and runs.
import { existsSync } from "node:fs";
import net from "node:net";
import { Deadline, poll, SnaprefError, Unmet } from "../../base/index.ts";
import type { StepResult } from "../../dsl/index.ts";
import { placeOf } from "../store/places.ts";
import { isHeld, readRecord, type SessionRecord } from "../store/record.ts";
import { onMessage, sendMessage } from "../store/socket.ts";
import { INTERRUPT, type Operation, type Operations, PROTOCOL_VERSION, type Reply } from "./protocol.ts";

/** Opening may have to start the application and sign in. */
const OPENING_TIMEOUT_MS = 300_000;

export interface AskOptions {
  /** Called as each step ends. */
  onStep?: (step: StepResult) => void;
  /** Interrupts the operation. Its teardown still runs, and its result still comes. */
  interrupt?: AbortSignal;
  /** Hangs up, which interrupts it too, without waiting for a result. */
  signal?: AbortSignal;
}

/** Runs one operation in a named session. */
export async function callSession<Name extends Operation>(
  name: string,
  operation: Name,
  request: Operations[Name]["request"],
  options: AskOptions = {},
): Promise<Operations[Name]["result"]> {
  const record = await settledRecord(name);
  if (record?.state === "open") return callHolder(record, operation, request, options);
  const kept = existsSync(placeOf("profile", name))
    ? "it was closed, ran idle or lost its browser; its profile is kept: "
    : "";
  throw new SnaprefError("usage", `no session named "${name}" is open`, {
    hint: `${kept}run \`snapref open ${name}\``,
  });
}

/** The session's record, once any opening that is under way has ended. */
export function settledRecord(name: string, parent = new Deadline(Infinity)): Promise<SessionRecord | undefined> {
  const deadline = parent.child(OPENING_TIMEOUT_MS);
  const hint = `\`snapref close ${name}\` ends it`;
  const opening = new Unmet(() => new SnaprefError("timeout", `the session "${name}" is still opening`, { hint }));
  return poll(deadline, "the session to open", { pausesMs: [25] }, async () => {
    const record = readRecord(name);
    return record?.state === "opening" && (await isHeld(record)) ? opening : record;
  }).finally(() => deadline.dispose());
}

export function callHolder<Name extends Operation>(
  { name, socket: address }: SessionRecord,
  operation: Name,
  request: Operations[Name]["request"],
  { onStep, interrupt, signal }: AskOptions = {},
): Promise<Operations[Name]["result"]> {
  return new Promise((resolve, reject) => {
    const socket = net.connect({ path: address, signal });
    sendMessage(socket, { version: PROTOCOL_VERSION, operation, request });
    const askToStop = (): void => sendMessage(socket, INTERRUPT);
    if (interrupt?.aborted) askToStop();
    interrupt?.addEventListener("abort", askToStop);
    onMessage(socket, (message) => {
      const reply = message as Reply<Operations[Name]["result"]>;
      if ("step" in reply) return onStep?.(reply.step);
      if ("error" in reply) reject(SnaprefError.fromData(reply.error));
      else resolve(reply.result);
      socket.destroy();
    });
    socket.on("error", () => {});
    socket.on("close", () => {
      interrupt?.removeEventListener("abort", askToStop);
      const hint = `\`snapref open ${name}\` starts it again with its profile`;
      if (signal?.aborted) reject(new SnaprefError("timeout", `the call to the session "${name}" was given up`));
      else reject(new SnaprefError("transport", `the session "${name}" has died: its process is gone`, { hint }));
    });
  });
}
