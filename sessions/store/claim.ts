// Taking and giving up a session's name. Records change only under one lock, so of two racing opens one wins.
import { rmSync, utimesSync } from "node:fs";
import net from "node:net";
import path from "node:path";
import {
  Deadline,
  ensureHomeFolder,
  fileError,
  type Owner,
  ownerOf,
  ownerState,
  poll,
  signalProcess,
  SnaprefError,
  Unmet,
  withLock,
  writeWhole,
} from "../../base/index.ts";
import { placeOf } from "./places.ts";
import { isHeld, readRecord, RECORD_FORMAT, type SessionRecord } from "./record.ts";
import { newSocketPath, removeSocket } from "./socket.ts";

const WIND_DOWN_MS = 12_000;

export interface Claim {
  name: string;
  /** Already listening. Connections are dropped until someone handles them. */
  server: net.Server;
  update(changes: Partial<Pick<SessionRecord, "state" | "browser" | "info">>): void;
  markUsed(): void;
  release(): void;
}

export function underSessionsLock<T>(work: () => T): T {
  const folder = ensureHomeFolder("sessions");
  try {
    return withLock(path.join(folder, ".snapref.lock"), work);
  } catch (error) {
    throw fileError("write in", folder, error);
  }
}

/** Takes `name` for this process, clearing away a dead session of that name. Throws if a live one has it. */
export async function claimName(name: string): Promise<Claim> {
  const file = placeOf("record", name);
  let record: SessionRecord = {
    format: RECORD_FORMAT,
    name,
    state: "opening",
    holder: ownerOf(),
    socket: newSocketPath(),
  };
  const save = (): void => writeWhole(file, JSON.stringify(record), { mode: 0o600 });
  const server = net.createServer((socket) => server.listenerCount("connection") === 1 && socket.destroy());
  const release = (): void => {
    process.off("exit", release);
    server.close();
    forgetSession(record);
  };
  try {
    await new Promise<void>((resolve, reject) => server.on("error", reject).listen(record.socket, resolve));
    const takeIfFree = (): boolean => !readRecord(name) && (save(), true);
    while (!underSessionsLock(takeIfFree)) await clearUnlessLive(name);
  } catch (error) {
    server.close();
    removeSocket(record.socket);
    throw fileError("listen on", record.socket, error);
  }
  process.on("exit", release);
  return {
    name,
    server,
    update(changes) {
      record = { ...record, ...changes };
      save();
    },
    markUsed: () => touch(file),
    release,
  };
}

export function touch(file: string): void {
  try {
    utimesSync(file, new Date(), new Date());
  } catch {
    // Only gc and list read the time.
  }
}

function alreadyOpen({ name, holder }: SessionRecord): SnaprefError {
  return new SnaprefError("usage", `the session "${name}" is already open (process ${holder.pid})`, {
    hint: `use it with \`snapref exec ${name} …\`, or end it with \`snapref close ${name}\``,
  });
}

async function clearUnlessLive(name: string): Promise<void> {
  const record = readRecord(name);
  if (!record) return;
  if (record.state !== "closing" && (await isHeld(record))) throw alreadyOpen(record);
  await clearRemains(record);
}

/** Waits until a dead or closing session has let go of its profile, then removes its record. */
export async function clearRemains(record: SessionRecord): Promise<void> {
  if (record.browser) await waitForEnd(record.browser);
  forgetSession(record);
}

/** A browser saves its profile on the way out, so it is given time before it is killed. */
async function waitForEnd(browser: Owner): Promise<void> {
  const running = new Unmet(() => new SnaprefError("timeout", "the browser is still running"));
  await Deadline.run(WIND_DOWN_MS, "the browser", (deadline) =>
    poll(deadline, "the browser to end", { pausesMs: [20] }, () =>
      ownerState(browser) === "running" ? running : undefined,
    ),
  ).catch(() => killIfSame(browser, "group"));
}

/** Kills the process only if it is certainly the recorded one, and not a later one that was given the same id. */
export function killIfSame(owner: Owner, scope: "process" | "group"): boolean {
  if (!owner.started || ownerState(owner) !== "running") return false;
  return signalProcess(owner.pid, "SIGKILL", scope);
}

/** Removes the record, unless a newer session has taken the name. */
function forgetSession({ name, socket }: SessionRecord): void {
  removeSocket(socket);
  if (readRecord(name)?.socket !== socket) return;
  underSessionsLock(() => readRecord(name)?.socket === socket && rmSync(placeOf("record", name)));
}
