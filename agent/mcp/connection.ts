// The sessions of one client: its throwaway, and the named ones that it opens or uses.
import { existsSync } from "node:fs";
import { type Deadline, ownerOf, SnaprefError } from "../../base/index.ts";
import { isWithin, type OriginRules } from "../../browser/index.ts";
import { type Policy, policyFor } from "../../dsl/index.ts";
import { loadProject, originRules, type Project } from "../../project/index.ts";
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

export interface ConnectionOptions {
  caller: Caller;
  /** For every session that the connection opens. */
  opening: OpenOptions;
  /** For the throwaway session, in place of the config and a real browser. */
  opener?: ProjectOpener;
}

export class Connection {
  readonly caller: Caller;
  readonly policy: Policy;
  readonly #options: ConnectionOptions;
  readonly #origins: OriginRules;
  /** The holders of the named sessions that it opened. Someone else may open the same name later. */
  readonly #opened = new Map<string, number>();
  #throwaway: Promise<Throwaway> | undefined;
  #project: Project | undefined;

  constructor(options: ConnectionOptions) {
    this.#options = options;
    this.caller = options.caller;
    this.policy = policyFor(options.caller.grants);
    this.#origins = options.caller.grants.confinement?.origins ?? {};
  }

  async line(name: string | undefined, parent: Deadline): Promise<SessionLine> {
    if (name === undefined) return (await this.throwaway()).line(parent);
    const record = await settledRecord(name, parent);
    if (record?.state !== "open")
      throw new SnaprefError("usage", `no session named "${name}" is open`, {
        hint: "open it with browser_open, or leave `session` out",
      });
    if (!isWithin(record.info?.origins, await parent.race(this.#rulesFor(record)))) {
      throw new SnaprefError("policy", `origin not allowlisted: "${name}" was not opened under this origin list`, {
        hint: "close it and open it with browser_open, or leave `session` out",
      });
    }
    return (operation, request) => callHolder(record, operation, request, { interrupt: parent.signal });
  }

  /** One whose browser has died is replaced; the call that met the crash has reported it. */
  async throwaway(): Promise<Throwaway> {
    const awaited = (this.#throwaway ??= this.#newThrowaway());
    const throwaway = await awaited.catch((error: unknown) => {
      if (this.#throwaway === awaited) this.#throwaway = undefined;
      throw error;
    });
    if (!throwaway.isLost) return throwaway;
    if (this.#throwaway === awaited) await this.closeThrowaway();
    return this.throwaway();
  }

  async closeThrowaway(): Promise<boolean> {
    const ending = this.#throwaway?.catch(() => undefined);
    this.#throwaway = undefined;
    await (await ending)?.close();
    return ending !== undefined;
  }

  async open(name: string): Promise<OpenedSession> {
    if (existsSync(placeOf("profile", name))) this.policy.require("drive", `the stored profile of "${name}"`);
    const opened = await openSession(name, { ...this.#options.opening, origins: this.#origins, endsWith: ownerOf() });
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
    await Promise.allSettled([this.closeThrowaway(), ...own]);
  }

  #isOwn({ name, holder }: SessionRecord): boolean {
    return this.#opened.get(name) === holder.pid;
  }

  /** The server's own origin list, or else the config's. Either holds for a session that someone else opened too. */
  async #rulesFor({ info }: SessionRecord): Promise<OriginRules> {
    if (this.#origins.allowOrigins?.length) return this.#origins;
    const { config, baseUrl } = this.#options.opening;
    this.#project ??= await loadProject({ config, baseUrl });
    return originRules(this.#project, info?.served ?? [], this.#origins) ?? {};
  }

  #newThrowaway(): Promise<Throwaway> {
    const { opening, opener = openWithBrowser } = this.#options;
    return Throwaway.open({ ...opening, origins: this.#origins }, opener);
  }
}
