// The session of calls that name none: in this process, with no profile, and with a browser only once a step needs one.
import type { Deadline } from "../../base/deadline.ts";
import { Browser } from "../../browser/browser.ts";
import { connectOverPipe } from "../../browser/cdp/transports.ts";
import { type BrowserProcess, type LaunchOptions, launchBrowser } from "../../browser/launch/launch.ts";
import { createTemporaryProfile, removeTemporaryProfile } from "../../browser/launch/temporary-profile.ts";
import { closeCrashedTabs, sessionIn, type Surroundings } from "../../sessions/hold.ts";
import { Journal } from "../../sessions/journal/journal.ts";
import { OPERATIONS, type Workplace } from "../../sessions/operations.ts";
import type { SessionLine } from "../export/export.ts";

export type BrowserChoice = Pick<LaunchOptions, "executable" | "headful">;

export class Throwaway {
  readonly #workplace: Workplace;
  readonly #around: Surroundings;
  /** Marked as a temporary profile is, so that it is reclaimed if this process is killed. */
  readonly #files = createTemporaryProfile();
  #launch: Promise<{ chrome: BrowserProcess; browser: Browser }> | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #isLost = false;

  constructor(around: Surroundings, choose: () => Promise<BrowserChoice>) {
    this.#around = around;
    const session = sessionIn(around, this.#files, async (options) => {
      const { browser } = await (this.#launch ??= this.#start(choose)).catch((error: unknown) => {
        this.#launch = undefined;
        throw error;
      });
      return browser.newContext(options);
    });
    const { vars, secrets } = around;
    this.#workplace = { name: "mcp", session, vars, secrets, journal: new Journal(session) };
  }

  /** Its browser has died. */
  get isLost(): boolean {
    return this.#isLost;
  }

  /** Operations run in order, as in a named session, and end with `parent`. */
  line(parent: Deadline): SessionLine {
    const inTurn = <T>(work: () => Promise<T>): Promise<T> => {
      const turn = this.#queue.then(() => {
        parent.throwIfEnded();
        return work();
      });
      const tidy = (): Promise<void> => closeCrashedTabs(this.#workplace.session);
      this.#queue = turn.then(tidy, tidy).catch(() => {});
      return turn;
    };
    return (operation, request) => OPERATIONS[operation](request, this.#workplace, { parent, inTurn, onStep() {} });
  }

  async start(): Promise<void> {
    await this.#workplace.session.browser();
  }

  async close(): Promise<void> {
    // Closed first, the session starts no browser after this one has ended.
    const closing = this.#workplace.session.close();
    await (await this.#launch?.catch(() => undefined))?.chrome.close();
    await Promise.all([closing, this.#around.close()]);
    removeTemporaryProfile(this.#files);
  }

  async #start(choose: () => Promise<BrowserChoice>): Promise<{ chrome: BrowserProcess; browser: Browser }> {
    const { network } = this.#around;
    const own = { proxiedOnly: Boolean(network), args: network?.launchArgs };
    const chrome = await launchBrowser({ ...(await choose()), transport: "pipe", ...own });
    void chrome.exited.then(() => (this.#isLost = true));
    return { chrome, browser: await Browser.attach(connectOverPipe(chrome.pipe)) };
  }
}
