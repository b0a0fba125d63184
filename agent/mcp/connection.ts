// The sessions of one client: its throwaway, and the named ones that it opens or uses.
import { existsSync } from "node:fs";
import type { Deadline } from "../../base/time/deadline.ts";
import { SnaprefError } from "../../base/errors.ts";
import { ownerOf } from "../../base/process/owner.ts";
import { isWithin, type OriginRules } from "../../browser/network/origins.ts";
import type { Policy } from "../../dsl/policy/policy.ts";
import { callHolder, settledRecord } from "../../sessions/client/client.ts";
import { type Closed, closeSession } from "../../sessions/client/close.ts";
import { policyFor } from "../../dsl/policy/grants.ts";
import type { Surroundings } from "../../sessions/holder/hold.ts";
import { type OpenedSession, type OpenOptions, openSession } from "../../sessions/client/open.ts";
import { placeOf } from "../../sessions/store/places.ts";
import type { Caller } from "../../sessions/client/protocol.ts";
import { isHeld, type SessionRecord } from "../../sessions/store/record.ts";
import type { SessionLine } from "../../sessions/export/export.ts";
import { Throwaway, type ThrowawayBrowser } from "./throwaway.ts";

export interface ConnectionOptions {
  caller: Caller;
  /** For every session that the connection opens. */
  opening: OpenOptions;
  surroundings(opening: OpenOptions): Promise<Surroundings>;
  /** For a throwaway session, whose network it must be held to. */
  browser(around: Surroundings): ThrowawayBrowser;
}

export class Connection {
  readonly caller: Caller;
  readonly policy: Policy;
  readonly #options: ConnectionOptions;
  readonly #origins: OriginRules;
  /** The holders of the named sessions that it opened. Someone else may open the same name later. */
  readonly #opened = new Map<string, number>();
  #throwaway: Promise<Throwaway> | undefined;

  constructor(options: ConnectionOptions) {
    this.#options = options;
    this.caller = options.caller;
    this.policy = policyFor(options.caller.grants);
    this.#origins = options.caller.grants.confinement?.origins ?? {};
  }

  async line(name: string | undefined, parent: Deadline): Promise<SessionLine> {
    if (name === undefined) return (await this.throwaway()).line(parent);
    const record = await settledRecord(name);
    if (record?.state !== "open")
      throw new SnaprefError("usage", `no session named "${name}" is open`, {
        hint: "open it with browser_open, or leave `session` out",
      });
    if (!isWithin(record.info?.origins, this.#origins)) {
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
    const record = await settledRecord(name);
    if (record && !this.#isOwn(record) && (await isHeld(record)))
      this.policy.require("drive", "closing a session that this connection did not open");
    return closeSession(name, { purgeProfile });
  }

  /** Ends everything that it started. Profiles are kept. */
  async end(): Promise<void> {
    const own = [...this.#opened.keys()].map(async (name) => {
      const record = await settledRecord(name);
      if (record && this.#isOwn(record)) await closeSession(name);
    });
    await Promise.allSettled([this.closeThrowaway(), ...own]);
  }

  #isOwn({ name, holder }: SessionRecord): boolean {
    return this.#opened.get(name) === holder.pid;
  }

  async #newThrowaway(): Promise<Throwaway> {
    const around = await this.#options.surroundings({ ...this.#options.opening, origins: this.#origins });
    return new Throwaway(around, this.#options.browser(around));
  }
}
