// A browser's processes and its temporary profile must not outlive us, however we end.
import { signalProcess } from "../../base/index.ts";
import { removeTemporaryProfile } from "./temporary-profile.ts";

/** What a browser leaves if nobody ends it. It can be sent to another thread. */
export interface Remains {
  /** Undefined if the program could not be started. */
  pid: number | undefined;
  temporaryProfile: string | undefined;
}

const watched = new Set<RemainsWatch>();
const clearAll = (): void => watched.forEach((watch) => watch.clear());

/** Clears a browser's remains when it is told to, or else when this thread exits. */
export class RemainsWatch {
  readonly #remains: Remains;

  constructor(remains: Remains) {
    this.#remains = remains;
    if (watched.size === 0) process.on("exit", clearAll);
    watched.add(this);
  }

  /** Does nothing once the watch is over, when the id may belong to another process. */
  kill(): void {
    const { pid } = this.#remains;
    if (watched.has(this) && pid !== undefined) signalProcess(pid, "SIGKILL", "group");
  }

  clear(): void {
    const { temporaryProfile } = this.#remains;
    this.kill();
    this.stop();
    if (temporaryProfile !== undefined) removeTemporaryProfile(temporaryProfile);
  }

  /** For when another thread has cleared them. */
  stop(): void {
    watched.delete(this);
    if (watched.size === 0) process.off("exit", clearAll);
  }
}
