import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";
import { messageOf, SnaprefError } from "../../base/index.ts";
import { GoneError } from "../driver/errors.ts";
import { couldNot, ProtocolSession } from "../driver/session.ts";

/** How Chrome says that the document, frame or target a call was for no longer exists. */
const GONE =
  /cannot find (default execution )?context|uniqueContextId not found|context was destroyed|navigated or closed|no frame (for|with)|frame with the given|no (target|session) with given id|no target found|session with given id not found|not attached to an active page|promise was collected|does not belong to the document|no node with given id/i;

/** A call that the browser refused. */
export class CdpError extends SnaprefError {
  readonly reason: string;

  constructor(method: string, reason: string) {
    super("transport", couldNot(method, reason));
    this.reason = reason;
  }
}

export function callError(method: string, reason: string, gone: boolean = GONE.test(reason)): SnaprefError {
  return gone ? new GoneError(couldNot(method, reason)) : new CdpError(method, reason);
}

/** For `.catch`, when a refusal in these words is expected. */
export function refusedWith(words: RegExp): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof CdpError && words.test(error.reason))) throw error;
    return undefined;
  };
}

/** Makes Chrome hand over each new target of these types, paused. */
export function autoAttach(session: CdpSession, types: string[]): Promise<unknown> {
  const filter = types.map((type) => ({ type }));
  return session.send("Target.setAutoAttach", {
    autoAttach: true,
    waitForDebuggerOnStart: true,
    flatten: true,
    filter,
  });
}

/** Calls to, and events from, one target: the browser, a tab, an out-of-process frame or a worker. */
export class CdpSession extends ProtocolSession<ProtocolMapping.Commands, ProtocolMapping.Events> {
  constructor(post: (method: string, params: object) => Promise<unknown>) {
    super(post, (method, error) => callError(method, messageOf(error)));
  }
}
