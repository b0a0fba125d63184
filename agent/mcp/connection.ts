// The sessions of one client: its throwaway, and the named ones that it opens or uses.
import { existsSync } from "node:fs";
import { ownerOf, SnaprefError } from "../../base/index.ts";
import { isWithin, type OriginRules } from "../../browser/index.ts";
import { type Policy, policyFor, type StepResult } from "../../dsl/index.ts";
import { loadProject, originRules, type Project, type RunningServer } from "../../project/index.ts";
import {
  type Caller,
  callHolder,
  type Closed,
  closeSession,
  isHeld,
  type OpenedSession,
  type OpenOptions,
  openSession,
  placeOf,
  readRecord,
  type SessionLine,
  type SessionRecord,
  settledRecord,
} from "../../sessions/index.ts";
import { openWithBrowser, type ProjectOpener, Throwaway } from "./throwaway.ts";
import type { Waiting } from "./tool.ts";

export interface ConnectionOptions {
  caller: Caller;
  /** For every session that the connection opens. */
  opening: OpenOptions;
  /** For the throwaway session, in place of the config and a real browser. */
  opener?: ProjectOpener;
  /** Keeps the application running for every session. Otherwise each session sees to its own. */
  host?: { servers(): Promise<RunningServer[] | undefined>; close(): Promise<void> };
}

export class Connection {
  readonly caller: Caller;
  readonly policy: Policy;
  readonly #options: ConnectionOptions;
  readonly #origins: OriginRules;
  /** The holders of the named sessions that it opened. Someone else may open the same name later. */
  readonly #opened = new Map<string, number>();
  #throwaway: Promise<Throwaway> | undefined;
  /** What the throwaway starts from, also when it is replaced after a crash. */
  #login: string | undefined;
  #project: Project | undefined;

  constructor(options: ConnectionOptions) {
    this.#options = options;
    this.caller = options.caller;
    this.policy = policyFor(options.caller.grants);
    this.#origins = options.caller.grants.confinement?.origins ?? {};
  }

  project(): Promise<Project> {
    const { config, baseUrl } = this.#options.opening;
    return loadProject({ config, baseUrl });
  }

  async line(name: string | undefined, { parent, progress }: Waiting): Promise<SessionLine> {
    const onStep = ({ index, verb }: StepResult): void => progress.tell(`step ${index + 1}: ${verb}`);
    if (name === undefined) return (await parent.race(this.throwaway())).line(parent, onStep);
    const record = await settledRecord(name, parent);
    if (record?.state !== "open")
      throw new SnaprefError("usage", `no session named "${name}" is open`, {
        hint: name.startsWith("paused-")
          ? "its test has ended, or its browser has; run the test again"
          : "open it with browser_open, or leave `session` out",
      });
    if (!isWithin(record.info?.origins, await parent.race(this.#rulesFor(record)))) {
      throw new SnaprefError("policy", `origin not allowlisted: "${name}" was not opened under this origin list`, {
        hint: "close it and open it with browser_open, or leave `session` out",
      });
    }
    return (operation, request) => callHolder(record, operation, request, { onStep, interrupt: parent.signal });
  }

  /** One whose browser has died is replaced; the call that met the crash has reported it. */
  async throwaway(): Promise<Throwaway> {
    const awaited = (this.#throwaway ??= this.#newThrowaway(this.#login));
    const throwaway = await awaited.catch((error: unknown) => {
      if (this.#throwaway === awaited) this.#throwaway = undefined;
      throw error;
    });
    if (!throwaway.isLost) return throwaway;
    if (this.#throwaway === awaited) await this.#replaceThrowaway(undefined);
    return this.throwaway();
  }

  /** Replaces the throwaway with one that is signed in. If that fails, the old one stays. */
  async signIn(login: string): Promise<void> {
    this.policy.require("drive", "a login");
    const signedIn = await this.#newThrowaway(login);
    this.#login = login;
    await this.#replaceThrowaway(signedIn);
  }

  closeThrowaway(): Promise<boolean> {
    this.#login = undefined;
    return this.#replaceThrowaway(undefined);
  }

  async #replaceThrowaway(next: Throwaway | undefined): Promise<boolean> {
    const ending = this.#throwaway?.catch(() => undefined);
    this.#throwaway = next && Promise.resolve(next);
    await (await ending)?.close();
    return ending !== undefined;
  }

  async open(name: string, login?: string): Promise<OpenedSession> {
    if (login !== undefined) this.policy.require("drive", "a login");
    if (existsSync(placeOf("profile", name))) this.policy.require("drive", `the stored profile of "${name}"`);
    const opened = await openSession(name, { ...(await this.#opening(login)), endsWith: ownerOf() });
    this.#opened.set(name, opened.pid);
    return opened;
  }

  async close(name: string, purgeProfile: boolean): Promise<Closed> {
    if (purgeProfile) this.policy.require("host-write", "purging a profile");
    const record = readRecord(name);
    if (record && !this.#isOwn(record) && (await isHeld(record)))
      this.policy.require("drive", "closing a session that this connection did not open");
    return closeSession(name, { purgeProfile });
  }

  /** Ends everything that it started. Profiles are kept. */
  async end(): Promise<void> {
    const own = [...this.#opened.keys()].map(async (name) => {
      const record = readRecord(name);
      if (record && this.#isOwn(record)) await closeSession(name);
    });
    await Promise.allSettled([this.closeThrowaway(), ...own, this.#options.host?.close()]);
  }

  #isOwn({ name, holder }: SessionRecord): boolean {
    return this.#opened.get(name) === holder.pid;
  }

  /** The server's own origin list, or else the config's. Either holds for a session that someone else opened too. */
  async #rulesFor({ info }: SessionRecord): Promise<OriginRules> {
    if (this.#origins.allowOrigins?.length) return this.#origins;
    // Each run of the tests reads the config again, so a paused one is judged by the config as it is now.
    if (!this.#project || this.#options.host) this.#project = await this.project();
    return originRules(this.#project, info?.served ?? [], this.#origins) ?? {};
  }

  async #opening(login: string | undefined): Promise<OpenOptions> {
    const { opening, host } = this.#options;
    return { ...opening, login, origins: this.#origins, servers: await host?.servers() };
  }

  async #newThrowaway(login: string | undefined): Promise<Throwaway> {
    return Throwaway.open(await this.#opening(login), this.#options.opener ?? openWithBrowser);
  }
}
