import { hashOf, mapEntries, nearestName, parseDuration, quote, SnaprefError } from "../../base/index.ts";
import { sendsAnything, type StorageState } from "../../browser/index.ts";
import { type AttemptResult, type Playbook, variablesIn } from "../../dsl/index.ts";
import type { Application } from "../application.ts";
import type { AttemptOrder, MadeLogin } from "../attempt.ts";
import type { Project } from "../config/project.ts";
import type { Login } from "../config/types.ts";
import { failureOf, loadSidePlaybook, type RunSidePlaybook, runWarningsOf } from "../side-playbook.ts";
import type { WebServer } from "../web-server/start.ts";
import { readStorageState } from "./storage-state.ts";
import { type LoginKey, readSavedLogin, type SavedLogin, saveLogin } from "./store.ts";

/** The test that needs a login. If it is the first, the login's playbook runs in its place. */
export interface Asker {
  run: RunSidePlaybook;
  /** By default, the config itself. */
  project?: Project;
  /** Its `${worker}`. */
  worker?: number;
}

/** A fault of one login, which fails its tests. Any other error ends the run. */
class LoginError extends SnaprefError {}

/** The logins that earlier runs of one process have made, as in watch mode. */
export type KeptLogins = Map<string, SavedLogin & { name: string; servers: WebServer[] }>;

/** The logins of one run. Each is made once, however many tests wait for it. */
export class Logins {
  readonly warnings: string[] = [];
  readonly #application: Application;
  readonly #made = new Map<string, Promise<StorageState>>();
  readonly #playbooks = new Map<string, Promise<Playbook>>();
  readonly #kept: KeptLogins | undefined;

  constructor(application: Application, kept?: KeptLogins) {
    this.#application = application;
    this.#kept = kept;
  }

  /** A test has failed with these, perhaps because the server has forgotten them. The next run does not rely on them. */
  distrust(names: string[]): void {
    for (const [key, { name }] of this.#kept ?? []) if (names.includes(name)) this.#kept?.delete(key);
  }

  /** What a playbook's `login` and `users` start from. They are made one after another, in the asker's place. */
  async of(
    { login, users = {} }: Pick<Playbook, "login" | "users">,
    asker: Asker,
  ): Promise<Pick<AttemptOrder, "login" | "users">> {
    const made = new Map<string | undefined, MadeLogin>();
    for (const name of new Set([login, ...Object.values(users)]))
      if (name !== undefined) made.set(name, await this.get(name, asker));
    return { login: made.get(login), users: mapEntries(users, (name) => made.get(name) as MadeLogin) };
  }

  async get(name: string, { run, project: asking = this.#application.project, worker = 0 }: Asker): Promise<MadeLogin> {
    try {
      const project = firstAlike(name, asking, this.#application.project);
      const login = project.logins?.[name] ?? {};
      const playbook = login.playbook === undefined ? undefined : await this.#load(login.playbook, project);
      const key = [
        name,
        project.projectName,
        project.browser === "firefox" ? "in Firefox" : undefined,
        playbook && readsWorker(playbook) ? `worker ${worker}` : undefined,
      ]
        .filter((part) => part !== undefined)
        .join(", ");
      const made = this.#made.get(key) ?? this.#obtain(key, { name, login, playbook, project, run });
      this.#made.set(key, made);
      return { state: await made };
    } catch (thrown) {
      if (!(thrown instanceof LoginError)) throw thrown;
      return { error: { ...thrown.toData(), message: `the login ${quote(name)} failed: ${thrown.message}` } };
    }
  }

  async #obtain(savedAs: string, { name, login, playbook, project, run }: Recipe): Promise<StorageState> {
    const check = async (state: StorageState): Promise<AttemptResult | undefined> => {
      if (!login.check) return undefined;
      const checking = { ...(await this.#load(login.check, project)), login: name };
      const { attempt } = await run(checking, { login: { state } }, project);
      if (attempt.ok) this.warnings.push(...runWarningsOf(attempt, project, SIGNING_IN));
      return attempt;
    };
    if (!playbook) {
      const state = await asLoginError(() => readStorageState(login.storageState ?? "", project.limits));
      const checked = await check(state);
      if (checked?.ok === false)
        throw loginError(failureOf(checked, project, "its storageState file no longer passes the check: "));
      return state;
    }

    const [{ servers, fromSetup }, baseUrl] = [this.#application, this.#application.baseUrlOf(project)];
    const key: LoginKey = {
      configFile: project.configFile ?? project.folder,
      site: siteOf(baseUrl, servers),
      name: savedAs,
    };
    const recipe = recipeOf(playbook, project, fromSetup?.vars ?? {});
    const kept = this.#kept?.get(savedAs);
    // A server that was started again may have forgotten who is signed in.
    const isKept = kept?.recipe === recipe && kept.servers.every((server) => servers.includes(server));
    const saved = isKept ? kept : readSavedLogin(key);
    // A record of impact must see the code that signing in runs.
    if (!project.recordImpact && saved?.recipe === recipe && isYoungEnough(saved, login, isKept)) {
      const state = movedTo(baseUrl, saved);
      if ((await check(state))?.ok !== false) return state;
    }
    const state = await this.#signIn(playbook, project, run);
    const made = { saved_at: new Date().toISOString(), recipe, base_url: baseUrl, state };
    this.#kept?.set(savedAs, { ...made, name, servers });
    try {
      saveLogin(key, made);
    } catch (thrown) {
      this.warnings.push(`the login ${quote(name)} was not saved for later runs: ${SnaprefError.from(thrown).message}`);
    }
    return state;
  }

  async #signIn(playbook: Playbook, project: Project, run: RunSidePlaybook): Promise<StorageState> {
    for (let left = playbook.retries ?? project.retries ?? 0; ; left--) {
      const { attempt, storage } = await run(playbook, { keepStorage: true }, project);
      if (attempt.ok) {
        this.warnings.push(...runWarningsOf(attempt, project, SIGNING_IN));
        return storage ?? { cookies: [], origins: [] };
      }
      if (left === 0) throw loginError(failureOf(attempt, project));
    }
  }

  #load(file: string, project: Project): Promise<Playbook> {
    const load = async (): Promise<Playbook> => ({
      ...(await loadSidePlaybook(file, project, "a login is one user")),
      login: undefined,
    });
    const loading = this.#playbooks.get(file) ?? asLoginError(load);
    this.#playbooks.set(file, loading);
    return loading;
  }
}

interface Recipe {
  name: string;
  login: Login;
  playbook: Playbook | undefined;
  project: Project;
  run: RunSidePlaybook;
}

const SIGNING_IN = "while signing in";

/** Projects that would sign the same person in at the same place share that login, since a second may end the first. */
function firstAlike(name: string, project: Project, config: Project): Project {
  const who = ({ baseUrl, vars, logins, http, browser = "chromium" }: Project): string =>
    hashOf([baseUrl, vars, logins?.[name], http, browser]);
  return project === config
    ? config
    : ([config, ...config.named].find((other) => who(other) === who(project)) ?? project);
}

/** Such a login gives each worker an account of its own. */
function readsWorker({ steps, vars, http, modules = {} }: Playbook): boolean {
  return (
    variablesIn([steps, vars, http]).includes("worker") ||
    Object.values(modules).some((text) => /\bworker\b/.test(text))
  );
}

/** A hash of all that decides who is signed in. A saved login is reused only while it stays the same. */
function recipeOf({ hash, steps, vars, http }: Playbook, project: Project, setupVars: object): string {
  const named = variablesIn([steps, vars, http]).flatMap((name) => {
    const [, source, key = ""] = /^(env|targets)\.(.*)/s.exec(name) ?? [];
    return source ? [[name, source === "env" ? process.env[key] : project.targets]] : [];
  });
  // Left out when empty, so that such a login keeps the hash that the first release saved with it.
  const own = Object.keys(vars).length + named.length > 0 ? [vars, named] : [];
  return hashOf([
    hash,
    steps,
    project.vars,
    project.given.vars,
    ...own,
    ...(Object.keys(setupVars).length > 0 ? [setupVars] : []),
    ...(sendsAnything(project.http) ? [project.http?.headers, project.http?.auth] : []),
  ]);
}

/** Why `name` is no login of the config, if it is not. */
export function unknownLogin({ logins = {} }: Project, name: string): SnaprefError | undefined {
  if (Object.hasOwn(logins, name)) return undefined;
  const nearest = nearestName(name, Object.keys(logins));
  const hint = nearest ? `did you mean ${nearest}?` : "add it under `logins` in snapref.config.ts";
  return new SnaprefError("usage", `the config has no login named ${quote(name)}`, { hint });
}

function loginError(thrown: unknown): LoginError {
  const { errorClass, message, details } = SnaprefError.from(thrown);
  return new LoginError(errorClass, message, details);
}

async function asLoginError<T>(work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (thrown) {
    throw loginError(thrown);
  }
}

function siteOf(baseUrl: string | undefined, servers: WebServer[]): string {
  return servers.find(({ url }) => url === baseUrl)?.folder ?? baseUrl ?? "";
}

/** With neither `maxAge` nor `check`, nothing says that a login of an earlier process still works. */
function isYoungEnough(saved: SavedLogin, { maxAge, check }: Login, isKept: boolean): boolean {
  if (maxAge === undefined) return isKept || check !== undefined;
  const age = Date.now() - Date.parse(saved.saved_at);
  return age >= 0 && age < parseDuration(maxAge);
}

/** A served folder has another port, and so another origin, in each run. */
function movedTo(baseUrl: string | undefined, { base_url: oldUrl, state }: SavedLogin): StorageState {
  if (!baseUrl || !oldUrl) return state;
  const [from, to] = [new URL(oldUrl).origin, new URL(baseUrl).origin];
  return {
    ...state,
    origins: state.origins.map((entry) => (entry.origin === from ? { ...entry, origin: to } : entry)),
  };
}
