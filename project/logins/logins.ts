import path from "node:path";
import { hashOf, nearestName, parseDuration, quote, shownPath, SnaprefError } from "../../base/index.ts";
import type { StorageState } from "../../browser/index.ts";
import {
  type AttemptResult,
  describeWarning,
  loadPlaybookFile,
  type Playbook,
  variablesIn,
  warningsOf,
} from "../../dsl/index.ts";
import type { Application } from "../application.ts";
import type { Attempted, AttemptOrder } from "../attempt.ts";
import type { Project } from "../config/project.ts";
import type { Login } from "../config/types.ts";
import { createRegistry } from "../verbs.ts";
import type { WebServer } from "../web-server/start.ts";
import { readStorageState } from "./storage-state.ts";
import { type LoginKey, readSavedLogin, type SavedLogin, saveLogin } from "./store.ts";

/** Runs a login's playbook in the place of the test that first needs it. */
export type RunLogin = (playbook: Playbook, extras: Pick<AttemptOrder, "login" | "keepStorage">) => Promise<Attempted>;

type MadeLogin = NonNullable<AttemptOrder["login"]>;

/** A fault of one login, which fails its tests. Any other error ends the run. */
class LoginError extends SnaprefError {}

/** The logins of one run. Each is made once, however many tests wait for it. */
export class Logins {
  readonly warnings: string[] = [];
  readonly #application: Application;
  readonly #made = new Map<string, Promise<MadeLogin>>();

  constructor(application: Application) {
    this.#application = application;
  }

  get(name: string, run: RunLogin): Promise<MadeLogin> {
    const made =
      this.#made.get(name) ??
      this.#obtain(name, this.#application.project.logins?.[name] ?? {}, run).then(
        (state) => ({ state }),
        (thrown: unknown) => {
          if (!(thrown instanceof LoginError)) throw thrown;
          return { error: { ...thrown.toData(), message: `the login ${quote(name)} failed: ${thrown.message}` } };
        },
      );
    this.#made.set(name, made);
    return made;
  }

  async #obtain(name: string, login: Login, run: RunLogin): Promise<StorageState> {
    const check = async (state: StorageState): Promise<AttemptResult | undefined> => {
      if (!login.check) return undefined;
      const { attempt } = await run({ ...(await this.#load(login.check)), login: name }, { login: { state } });
      if (attempt.ok) this.#keepWarnings(attempt);
      return attempt;
    };
    if (!login.playbook) {
      const state = asLoginError(() => readStorageState(login.storageState ?? "", this.#application.project.limits));
      const checked = await check(state);
      if (checked?.ok === false) throw this.#failure(checked, "its storageState file no longer passes the check: ");
      return state;
    }

    const { project, baseUrl, servers } = this.#application;
    const playbook = await this.#load(login.playbook);
    const key: LoginKey = { configFile: project.configFile ?? project.folder, site: siteOf(baseUrl, servers), name };
    const recipe = recipeOf(playbook, project);
    const saved = readSavedLogin(key);
    if (saved?.recipe === recipe && isYoungEnough(saved, login)) {
      const state = movedTo(baseUrl, saved);
      if ((await check(state))?.ok !== false) return state;
    }
    const state = await this.#signIn(playbook, run);
    try {
      saveLogin(key, { saved_at: new Date().toISOString(), recipe, base_url: baseUrl, state });
    } catch (thrown) {
      this.warnings.push(`the login ${quote(name)} was not saved for later runs: ${SnaprefError.from(thrown).message}`);
    }
    return state;
  }

  async #signIn(playbook: Playbook, run: RunLogin): Promise<StorageState> {
    for (let left = playbook.retries ?? this.#application.project.retries ?? 0; ; left--) {
      const { attempt, storage } = await run(playbook, { keepStorage: true });
      if (attempt.ok) {
        this.#keepWarnings(attempt);
        return storage ?? { cookies: [], origins: [] };
      }
      if (left === 0) throw this.#failure(attempt);
    }
  }

  /** A login is no test, so its warnings are the run's. */
  #keepWarnings(attempt: AttemptResult): void {
    const { cwd } = this.#application.project;
    this.warnings.push(...warningsOf(attempt).map((warning) => `while signing in: ${describeWarning(warning, cwd)}`));
  }

  async #load(file: string): Promise<Playbook> {
    const { verbs, limits, secrets } = this.#application.project;
    const { playbooks, errors } = await loadPlaybookFile(file, { verbs: createRegistry(verbs), limits, secrets });
    const [[playbook], [error]] = [playbooks, errors];
    if (error) throw new LoginError(error.class, error.message, SnaprefError.fromData(error).details);
    if (playbook && !playbook.row) return { ...playbook, login: undefined };
    throw new LoginError(
      "usage",
      `${shownPath(this.#application.project.cwd, file)} has \`each\`, but a login is one user`,
    );
  }

  #failure({ steps, evidence, failure_screenshot: picture }: AttemptResult, prefix = ""): LoginError {
    const { cwd, output } = this.#application.project;
    const failed = steps.find((step) => !step.ok);
    const { errorClass, message, details } = SnaprefError.fromData(failed?.error ?? { class: "internal", message: "" });
    const where = [
      evidence && `\nat ${evidence.url}`,
      picture && `\nscreenshot: ${shownPath(cwd, path.resolve(output, picture))}`,
    ]
      .filter(Boolean)
      .join("");
    return new LoginError(errorClass, prefix + message + where, { position: failed?.position, ...details });
  }
}

/** A hash of all that decides who is signed in. A saved login is reused only while it stays the same. */
function recipeOf({ hash, steps, vars }: Playbook, project: Project): string {
  const named = variablesIn([steps, vars]).flatMap((name) => {
    const [, source, key = ""] = /^(env|targets)\.(.*)/s.exec(name) ?? [];
    return source ? [[name, source === "env" ? process.env[key] : project.targets]] : [];
  });
  // Left out when empty, so that such a login keeps the hash that the first release saved with it.
  const own = Object.keys(vars).length + named.length > 0 ? [vars, named] : [];
  return hashOf([hash, steps, project.vars, project.given.vars, ...own]);
}

/** Why `name` is no login of the config, if it is not. */
export function unknownLogin({ logins = {} }: Project, name: string): SnaprefError | undefined {
  if (Object.hasOwn(logins, name)) return undefined;
  const nearest = nearestName(name, Object.keys(logins));
  const hint = nearest ? `did you mean ${nearest}?` : "add it under `logins` in snapref.config.ts";
  return new SnaprefError("usage", `the config has no login named ${quote(name)}`, { hint });
}

function asLoginError<T>(work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    const { errorClass, message, details } = SnaprefError.from(thrown);
    throw new LoginError(errorClass, message, details);
  }
}

function siteOf(baseUrl: string | undefined, servers: WebServer[]): string {
  return servers.find(({ url }) => url === baseUrl)?.folder ?? baseUrl ?? "";
}

/** With neither `maxAge` nor `check`, nothing says that a saved login still works. */
function isYoungEnough(saved: SavedLogin, { maxAge, check }: Login): boolean {
  if (maxAge === undefined) return check !== undefined;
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
