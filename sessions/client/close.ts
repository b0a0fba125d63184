import { EnvironmentError } from "../../base/errors.ts";
import { clearRemains, killIfSame } from "../store/claim.ts";
import { callHolder, settledRecord } from "./client.ts";
import { holdsOnlyMarker, removeFolder } from "../store/marked-folder.ts";
import { isHeld, type SessionRecord } from "../store/record.ts";

const CLOSE_TIMEOUT_MS = 15_000;

export interface Closed {
  name: string;
  /** Whether it was open. */
  closed: boolean;
  profile_purged: boolean;
}

/** Returns once the browser has ended. A name that is unknown, or whose session has died, is no error. */
export async function closeSession(name: string, options: { purgeProfile?: boolean } = {}): Promise<Closed> {
  const record = await settledRecord(name);
  const wasOpen = record !== undefined && (await isHeld(record));
  if (wasOpen) await askToClose(record);
  if (record) await clearRemains(record);
  if (holdsOnlyMarker("files", name)) removeFolder("files", name);
  return { name, closed: wasOpen, profile_purged: Boolean(options.purgeProfile) && removeFolder("profile", name) };
}

async function askToClose(record: SessionRecord): Promise<void> {
  try {
    await callHolder(record, "close", {}, { signal: AbortSignal.timeout(CLOSE_TIMEOUT_MS) });
  } catch {
    // It is ending anyway, or it hangs. Only a process that holds nothing but this session may be killed for that.
    if (record.browser && killIfSame(record.holder, "process")) return;
    if (record.state === "closing" || !(await isHeld(record))) return;
    throw new EnvironmentError(
      `the session "${record.name}" does not answer`,
      `end its process, ${record.holder.pid}, and close it again`,
    );
  }
}
