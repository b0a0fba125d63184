// The entry of the detached process that holds a named session. It lies here because it reads the project's config.
import { once } from "node:events";
import { holdSession } from "./hold.ts";
import type { HoldOrder, OpenedSession } from "../client/open.ts";
import { type Failure, toFailure } from "../client/protocol.ts";

/** The opener may be gone by now; the session then simply runs until it is idle. */
function tell(reply: OpenedSession | Failure): Promise<unknown> {
  return new Promise((resolve) => process.send?.(reply, undefined, undefined, resolve));
}

// A stray rejection, perhaps in a user's verb, is no reason to lose a signed-in browser.
process.on("unhandledRejection", (reason) => console.error(reason));

const [order] = (await once(process, "message")) as [HoldOrder];
try {
  const { served, profileCreated } = await holdSession(order, async () =>
    (await import("./surroundings.ts")).surroundingsFor(order),
  );
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => void served.close());
  await tell({ ...served.info, profile_created: profileCreated });
  await served.closed;
} catch (thrown) {
  await tell(toFailure(thrown));
}
// After the reply to `close` has been written. A config may have left timers running.
setImmediate(() => process.exit());
