// Two runs in one output folder would remove each other's results, so the second is refused.
import fs from "node:fs";
import path from "node:path";
import {
  fileError,
  isMap,
  jsonIn,
  type Owner,
  ownerOf,
  ownerState,
  shownPath,
  SnaprefError,
  withLock,
} from "../base/index.ts";

const LOCK_FILE = ".snapref-lock";
const LOCK_FORMAT = "snapref.output-lock.v1";

/** Tells a folder from its copies, so that a lock which was uploaded with the results holds nothing elsewhere. */
function identityOf(folder: string): string {
  const { dev, ino } = fs.statSync(folder, { bigint: true });
  return `${dev}:${ino}`;
}

function liveOwner(file: string, folder: string): Owner | undefined {
  const lock = fs.existsSync(file) ? jsonIn(fs.readFileSync(file, "utf8")) : undefined;
  if (!isMap(lock) || lock.folder !== folder || !isMap(lock.owner)) return undefined;
  const owner = lock.owner as unknown as Owner;
  return ownerState(owner) === "running" ? owner : undefined;
}

/** Returns the lock's owner if it is held. Otherwise takes it. */
function take(output: string, file: string): Owner | undefined {
  try {
    fs.mkdirSync(output, { recursive: true });
    const folder = identityOf(output);
    return withLock(`${file}.taking`, () => {
      const other = liveOwner(file, folder);
      if (other) return other;
      fs.rmSync(file, { force: true });
      fs.writeFileSync(file, JSON.stringify({ format: LOCK_FORMAT, owner: ownerOf(), folder }));
      return undefined;
    });
  } catch (error) {
    throw fileError("use the output folder", output, error);
  }
}

/** Runs `work` as the only writer of the folder `output`, which it creates. A killed run's lock is taken over. */
export async function withOutputLock<T>(output: string, work: () => Promise<T>): Promise<T> {
  const file = path.join(output, LOCK_FILE);
  const other = take(output, file);
  if (other) {
    const message = `another run (process ${other.pid}) is writing to ${shownPath(process.cwd(), output)}`;
    throw new SnaprefError("usage", message, { hint: "wait until it ends, or choose another folder with --output" });
  }
  const release = (): void => fs.rmSync(file, { force: true });
  // A second Ctrl-C ends the process without unwinding.
  process.once("exit", release);
  try {
    return await work();
  } finally {
    process.off("exit", release);
    release();
  }
}
