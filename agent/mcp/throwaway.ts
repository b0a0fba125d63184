// The session of calls that name none: in this process, with no profile, and with a browser only once a step needs one.
import type { Deadline } from "../../base/time/deadline.ts";
import { createTemporaryProfile, removeTemporaryProfile } from "../../browser/launch/temporary-profile.ts";
import { closeCrashedTabs, sessionIn, type Surroundings } from "../../sessions/holder/hold.ts";
import { Journal } from "../../sessions/export/journal.ts";
import { OPERATIONS, type Workplace } from "../../sessions/operations/operations.ts";
import { Turns } from "../../sessions/holder/turns.ts";
import type { SessionLine } from "../../sessions/export/export.ts";
import type { LazyBrowser } from "../../project/browsers/source.ts";

export type ThrowawayBrowser = Pick<LazyBrowser, "newContext" | "close">;

export class Throwaway {
  readonly #workplace: Workplace;
  readonly #around: Surroundings;
  readonly #browser: ThrowawayBrowser;
  /** Marked as a temporary profile is, so that it is reclaimed if this process is killed. */
  readonly #files = createTemporaryProfile();
  readonly #turns = new Turns(() => this.#tidy());
  #isLost = false;

  constructor(around: Surroundings, browser: ThrowawayBrowser) {
    this.#around = around;
    this.#browser = browser;
    const session = sessionIn(around, this.#files, (options) => browser.newContext(options));
    const { vars, secrets } = around;
    this.#workplace = { name: "mcp", session, vars, secrets, journal: new Journal(session) };
  }

  /** Its browser has died, and an operation has run into that. */
  get isLost(): boolean {
    return this.#isLost;
  }

  /** Operations run in order, as in a named session, and end with `parent`. */
  line(parent: Deadline): SessionLine {
    const inTurn = <T>(work: () => Promise<T>): Promise<T> => this.#turns.take(parent, work);
    return (operation, request) => OPERATIONS[operation](request, this.#workplace, { parent, inTurn, onStep() {} });
  }

  async start(): Promise<void> {
    await this.#workplace.session.browser();
  }

  async close(): Promise<void> {
    await Promise.all([this.#browser.close(), this.#workplace.session.close(), this.#around.close()]);
    removeTemporaryProfile(this.#files);
  }

  async #tidy(): Promise<void> {
    const { session } = this.#workplace;
    this.#isLost = [...session.contexts.values()].some(({ broken }) => broken);
    if (!this.#isLost) await closeCrashedTabs(session);
  }
}
