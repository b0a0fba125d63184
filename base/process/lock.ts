import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { errorCode } from "../errors.ts";
import { type Owner, ownerOf, ownerState } from "./owner.ts";

/** Work under a lock takes milliseconds, so an older lock has been abandoned, whoever owns it. */
const ABANDONED_AFTER_MS = 10_000;
const RETRY_MS = 2;

/** Runs short, synchronous `work` while no other process or thread holds `lockFile`. A dead owner's lock is taken over. */
export function withLock<T>(lockFile: string, work: () => T): T {
  while (!tryLock(lockFile)) {
    if (isAbandoned(lockFile)) breakLock(lockFile);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
  }
  try {
    return work();
  } finally {
    rmSync(lockFile, { force: true });
  }
}

function tryLock(lockFile: string): boolean {
  try {
    writeFileSync(lockFile, JSON.stringify(ownerOf()), { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST") return false;
    // The file was made but could not be filled.
    if (errorCode(error) === "ENOSPC" || errorCode(error) === "EDQUOT") rmSync(lockFile, { force: true });
    throw error;
  }
}

/**
 * Removes an abandoned lock while holding a second one. Otherwise two processes could both find it abandoned, and the
 * slower would remove the lock that the quicker has just taken.
 */
function breakLock(lockFile: string): void {
  withLock(`${lockFile}.break`, () => {
    if (isAbandoned(lockFile)) rmSync(lockFile, { force: true });
  });
}

function isAbandoned(lockFile: string): boolean {
  try {
    if (Math.abs(Date.now() - statSync(lockFile).mtimeMs) > ABANDONED_AFTER_MS) return true;
    const content = readFileSync(lockFile, "utf8");
    // Read again, since the owner may have let go and ended in the meantime, and another taken the lock.
    return ownerState(JSON.parse(content) as Owner) === "ended" && readFileSync(lockFile, "utf8") === content;
  } catch {
    // Just released, or still being written.
    return false;
  }
}
