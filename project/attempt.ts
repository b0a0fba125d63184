import { Deadline, type ErrorData, SnaprefError } from "../base/index.ts";
import type { StorageState } from "../browser/index.ts";
import { type AttemptResult, type CallOptions, type Observer, type Playbook, runPlaybook } from "../dsl/index.ts";
import type { ProjectSetup } from "./application.ts";
import { createSession, type SessionParts } from "./create-session.ts";

const STORAGE_TIMEOUT_MS = 30_000;

/** One attempt at one playbook, as plain data. */
export interface AttemptOrder {
  playbook: Playbook;
  setup: ProjectSetup;
  /** What the playbook's `login` starts from, or why it could not be made. */
  login?: { state: StorageState } | { error: ErrorData };
  /** The playbook signs in, so what it leaves in the browser is returned. */
  keepStorage?: boolean;
}

export interface Attempted {
  attempt: AttemptResult;
  storage?: StorageState;
}

/** Runs a playbook in a session of its own. Throws only when the machine could give it no browser. */
export async function attemptPlaybook(
  { playbook, setup, login, keepStorage }: AttemptOrder,
  {
    browsers,
    verbs,
    parent,
    observers = [],
  }: Pick<SessionParts, "browsers" | "verbs"> & Pick<CallOptions, "parent" | "observers">,
): Promise<Attempted> {
  let storage: StorageState | undefined;
  const signIn: Observer = {
    beforePlaybook() {
      if (login && "error" in login) throw SnaprefError.fromData(login.error);
    },
    async afterPlaybook({ session, log }) {
      const context = session.contexts.get(undefined);
      if (!keepStorage || !log.ok || !context) return;
      storage = await Deadline.run(STORAGE_TIMEOUT_MS, "saving the login", (deadline) =>
        context.storageState(deadline),
      );
    },
  };
  const start = login && "state" in login ? login.state : undefined;
  const session = createSession(
    { ...setup, waitForWork: playbook.waitForWork ?? setup.waitForWork },
    { browsers, verbs, emulate: playbook.emulate, storage: start },
  );
  try {
    const attempt = await runPlaybook(playbook, session, { parent, observers: [...observers, signIn] });
    if (session.openFailure?.details.environment) throw session.openFailure;
    return { attempt, storage };
  } finally {
    await session.close();
  }
}
