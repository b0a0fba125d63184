// The entry of the keeper's process. See keeper-link.ts.
import { rmSync } from "node:fs";
import net from "node:net";
import { Deadline, ownerState, poll, SnaprefError, Unmet } from "../../base/index.ts";
import { onMessage, removeSocket, sendMessage, toFailure } from "../../sessions/index.ts";
import { type KeeperRecord, keeperRecords, type KeeperRequest } from "./keeper-link.ts";
import { SharedRun } from "./shared-run.ts";

const WATCH_MS = 200;

const own = JSON.parse(process.argv[2] ?? "") as Omit<KeeperRecord, "keeper">;

function forget({ file, socket }: Pick<KeeperRecord, "file" | "socket">): void {
  rmSync(file, { force: true });
  removeSocket(socket);
}

/** The keeper of the run before may still be tearing down, and holds the application's port until it has. */
function earlierRunEnded(stop: Deadline): Promise<true> {
  return poll(stop, "the run before this one", { pausesMs: [50] }, () => {
    const over = keeperRecords().filter(({ vitest }) => ownerState(vitest) === "ended");
    for (const record of over) if (ownerState(record.keeper) === "ended") forget(record);
    const isAtWork = over.some(({ folder, keeper }) => folder === own.folder && ownerState(keeper) === "running");
    return !isAtWork || new Unmet(() => new SnaprefError("timeout", "its teardown has not ended"));
  });
}

const run = new SharedRun(own.folder, earlierRunEnded);

function leave(): never {
  forget(own);
  process.exit();
}

net
  .createServer((socket) => {
    socket.on("error", () => {});
    onMessage(socket, (message) => {
      const request = message as KeeperRequest;
      void (request === "end" ? run.end() : run.prepare(request))
        .then((result) => ({ result }), toFailure)
        .then((reply) => {
          sendMessage(socket, reply);
          if (request === "end") forget(own);
          socket.end(() => request === "end" && leave());
        });
    });
  })
  .listen(own.socket);

const endAlone = (): void => void run.end().then(leave, leave);
setInterval(() => ownerState(own.vitest) === "ended" && endAlone(), WATCH_MS);
process.on("SIGTERM", endAlone).on("SIGINT", endAlone);
