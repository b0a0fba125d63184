import { spawn } from "node:child_process";
import { closeSync, openSync, statSync } from "node:fs";
import path from "node:path";
import { builtFile, EnvironmentError, messageOf, type Owner, parseDuration, SnaprefError } from "../../base/index.ts";
import type { Emulation } from "../../browser/index.ts";
import type { ProjectRequest } from "../../project/index.ts";
import { ensureFolder } from "../store/marked-folder.ts";
import { checkSessionName } from "../store/name.ts";
import type { SessionInfo } from "../store/record.ts";
import type { Failure } from "./protocol.ts";

const DEFAULT_IDLE_TIMEOUT = "10m";

export interface OpenOptions extends ProjectRequest {
  /** Folders of unpacked extensions. */
  extensions?: readonly string[];
  /** A duration. By default SNAPREF_BROWSER_IDLE_TIMEOUT, or 10 minutes. */
  idleTimeout?: string;
  keepAlive?: boolean;

  /** A playbook's own, which is laid over the config's. */
  emulate?: Emulation;
  /** The session ends when this process does. */
  endsWith?: Owner;
}

/** What the holding process is asked to do. Plain data. */
export interface HoldOrder extends OpenOptions {
  name: string;

  /** Undefined keeps it alive. */
  idleTimeoutMs?: number;
}

export type OpenedSession = SessionInfo & { profile_created: boolean };

/** Starts a detached process that holds the session, and returns once the session takes steps. */
export async function openSession(name: string, options: OpenOptions = {}): Promise<OpenedSession> {
  const order: HoldOrder = {
    ...options,
    name: checkSessionName(name),
    extensions: options.extensions?.map(extensionFolder),
    idleTimeoutMs: idleTimeoutOf(options),
  };
  const log = process.env.SNAPREF_DEBUG
    ? openSync(path.join(ensureFolder("files", name), "debug.log"), "a", 0o600)
    : "ignore";
  // The holder does not inherit our stdout. If it did, a program that reads our output would wait until the session
  // ends.
  const holder = spawn(process.execPath, [builtFile("holder.js")], {
    detached: true,
    windowsHide: true,
    stdio: ["ignore", log, log, "ipc"],
  });
  if (log !== "ignore") closeSync(log);
  try {
    return await new Promise((resolve, reject) => {
      const fail = (why: string): void =>
        reject(
          new EnvironmentError(
            `the session's process ${why}`,
            "SNAPREF_DEBUG=1 keeps its output in the session's files, as debug.log",
          ),
        );
      holder.on("error", (error) => fail(`did not start: ${messageOf(error)}`));
      holder.on("disconnect", () => fail("ended before the session was open"));
      holder.on("message", (reply: Failure | OpenedSession) =>
        "error" in reply ? reject(SnaprefError.fromData(reply.error)) : resolve(reply),
      );
      holder.send(order);
    });
  } finally {
    if (holder.connected) holder.disconnect();
    holder.unref();
  }
}

function idleTimeoutOf({ idleTimeout, keepAlive }: OpenOptions): number | undefined {
  if (keepAlive) return undefined;
  const source = idleTimeout === undefined ? "SNAPREF_BROWSER_IDLE_TIMEOUT" : "--idle-timeout";
  try {
    const ms = parseDuration(idleTimeout ?? (process.env.SNAPREF_BROWSER_IDLE_TIMEOUT || DEFAULT_IDLE_TIMEOUT));
    if (ms > 0) return ms;
    throw new SnaprefError("usage", "it must be more than 0", { hint: "--keep-alive turns it off" });
  } catch (thrown) {
    const { message, details } = SnaprefError.from(thrown);
    throw new SnaprefError("usage", `${source}: ${message}`, details);
  }
}

function extensionFolder(given: string): string {
  const folder = path.resolve(given);
  const refuse = (why: string, hint: string): SnaprefError =>
    new SnaprefError("usage", `the extension ${given} ${why}`, { hint });
  if (folder.includes(",")) throw refuse("has a comma in its path", "Chrome splits the path there: move the folder");
  try {
    statSync(path.join(folder, "manifest.json"));
  } catch {
    throw refuse("has no manifest.json", "give the folder of an unpacked extension");
  }
  return folder;
}
