// The entry of the detached process that holds a named session.
import { once } from "node:events";
import { Deadline, SnaprefError } from "../../base/index.ts";
import type { HoldOrder, OpenedSession } from "../client/open.ts";
import { type Failure, toFailure } from "../client/protocol.ts";
import { holdSession } from "./hold.ts";

/** The opener may be gone by now; the session then simply runs until it is idle. */
function tell(reply: OpenedSession | Failure): Promise<unknown> {
  return new Promise((resolve) => process.send?.(reply, undefined, undefined, resolve));
}

// A stray rejection, perhaps in a user's verb, is no reason to lose a signed-in browser.
process.on("unhandledRejection", (reason) => console.error(reason));

const [order] = (await once(process, "message")) as [HoldOrder];

const opening = new Deadline(Infinity);
const onSignals = (act: () => void): void =>
  ["SIGTERM", "SIGINT", "SIGHUP"].forEach((signal) => process.on(signal, act));
onSignals(() => opening.abort(new SnaprefError("transport", "the session's process was ended while it was opening")));
try {
  const { served, profileCreated } = await holdSession(order, opening);
  onSignals(() => void served.close());
  await tell({ ...served.info, profile_created: profileCreated });
  await served.closed;
} catch (thrown) {
  await tell(toFailure(thrown));
}
// After the reply to `close` has been written. A config may have left timers running.
setImmediate(() => process.exit());
