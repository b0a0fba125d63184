// Vitest runs each test file in a process of its own, but the application, the setup and the logins are needed once. So
// the first test starts a keeper, a process that holds them until Vitest ends, and every test asks it for what it needs.
import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import net from "node:net";
import path from "node:path";
import {
  builtFile,
  Deadline,
  ensureHomeFolder,
  EnvironmentError,
  hashOf,
  jsonIn,
  type Owner,
  ownerOf,
  ownerState,
  poll,
  SnaprefError,
  Unmet,
  withLock,
  writeWhole,
} from "../../base/index.ts";
import type { AttemptOrder } from "../../project/index.ts";
import { type Failure, isListening, newSocketPath, onMessage, sendMessage } from "../../sessions/index.ts";

const FORMAT = "snapref.keeper.v1";
const START_TIMEOUT_MS = 60_000;

/** Where a keeper can be found. Each is a file in the home folder. */
export interface KeeperRecord {
  format: typeof FORMAT;
  file: string;
  /** The config's folder, or without a config Vitest's. */
  folder: string;
  vitest: Owner;
  keeper: Owner;
  socket: string;
}

/** What a test needs before it can start. */
export interface TestNeeds {
  project: string | undefined;
  login: string | undefined;
  users: Record<string, string>;
  worker: number;
}

export interface Prepared extends Pick<AttemptOrder, "setup" | "login" | "users"> {
  /** The config file, if it has verbs. */
  verbsFrom: string | undefined;
  /** Each is given to one test only. */
  warnings: string[];
}

/** `end` runs the teardown and stops the application. Its answer is the teardown's warnings. */
export type KeeperRequest = TestNeeds | "end";

export function keeperRecords(): KeeperRecord[] {
  const folder = ensureHomeFolder("vitest");
  return readdirSync(folder).flatMap((name) => {
    try {
      const record = jsonIn(readFileSync(path.join(folder, name), "utf8")) as KeeperRecord | undefined;
      return name.endsWith(".json") && record?.format === FORMAT ? record : [];
    } catch {
      return []; // Its keeper has just ended.
    }
  });
}

/** The keeper of this folder in this run of Vitest, which is started if there is none. */
export async function keeperFor(folder: string, vitest: Owner): Promise<KeeperRecord> {
  const file = path.join(ensureHomeFolder("vitest"), `${hashOf([folder, vitest]).slice(0, 24)}.json`);
  const record = withLock(`${file}.lock`, () => {
    const known = keeperRecords().find((each) => each.file === file && ownerState(each.keeper) === "running");
    return known ?? startKeeper({ format: FORMAT, file, folder, vitest, socket: newSocketPath() });
  });
  const what = "starting the process that holds the application";
  await Deadline.run(START_TIMEOUT_MS, what, (deadline) =>
    poll(deadline, what, { pausesMs: [25] }, async () => {
      if (ownerState(record.keeper) === "ended") throw keeperLost();
      return (await isListening(record.socket)) || new Unmet(keeperLost);
    }),
  );
  return record;
}

function startKeeper(order: Omit<KeeperRecord, "keeper">): KeeperRecord {
  // It outlives this worker, and so cannot share its output.
  const keeper = spawn(process.execPath, [builtFile("vitest-keeper.js"), JSON.stringify(order)], {
    detached: true,
    windowsHide: true,
    stdio: "ignore",
  });
  keeper.on("error", () => {}).unref();
  if (keeper.pid === undefined) throw keeperLost();
  const record = { ...order, keeper: ownerOf(keeper.pid) };
  writeWhole(order.file, JSON.stringify(record), { mode: 0o600 });
  return record;
}

const keeperLost = (): SnaprefError =>
  new EnvironmentError(
    "the process that holds the application and the logins does not answer",
    "`snapref run` loads the same config and shows all that it prints",
  );

export function askKeeper(record: KeeperRecord, request: TestNeeds): Promise<Prepared>;
export function askKeeper(record: KeeperRecord, request: "end"): Promise<string[]>;
export function askKeeper({ socket: address }: KeeperRecord, request: KeeperRequest): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const socket = net.connect(address, () => sendMessage(socket, request));
    socket.on("error", () => {}).on("close", () => reject(keeperLost()));
    onMessage(socket, (message) => {
      const reply = message as Failure | { result: unknown };
      if ("error" in reply) reject(SnaprefError.fromData(reply.error));
      else resolve(reply.result);
    });
  });
}
