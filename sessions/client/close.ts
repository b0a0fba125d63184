import { EnvironmentError } from "../../base/index.ts";
import { clearRemains, killIfSame } from "../store/claim.ts";
import { holdsOnlyMarker, removeFolder } from "../store/marked-folder.ts";
import { isHeld, readRecord, type SessionRecord } from "../store/record.ts";
import { callHolder } from "./client.ts";

/** An open session saves its profile first. One that is still opening has nothing to save. */
const PATIENCE_MS = { opening: 3000, open: 15_000, closing: 15_000 };

export interface Closed {
  name: string;
  /** Whether it was open. */
  closed: boolean;
  profile_purged: boolean;
}

/** Returns once the browser has ended. A name that is unknown, or whose session has died, is no error. */
export async function closeSession(name: string, options: { purgeProfile?: boolean } = {}): Promise<Closed> {
  const record = readRecord(name);
  const wasOpen = record !== undefined && (await isHeld(record));
  if (wasOpen) await askToClose(record);
  // Read again, because a session that was opening may have started its browser since.
  const last = readRecord(name);
  if (record) await clearRemains(last?.socket === record.socket ? last : record);
  if (holdsOnlyMarker("files", name)) removeFolder("files", name);
  return { name, closed: wasOpen, profile_purged: Boolean(options.purgeProfile) && removeFolder("profile", name) };
}

async function askToClose(record: SessionRecord): Promise<void> {
  try {
    await callHolder(record, "close", {}, { signal: AbortSignal.timeout(PATIENCE_MS[record.state]) });
  } catch {
    // It is ending anyway, or it hangs. Only a process that holds nothing but this session may be killed for that.
    const holdsNothingElse = record.browser !== undefined || record.state === "opening";
    if (holdsNothingElse && killIfSame(record.holder, "process")) return;
    if (record.state === "closing" || !(await isHeld(record))) return;
    throw new EnvironmentError(
      `the session "${record.name}" does not answer`,
      `end its process, ${record.holder.pid}, and close it again`,
    );
  }
}
