import { Deadline } from "../../../base/index.ts";
import { crashError, GoneError, isGone, unlessGone } from "../../driver/errors.ts";
import type * as driver from "../../driver/tab.ts";
import { type BidiSession, isRefusal } from "../connection.ts";
import type { BidiContext } from "../context/context.ts";
import { evaluate } from "./evaluate.ts";
import { BidiFrame, BidiFrames } from "./frames.ts";
import { BidiInput } from "./input.ts";
import { navigate } from "./navigate.ts";
import { screencastOf, screenshot } from "./pictures.ts";
import { DRAG_BEGAN, NAVIGATION_ASKED, SANDBOX } from "./world.ts";

const TITLE_PATIENCE_MS = 1000;

export class BidiTab implements driver.TabDriver {
  readonly id: string;
  readonly openerId: string | undefined;
  readonly context: BidiContext;
  readonly session: BidiSession;
  readonly main: BidiFrame;
  readonly input: BidiInput;
  readonly screencast: driver.Screencast;
  readonly ready: Promise<void> = Promise.resolve();
  /** These two are set by `start`, which is not called for a tab that is closed at once. */
  frames!: BidiFrames;
  events!: driver.TabEvents;
  #title = "";

  constructor(context: BidiContext, id: string, openerId: string | undefined) {
    this.context = context;
    this.id = id;
    this.openerId = openerId;
    this.session = context.browser.connection.newSession();
    this.main = new BidiFrame(this, id);
    this.input = new BidiInput(this);
    this.screencast = screencastOf(this);
  }

  start(events: driver.TabEvents): void {
    const { session } = this;
    this.events = events;
    this.frames = new BidiFrames(this, events.frames, (frame) =>
      session.end(crashError(frame === this.main ? "the page" : "a frame of the page")),
    );
    session.on("browsingContext.userPromptOpened", ({ context, type, message, defaultValue = "" }) => {
      if (!this.frames.get(context)) return;
      const answer: driver.DialogDriver["answer"] = (accept, text) =>
        session.send("browsingContext.handleUserPrompt", {
          context,
          accept,
          userText: type === "prompt" ? text : undefined,
        });
      events.dialogOpened({
        type,
        message: type === "beforeunload" ? "" : message,
        defaultPrompt: defaultValue,
        answer,
      });
    });
    session.on("browsingContext.userPromptClosed", ({ context, accepted }) => {
      if (this.frames.get(context)) events.dialogClosed(accepted ? undefined : context);
    });
    session.on("input.fileDialogOpened", ({ context }) => this.frames.get(context) && events.chooserOpened());
    session.on("script.message", ({ source: { context = "" }, data }) => {
      if (!this.frames.get(context) || data.type !== "string") return;
      if (data.value === DRAG_BEGAN) this.input.isDragging = true;
      else if (!data.value.startsWith(NAVIGATION_ASKED)) events.reported(data.value, context);
      else events.frames.navigationRequested(context, data.value.slice(NAVIGATION_ASKED.length));
    });
    // A crashed tab's own session has ended, and it may be closed after that.
    const stop = this.context.session.on("browsingContext.contextDestroyed", ({ context }) => {
      if (context !== this.id) return;
      stop();
      this.context.forget(this);
      session.end(new GoneError("the tab was closed"));
    });
    session.onEnd((reason) => {
      events.dialogClosed();
      if (isGone(reason)) events.closed();
      else events.failed(reason);
    });
  }

  navigate(url: string): Promise<driver.NavigationStart> {
    return navigate(this, url);
  }

  async reload({ bypassCache }: { bypassCache?: boolean }): Promise<void> {
    if (bypassCache) this.bypassCache(true);
    const stop = this.session.on("browsingContext.load", ({ context }) => {
      if (context !== this.id) return;
      stop();
      if (bypassCache) this.bypassCache(false);
    });
    // A page that cannot be loaded shows as an error page, which the frame's events tell of.
    await this.session
      .send("browsingContext.reload", { context: this.id, wait: "none" })
      .catch((error: unknown) => (isRefusal(error, /NS_/) ? undefined : Promise.reject(error)));
  }

  traverse(delta: -1 | 1): Promise<{ url?: string } | undefined> {
    return this.session.send("browsingContext.traverseHistory", { context: this.id, delta }).then(
      () => ({}),
      (error: unknown) => (isRefusal(error, /^no such history entry/) ? undefined : Promise.reject(error)),
    );
  }

  stopLoading(): void {
    this.inSandbox("() => window.stop()").catch(() => {});
  }

  bypassCache(bypass: boolean): void {
    this.session.post("network.setCacheBehavior", {
      cacheBehavior: bypass ? "bypass" : "default",
      contexts: [this.id],
    });
  }

  activate(): void {
    this.comeToFront().catch(() => {});
  }

  async comeToFront(): Promise<void> {
    const { browser, emulation } = this.context;
    if (browser.front === this) return;
    browser.front = this;
    await Promise.all([this.session.send("browsingContext.activate", { context: this.id }), emulation.claimProcess()]);
  }

  evaluate(code: driver.UserCode): Promise<driver.Evaluated> {
    return evaluate(this.session, code.frameId ?? this.id, code);
  }

  screenshot(request: driver.PictureRequest): Promise<Buffer> {
    return screenshot(this, request);
  }

  /** Firefox shows no chooser to begin with. */
  catchFileChoosers(opened: (chooser: driver.FileChooser) => void): { ready: Promise<unknown>; stop(): void } {
    const stop = this.session.on("input.fileDialogOpened", ({ context, element, multiple }) => {
      const frame = this.frames.get(context);
      if (frame) opened({ multiple, input: () => frame.openWorld().then(() => frame.world?.hold(element?.sharedId)) });
    });
    return { ready: Promise.resolve(), stop };
  }

  async close(): Promise<void> {
    await this.context.session
      .send("browsingContext.close", { context: this.id, promptUnload: false })
      .catch(unlessGone);
    await new Promise((resolve) => this.session.onEnd(resolve));
    this.context.forget(this);
  }

  /** The last one that was read, if the page does not answer. */
  async title(): Promise<string> {
    const reading = this.inSandbox("() => document.title").catch(() => undefined);
    return (this.#title = (await new Deadline(Infinity).atMost(TITLE_PATIENCE_MS, reading)) ?? this.#title);
  }

  async inSandbox(functionDeclaration: string): Promise<string | undefined> {
    const target = { context: this.id, sandbox: SANDBOX };
    const answer = await this.session.send("script.callFunction", { functionDeclaration, target, awaitPromise: false });
    return answer.type === "success" && answer.result.type === "string" ? answer.result.value : undefined;
  }
}
