import { type Deadline, SnaprefError } from "../../base/index.ts";
import { unsupported } from "../driver/abilities.ts";
import type { RawProtocol, TabDriver, TabEvents } from "../driver/tab.ts";
import type { BrowserContext } from "./context.ts";
import { FrameTree } from "./frame-tree.ts";
import type { Frame } from "./frame.ts";
import type { GuardReport } from "../input/input-api.ts";
import type { PageReport } from "./page-api.ts";

/** How long a requested navigation gets to start before it is taken for one that never will. */
const START_PATIENCE_MS = 300;
/** A document that is still streaming after this long is looked at as it is. */
const PARSE_PATIENCE_MS = 5000;

/** One tab. */
export class Page {
  readonly context: BrowserContext;
  readonly driver: TabDriver;
  readonly id: string;
  readonly openerId: string | undefined;
  readonly frames: FrameTree;
  /** The guard's newest report on the input being sent. */
  guardReport: GuardReport | undefined;
  /** The document in which the config's `ready` target was last seen. */
  readyIn: string | undefined;
  choosersOpened = 0;
  #ended: SnaprefError | undefined;
  #isClosed = false;

  constructor(context: BrowserContext, driver: TabDriver) {
    this.context = context;
    this.driver = driver;
    this.id = driver.id;
    this.openerId = driver.openerId;
    this.frames = new FrameTree(this);
  }

  /** Resolves once the tab is set up, or has ended. */
  get prepared(): Promise<void> {
    return this.driver.ready;
  }

  /** @deprecated The tab's raw DevTools session, which only Chrome has. Use the methods of `VerbContext`. */
  get session(): RawProtocol {
    if (!this.driver.protocol) throw unsupported("rawProtocol");
    return this.driver.protocol;
  }

  /** @deprecated Only raw protocol commands need it. */
  get targetId(): string {
    return this.id;
  }

  get main(): Frame {
    return this.frames.main;
  }

  get url(): string {
    return this.main.url;
  }

  /** Why the tab is of no more use: it closed, it crashed, or the browser is gone. */
  get ended(): SnaprefError | undefined {
    return this.#ended;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  throwIfUnusable(): void {
    if (this.#ended) throw this.#ended;
    this.context.dialogs.throwIfOpen();
  }

  /** The error for a step whose time ran out in the middle of a call to the page. */
  notAnswering(): SnaprefError {
    const { pending } = this.main;
    if (pending) return new SnaprefError("timeout", `${this.context.showUrl(pending.url)} did not answer`);
    return new SnaprefError("timeout", "the page does not answer", {
      hint: "one of its scripts may be running without end",
    });
  }

  /** Waits for a change in the browser's state that makes `check` hold. A dialog or the tab's end stops the wait. */
  until<T>(deadline: Deadline, check: () => T | undefined | false): Promise<T> {
    return this.context.changes.until(deadline, () => {
      this.throwIfUnusable();
      return check();
    });
  }

  /** Waits until the frame's pending navigation, if any, has committed or come to nothing. */
  async navigationSettled(frame: Frame, deadline: Deadline): Promise<void> {
    while (frame.pending) {
      const { pending } = frame;
      const url = this.context.showUrl(pending.url);
      deadline.waitingFor(`the navigation to ${url}`, () => new SnaprefError("timeout", `${url} did not answer`));
      if (pending.started) await this.until(deadline, () => frame.pending !== pending);
      else {
        const begins = this.until(deadline, () => frame.pending !== pending || pending.started);
        if (await deadline.atMost(START_PATIENCE_MS, begins)) continue;
        // On a busy machine, the page's answer shows that it has had its turn.
        await deadline.race(frame.call("nextFrame"));
        if (frame.pending === pending && !pending.started) frame.pending = undefined;
      }
    }
  }

  /** Lets a new document in `frame` be parsed, so that what it lacks is really not there. */
  async parsed(frame: Frame, deadline: Deadline): Promise<void> {
    while (frame.pending || frame.fresh) {
      await this.navigationSettled(frame, deadline);
      frame.fresh = false;
      deadline.waitingFor(`${this.context.showUrl(frame.url)} to be parsed`);
      await deadline.atMost(
        Math.min(PARSE_PATIENCE_MS, deadline.remainingMs / 2),
        frame.call("loaded", "domcontentloaded"),
      );
    }
  }

  /** Resolves when the tab has run a script. */
  async ping(): Promise<void> {
    await this.driver.evaluate({ source: "0" });
  }

  /** While this is on, the tab loads everything from the server. */
  bypassCache(bypass: boolean): void {
    this.driver.bypassCache(bypass);
  }

  /** Before input that the browser routes by what it has drawn. */
  async drawWhole(): Promise<void> {
    if (!(await this.driver.drawWhole?.())) return;
    await this.nextDrawn();
  }

  /** Waits until the top document has been drawn as it is now. */
  async nextDrawn(): Promise<void> {
    await this.main.call("drawn");
  }

  async close(deadline: Deadline): Promise<void> {
    await deadline.race(this.driver.close());
    this.context.forget(this);
  }

  /** What the driver tells about this tab. */
  listeners(): TabEvents {
    const { changes, dialogs } = this.context;
    const failed = (reason: SnaprefError): void => {
      this.#ended ??= reason;
      changes.notify();
    };
    return {
      frames: this.frames,
      dialogOpened: (dialog) => dialogs.opened({ ...dialog, page: this }),
      dialogClosed: (dismissedIn) => {
        if (dismissedIn && dialogs.current?.type === "beforeunload") this.frames.cancelNavigation(dismissedIn);
        dialogs.closedIn(this);
      },
      chooserOpened: () => this.choosersOpened++,
      reported: (text, frameId) => {
        const report = JSON.parse(text) as PageReport;
        const { clipboard } = this.context;
        if ("held" in report) this.context.options.redactor.addHeldLater(report.held);
        else if ("recorded" in report)
          this.context.onRecorded?.(report.recorded, this.frames.get(frameId ?? "") ?? this.main);
        else if ("copied" in report) clipboard.parts = report.copied;
        else if ("readsClipboard" in report)
          for (const frame of this.frames.all()) frame.currentWorld?.post("answerRead", clipboard.parts);
        else this.guardReport = report;
        changes.notify();
      },
      failed,
      closed: () => {
        this.#isClosed = true;
        failed(new SnaprefError("product", "the tab was closed"));
        this.context.forget(this);
      },
    };
  }
}
