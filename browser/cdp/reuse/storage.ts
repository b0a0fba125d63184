// Wiping what pages have stored. `tab` is any tab of their context.
import type { Deadline } from "../../../base/index.ts";
import type { CdpSession } from "../session.ts";

export function clearStorage(tab: CdpSession, keys: string[]): Promise<unknown> {
  return Promise.all(
    keys.map((storageKey) => tab.send("Storage.clearDataForStorageKey", { storageKey, storageTypes: "all" })),
  );
}

/**
 * A request to open a database may still be queued when its page has closed, and would make the database anew. So this
 * clears until a round has found no bucket, which holds an origin's databases, caches and files. Says if there was one.
 */
export async function emptyStorage(tab: CdpSession, keys: string[], deadline: Deadline): Promise<boolean> {
  let [sawBucket, rounds] = [false, 0];
  const stops = [
    tab.on("Storage.storageBucketCreatedOrUpdated", () => (sawBucket = true)),
    tab.on("Storage.storageBucketDeleted", () => (sawBucket = true)),
  ];
  const track = (enable: boolean): Promise<unknown> =>
    Promise.all(keys.map((storageKey) => tab.send("Storage.setStorageBucketTracking", { storageKey, enable })));
  await track(true);
  do {
    deadline.throwIfEnded();
    sawBucket = false;
    rounds++;
    await clearStorage(tab, keys);
  } while (sawBucket);
  for (const stop of stops) stop();
  await track(false);
  return rounds > 1;
}
