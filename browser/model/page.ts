import type { Protocol } from "devtools-protocol";
import type { Deadline } from "../../base/time/deadline.ts";
import { SnaprefError } from "../../base/errors.ts";
import { isGone, unlessGone, type CdpSession } from "../cdp/session.ts";
import type { BrowserContext } from "./context.ts";
import { FrameTree } from "./frame-tree.ts";
import type { Frame } from "./frame.ts";
import { REPORT_NAME, WORLD_NAME, type Point, type Verdict } from "./page-api.ts";
import { injectedSource } from "./world.ts";

/** How long a requested navigation gets to start before it is taken for one that never will. */
const START_PATIENCE_MS = 300;
/** A document that is still streaming after this long is looked at as it is. */
const PARSE_PATIENCE_MS = 5000;

/** One tab. */
export class Page {
  readonly context: BrowserContext;
  readonly session: CdpSession;
  readonly targetId: string;
  readonly openerId: string | undefined;
  readonly frames: FrameTree;
  /** Resolves once the tab is set up, or has ended. */
  readonly prepared: Promise<void>;
  /** Where the mouse is. */
  pointer: Point = { x: 0, y: 0 };
  /** The guard's newest report on the input being sent. */
  verdict: Verdict | undefined;
  /** The document in which the config's `ready` target was last seen. */
  readyIn: string | undefined;
  #ended: SnaprefError | undefined;

  constructor(context: BrowserContext, session: CdpSession, target: Protocol.Target.TargetInfo) {
    this.context = context;
    this.session = session;
    this.targetId = target.targetId;
    this.openerId = target.openerId;
    this.frames = new FrameTree(this, target.targetId, session);
    session.onEnd((reason) => this.#end(isGone(reason) ? new SnaprefError("product", "the tab was closed") : reason));
    this.prepared = this.#prepare(session, target);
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
    return isGone(this.session.ended);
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
    await this.session.send("Runtime.evaluate", { expression: "0" });
  }

  /** While this is on, the tab loads everything from the server. */
  bypassCache(bypass: boolean): void {
    this.session.post("Network.setCacheDisabled", { cacheDisabled: bypass || this.context.interceptor.isMocking });
  }

  /** Before input that the browser routes by what it has drawn. */
  async drawWhole(): Promise<void> {
    if (!(await this.context.emulator.drawWhole(this.session))) return;
    await this.main.call("nextFrame");
    await this.main.call("nextFrame");
  }

  async close(deadline: Deadline): Promise<void> {
    await this.context.browser.connection.root
      .send("Target.closeTarget", { targetId: this.targetId })
      .catch(unlessGone);
    await this.context.changes.until(deadline, () => this.session.ended !== undefined);
    this.context.forget(this);
  }

  /** Sets up the tab, or one of its out-of-process frames, while it is still paused. */
  async #prepare(session: CdpSession, target: Protocol.Target.TargetInfo): Promise<void> {
    const kind = session === this.session ? "page" : "iframe";
    this.frames.follow(session, target.targetId, target.parentFrameId);
    session.on("Inspector.targetCrashed", () => {
      const crash = new SnaprefError("product", kind === "page" ? "the page crashed" : "a frame of the page crashed", {
        hint: "its renderer process died; running out of memory is the usual cause",
      });
      session.end(crash);
      this.#end(crash);
    });
    session.on("Runtime.bindingCalled", ({ name, payload }) => {
      if (name === REPORT_NAME) this.verdict = JSON.parse(payload) as Verdict;
      this.context.changes.notify();
    });
    session.on("Target.attachedToTarget", ({ sessionId, targetInfo }) => {
      const child = this.context.browser.connection.session(sessionId);
      if (child && targetInfo.type === "iframe") void this.#prepare(child, targetInfo);
      else if (child) this.context.adopt(child, targetInfo);
    });
    // A new tab of our own is empty; any other may already hold a document.
    const inherits = kind === "iframe" || target.openerId !== undefined || !["", "about:blank"].includes(target.url);
    const filter = [{ type: "iframe" }, { type: "worker" }];
    try {
      await this.context.setUp(session, kind, kind === "page" ? this : undefined, () => [
        session.send("Page.enable"),
        kind === "iframe" ? this.context.emulator.drawWhole(this.session) : undefined,
        inherits
          ? session.send("Page.getFrameTree").then(({ frameTree }) => this.frames.addExisting(frameTree, session))
          : undefined,
        session.send("Page.addScriptToEvaluateOnNewDocument", {
          source: injectedSource("injected"),
          worldName: WORLD_NAME,
          runImmediately: inherits,
        }),
        session.send("Runtime.addBinding", { name: REPORT_NAME, executionContextName: WORLD_NAME }),
        session.send("Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter }),
      ]);
    } catch (error) {
      if (!isGone(error)) this.#end(SnaprefError.from(error));
    }
  }

  #end(reason: SnaprefError): void {
    this.#ended ??= reason;
    if (this.isClosed) this.context.forget(this);
    this.context.changes.notify();
  }
}
