import { SnaprefError } from "../../base/errors.ts";
import { shownPath } from "../../base/files/files.ts";
import { hashOf } from "../../base/plain-data.ts";
import { quote } from "../../base/text.ts";
import { parseDuration } from "../../base/time/duration.ts";
import type { StorageState } from "../../browser/model/options.ts";
import type { Playbook } from "../../dsl/playbook/playbook.ts";
import type { AttemptResult } from "../../dsl/results/result.ts";
import type { Stage } from "../../runner/execute/test-bed.ts";
import type { Job, JobResult } from "../../runner/pool/protocol.ts";
import type { Login } from "../config/types.ts";
import { readStorageState } from "./storage-state.ts";
import { type LoginKey, readSavedLogin, type SavedLogin, saveLogin } from "./store.ts";

/** Runs a login's playbook in the place of the test that first needs it. */
export type RunLogin = (playbook: Playbook, extras: Pick<Job, "login" | "keepStorage">) => Promise<JobResult>;

/** A fault of one login, which fails its tests. Any other error ends the run. */
class LoginError extends SnaprefError {}

/** The logins of one run. Each is made once, however many tests wait for it. */
export class Logins {
  readonly warnings: string[] = [];
  readonly #stage: Stage;
  readonly #made = new Map<string, Promise<NonNullable<Job["login"]>>>();

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  get(name: string, run: RunLogin): Promise<NonNullable<Job["login"]>> {
    const made =
      this.#made.get(name) ??
      this.#obtain(name, this.#stage.project.logins?.[name] ?? {}, run).then(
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
    const check = async (state: StorageState): Promise<AttemptResult | undefined> =>
      login.check
        ? (await run({ ...(await this.#load(login.check)), login: name }, { login: { state } })).attempt
        : undefined;
    if (!login.playbook) {
      const state = asLoginError(() => readStorageState(login.storageState ?? "", this.#stage.project.limits));
      const checked = await check(state);
      if (checked?.ok === false) throw this.#failure(checked, "its storageState file no longer passes the check: ");
      return state;
    }

    const { project, baseUrl, servers } = this.#stage;
    const playbook = await this.#load(login.playbook);
    const key: LoginKey = { configFile: project.configFile ?? project.folder, site: siteOf(baseUrl, servers), name };
    const recipe = hashOf([playbook.hash, playbook.steps, project.vars, project.given.vars]);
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
    for (let left = playbook.retries ?? this.#stage.project.retries ?? 0; ; left--) {
      const { attempt, storage } = await run(playbook, { keepStorage: true });
      if (attempt.ok) return storage ?? { cookies: [], origins: [] };
      if (left === 0) throw this.#failure(attempt);
    }
  }

  async #load(file: string): Promise<Playbook> {
    const { playbooks, errors } = await this.#stage.loader.file(file);
    const [[playbook], [error]] = [playbooks, errors];
    if (error) throw new LoginError(error.class, error.message, SnaprefError.fromData(error).details);
    if (playbook && !playbook.row) return { ...playbook, login: undefined };
    throw new LoginError("usage", `${shownPath(this.#stage.project.cwd, file)} has \`each\`, but a login is one user`);
  }

  #failure({ steps, evidence, failure_screenshot: picture }: AttemptResult, prefix = ""): LoginError {
    const failed = steps.find((step) => !step.ok);
    const { errorClass, message, details } = SnaprefError.fromData(failed?.error ?? { class: "internal", message: "" });
    const where = [evidence && `\nat ${evidence.url}`, picture && `\nscreenshot: ${picture}`].filter(Boolean).join("");
    return new LoginError(errorClass, prefix + message + where, { position: failed?.position, ...details });
  }
}

function asLoginError<T>(work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    const { errorClass, message, details } = SnaprefError.from(thrown);
    throw new LoginError(errorClass, message, details);
  }
}

function siteOf(baseUrl: string | undefined, servers: Stage["servers"]): string {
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
