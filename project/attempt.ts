import { Deadline, entryOf, type ErrorData, SnaprefError, textOf, withoutUnset } from "../base/index.ts";
import { type HttpSettings, learnHttpSecrets, type StorageState } from "../browser/index.ts";
import {
  ALLOW_ALL,
  type AttemptResult,
  type Call,
  type CallOptions,
  type Grants,
  httpOf,
  type Observer,
  type Pausing,
  type Playbook,
  type Policy,
  policyFor,
  type Program,
  runPlaybook,
  type Session,
} from "../dsl/index.ts";
import type { ProjectSetup } from "./application.ts";
import { createSession, type SessionParts } from "./create-session.ts";

const STORAGE_TIMEOUT_MS = 30_000;

export type MadeLogin = { state: StorageState } | { error: ErrorData };

/** Not masked. `secrets` names those of them that hold a secret. */
export interface KeptVariables {
  vars: Record<string, unknown>;
  secrets: string[];
}

/** One attempt at one playbook, as plain data. */
export interface AttemptOrder {
  playbook: Playbook;
  setup: ProjectSetup;
  /** Without them, the playbook is a person's own and may do anything. */
  grants?: Grants;
  /** What the playbook's `login` starts from, or why it could not be made. */
  login?: MadeLogin;
  /** The same for each of its `users`. */
  users?: Record<string, MadeLogin>;
  /** The playbook is the run's setup, so the variables that it sets are returned. */
  keepVariables?: boolean;
  /** The playbook is the run's teardown, and the setup failed. A step that needs one of these is skipped if it is not set. */
  awaitedVariables?: string[];
  /** The playbook signs in, so what it leaves in the browser is returned. */
  keepStorage?: boolean;
  /** It runs under `--fast`. Without `reuses`, it still gets new contexts. */
  fast?: { reuses: boolean };
}

export interface AttemptParts
  extends Pick<SessionParts, "browsers" | "verbs">, Pick<CallOptions, "parent" | "observers"> {
  code?: Program;
  /** Asked before the first step. */
  pausingOf?: (session: Session) => Pausing;
  /** Told of each file or folder that a step is about to read. */
  onRead?: (file: string) => void;
}

export interface Attempted {
  attempt: AttemptResult;
  storage?: StorageState;
  variables?: KeptVariables;
}

const stateOf = (made: MadeLogin | undefined): StorageState | undefined =>
  made && "state" in made ? made.state : undefined;

/** A proxy is a host like any other, but the origin list does not cover it. */
const ownProxyRefusal = (): SnaprefError =>
  new SnaprefError("policy", "origin not allowlisted: a playbook that an agent runs cannot choose a proxy", {
    hint: "set http.proxy in the config",
  });

function variablesSetSince(before: Record<string, unknown>, { variables, session }: Call): KeptVariables {
  const set = Object.entries(variables.values()).filter(([name, value]) => entryOf(before, name) !== value);
  /** A test has a redactor of its own, which must learn by name what this one knows by value. */
  const secretNames = ([name, value]: [string, unknown], outer = name): string[] => {
    if (value instanceof Object)
      return Object.entries(value).flatMap((entry) => secretNames(entry, Array.isArray(value) ? outer : entry[0]));
    return session.redactor.text(textOf(value)) === textOf(value) ? [] : [outer];
  };
  return { vars: Object.fromEntries(set), secrets: [...new Set(set.flatMap((entry) => secretNames(entry)))] };
}

async function passOn(session: Session, keeps: boolean): Promise<AttemptResult["fast"]> {
  const contexts = [...session.contexts.values()];
  const reused = contexts.some(({ driver }) => driver.reuse?.wasKept);
  const doubts = keeps ? await Promise.all(contexts.map((context) => context.keep())) : [];
  const doubt = doubts.find((each) => each !== undefined);
  return { reused, not_kept: doubt && session.redactor.text(doubt) };
}

function tellingOfReads(policy: Policy, onRead: (file: string) => void): Policy {
  return {
    ...policy,
    checkPath(file, access) {
      if (access === "read") onRead(file);
      return policy.checkPath(file, access);
    },
  };
}

/** Runs a playbook in a session of its own. Throws only when the machine could give it no browser. */
export async function attemptPlaybook(
  { playbook, setup, grants, login, users = {}, keepStorage, keepVariables, awaitedVariables, fast }: AttemptOrder,
  { browsers, verbs, parent, observers = [], code, pausingOf, onRead }: AttemptParts,
): Promise<Attempted> {
  let storage: StorageState | undefined;
  const signIn: Observer = {
    beforePlaybook() {
      for (const made of [login, ...Object.values(users)])
        if (made && "error" in made) throw SnaprefError.fromData(made.error);
    },
    async afterPlaybook({ session, log }) {
      const context = session.contexts.get(undefined);
      if (!keepStorage || !log.ok || !context) return;
      storage = await Deadline.run(STORAGE_TIMEOUT_MS, "saving the login", (deadline) =>
        context.storageState(deadline),
      );
    },
  };
  let http: HttpSettings | undefined;
  const httpReader: Observer = {
    beforePlaybook(call) {
      const own = httpOf(playbook, call);
      learnHttpSecrets(call.session.redactor, own);
      if (grants?.confinement && own?.proxy !== undefined) throw ownProxyRefusal();
      http = own;
    },
  };
  let atStart: Record<string, unknown> = {};
  let variables: KeptVariables | undefined;
  const keeper: Observer = {
    beforePlaybook: (call) => void (atStart = call.variables.values()),
    afterPlaybook: (call) => void (variables = variablesSetSince(atStart, call)),
  };
  const contextOptions: SessionParts["contextOptions"] = async (user) =>
    withoutUnset({
      storage: user === undefined ? undefined : stateOf(entryOf(users, user)),
      finishesAnimations: fast && true,
      isReusable: fast?.reuses,
    });
  const session = createSession(
    { ...setup, waitForWork: playbook.waitForWork ?? setup.waitForWork },
    { browsers, verbs, emulate: playbook.emulate, http: () => http, storage: stateOf(login), contextOptions },
  );
  const policy = grants && policyFor(grants);
  try {
    const attempt = await runPlaybook(
      playbook,
      session,
      {
        parent,
        policy: onRead ? tellingOfReads(policy ?? ALLOW_ALL, onRead) : policy,
        awaitedVariables: awaitedVariables && new Set(awaitedVariables),
        observers: [httpReader, ...observers, signIn, ...(keepVariables ? [keeper] : [])],
      },
      { code, pausing: pausingOf?.(session) },
    );
    if (session.openFailure?.details.environment) throw session.openFailure;
    if (fast) attempt.fast = await passOn(session, fast.reuses && attempt.ok);
    return { attempt, storage, variables };
  } finally {
    await session.close();
  }
}
