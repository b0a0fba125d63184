import { signalProcess } from "../../base/index.ts";
import { removeTemporaryProfile } from "./temporary-profile.ts";

/** What a browser leaves if nobody ends it. It can be sent to another thread. */
export interface Remains {
  /** Undefined if the program could not be started. */
  pid: number | undefined;
  temporaryProfile: string | undefined;
}

export function killProcesses({ pid }: Remains): void {
  if (pid !== undefined) signalProcess(pid, "SIGKILL", "group");
}

export function clearRemains(remains: Remains): void {
  killProcesses(remains);
  if (remains.temporaryProfile !== undefined) removeTemporaryProfile(remains.temporaryProfile);
}
