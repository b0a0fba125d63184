// For Vitest's `globalSetup`: makes Vitest wait for the config's teardown, and fail if that does.
import { describeError, hashOf, ownerOf, ownerState, SnaprefError } from "../../base/index.ts";
import { askKeeper, keeperRecords } from "./keeper-link.ts";

export function setup(): void {
  // Workers, and the keepers that they start, inherit it.
  process.env.SNAPREF_VITEST_TEARDOWN = "awaited";
}

export async function teardown(): Promise<void> {
  const ofThisRun = keeperRecords().filter(
    ({ vitest, keeper }) => hashOf(vitest) === hashOf(ownerOf()) && ownerState(keeper) === "running",
  );
  for (const record of ofThisRun) {
    try {
      for (const warning of await askKeeper(record, "end")) console.warn(`snapref: ${warning}`);
    } catch (thrown) {
      console.error(`snapref: ${describeError(SnaprefError.from(thrown).toData())}`);
      process.exitCode = 1;
    }
  }
}
