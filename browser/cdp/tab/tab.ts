import type { Protocol } from "devtools-protocol";
import { Deadline, SnaprefError } from "../../../base/index.ts";
import { crashError, isGone, unlessGone } from "../../driver/errors.ts";
import type { InputDriver } from "../../driver/input.ts";
import type * as driver from "../../driver/tab.ts";
import type { CdpContext } from "../context/context.ts";
import { STUB } from "../context/emulation.ts";
import { failureOf } from "../context/network.ts";
import { RAW_PROTOCOL } from "../reuse/footprint.ts";
import { autoAttach, type CdpSession } from "../session.ts";
import { evaluate, evaluateHarmlessly } from "./evaluate.ts";
import { CdpFrame, CdpFrames } from "./frames.ts";
import { CdpInput } from "./input.ts";
import { watchPerson } from "./person.ts";
import { fitWindow } from "./window.ts";
import { WORLD_NAME } from "./world.ts";

const HAND_OVER_MS = 500;
const FILM_PICTURE = { format: "jpeg", quality: 92 } as const;

export class CdpTab implements driver.TabDriver {
  readonly id: string;
  readonly openerId: string | undefined;
  readonly main: CdpFrame;
  readonly input: InputDriver;
  /** What the page asked of the popup that it is opening. Chrome tells this just before it hands that over. */
  popupFeatures: string[] = [];
  readonly #context: CdpContext;
  readonly #session: CdpSession;
  /** These three are set by `start`, which is not called for a tab that is closed at once. */
  ready!: Promise<void>;
  frames!: CdpFrames;
  #events!: driver.TabEvents;
  #person: driver.PersonEvents | undefined;
  #picturing: Promise<unknown> | undefined;

  readonly screencast: driver.Screencast = {
    start: (onPicture) => {
      const stopListening = this.#session.on("Page.screencastFrame", ({ sessionId, data, metadata }) => {
        this.#session.post("Page.screencastFrameAck", { sessionId });
        if (metadata.deviceWidth > STUB.width) onPicture(data);
      });
      this.drawWhole().catch(() => {});
      this.#session.post("Page.startScreencast", FILM_PICTURE);
      return () => {
        stopListening();
        this.#session.post("Page.stopScreencast");
      };
    },
    pictureNow: async () => (await this.#session.send("Page.captureScreenshot", FILM_PICTURE)).data,
  };

  constructor(context: CdpContext, session: CdpSession, target: Protocol.Target.TargetInfo) {
    this.#context = context;
    this.#session = session;
    this.id = target.targetId;
    this.openerId = target.openerId;
    this.main = new CdpFrame(this.id, session);
    this.input = new CdpInput(session);
  }

  get protocol(): driver.RawProtocol {
    this.#context.footprint?.distrust(RAW_PROTOCOL);
    return this.#session as unknown as driver.RawProtocol;
  }

  start(target: Protocol.Target.TargetInfo, events: driver.TabEvents): void {
    const session = this.#session;
    this.#events = events;
    this.frames = new CdpFrames(this.main, events.frames);
    session.on("Page.javascriptDialogOpening", ({ type, message, defaultPrompt = "" }) =>
      events.dialogOpened({
        type,
        message,
        defaultPrompt,
        answer: (accept, promptText) => session.send("Page.handleJavaScriptDialog", { accept, promptText }),
      }),
    );
    session.on("Page.javascriptDialogClosed", ({ frameId, result }) =>
      events.dialogClosed(result ? undefined : frameId),
    );
    session.onEnd((reason) => {
      events.dialogClosed();
      if (isGone(reason)) events.closed();
      else events.failed(reason);
    });
    this.ready = this.#prepare(session, target);
  }

  async navigate(url: string): Promise<driver.NavigationStart> {
    const { loaderId, errorText, isDownload } = await this.#session.send("Page.navigate", { url });
    return { documentId: loaderId, failure: errorText ? failureOf(errorText) : undefined, isDownload };
  }

  reload({ bypassCache }: { bypassCache?: boolean }): Promise<unknown> {
    return this.#session.send("Page.reload", { ignoreCache: bypassCache });
  }

  async traverse(direction: -1 | 1): Promise<{ url: string } | undefined> {
    const { entries, currentIndex } = await this.#session.send("Page.getNavigationHistory");
    const entry = entries[currentIndex + direction];
    if (entry) await this.#session.send("Page.navigateToHistoryEntry", { entryId: entry.id }).catch(unlessGone);
    return entry;
  }

  stopLoading(): void {
    this.#session.post("Page.stopLoading");
  }

  bypassCache(bypass: boolean): void {
    this.#session.post("Network.setCacheDisabled", { cacheDisabled: bypass || this.#context.interceptScope === "all" });
  }

  activate(): void {
    this.#session.post("Page.bringToFront");
  }

  evaluate(code: driver.UserCode): Promise<driver.Evaluated> {
    if (code.frameId === undefined) return evaluate(this.#session, code);
    const frame = this.frames.get(code.frameId);
    if (frame?.pageContextId) return evaluate(frame.session, code, frame.pageContextId);
    return Promise.resolve({ thrown: { text: "an error: the element's frame runs no scripts" } });
  }

  async evaluateHarmlessly(code: driver.UserCode): Promise<driver.Evaluated | undefined> {
    if (code.frameId === undefined) return evaluateHarmlessly(this.#session, code);
    const frame = this.frames.get(code.frameId);
    return frame?.pageContextId ? evaluateHarmlessly(frame.session, code, frame.pageContextId) : undefined;
  }

  async screenshot({ area, scale, beyondViewport }: driver.PictureRequest): Promise<Buffer> {
    const taking = this.#session.send("Page.captureScreenshot", {
      format: "png",
      clip: { ...area, scale: scale / this.#context.emulation.device.device_scale_factor },
      captureBeyondViewport: beyondViewport,
      optimizeForSpeed: area.height > 4000,
    });
    this.#picturing = taking.catch(() => {});
    return Buffer.from((await taking).data, "base64");
  }

  catchFileChoosers(opened: (chooser: driver.FileChooser) => void): { ready: Promise<unknown>; stop(): void } {
    const sessions = this.frames.sessions();
    const stops = sessions.map((session) =>
      session.on("Page.fileChooserOpened", (event) => opened(this.#chooserOf(event))),
    );
    const turn = (enabled: boolean): Promise<unknown> =>
      Promise.all(sessions.map((session) => session.send("Page.setInterceptFileChooserDialog", { enabled })));
    return {
      ready: turn(true),
      stop() {
        for (const stop of stops) stop();
        turn(false).catch(() => {});
      },
    };
  }

  async close(): Promise<void> {
    // A tab that hangs must still close.
    await new Deadline(Infinity).atMost(
      HAND_OVER_MS,
      this.#context.handOverProcess(this.#session).catch(() => {}),
    );
    await this.#context.browser.root.send("Target.closeTarget", { targetId: this.id }).catch(unlessGone);
    await new Promise((resolve) => this.#session.onEnd(resolve));
    this.#context.forget(this);
  }

  async drawWhole(): Promise<boolean> {
    // A screenshot ends by giving the surface the size that it had before.
    if (this.#picturing) await this.#picturing;
    return this.#context.emulation.drawWhole(this.#session);
  }

  interruptScript(): void {
    this.#session.post("Runtime.terminateExecution");
  }

  bypassServiceWorker(bypass: boolean): Promise<unknown> {
    return this.#session.send("Network.setBypassServiceWorker", { bypass });
  }

  /** Chrome refuses this for a moment after a commit. Only `back` could tell, so that is ignored. */
  clearHistory(): void {
    this.#session.post("Page.resetNavigationHistory");
  }

  watchPerson(events: driver.PersonEvents): () => void {
    const stop = watchPerson(this.#session, this.id, (this.#person = events));
    return () => {
      this.#person = undefined;
      stop();
    };
  }

  fitWindow(): Promise<() => Promise<unknown>> {
    return fitWindow(this.#context, this.#session);
  }

  async historyIndex(): Promise<number> {
    return (await this.#session.send("Page.getNavigationHistory")).currentIndex;
  }

  #chooserOf({ frameId, backendNodeId, mode }: Protocol.Page.FileChooserOpenedEvent): driver.FileChooser {
    return { multiple: mode === "selectMultiple", input: () => this.#elementIn(frameId, backendNodeId) };
  }

  async #elementIn(frameId: string, backendNodeId: number | undefined): Promise<driver.ElementDriver | undefined> {
    const frame = this.frames.get(frameId);
    if (!frame?.world) await frame?.openWorld().catch(unlessGone);
    return backendNodeId === undefined ? undefined : frame?.world?.resolve(backendNodeId);
  }

  /** Sets up the tab, or one of its out-of-process frames, while it is still paused. */
  async #prepare(session: CdpSession, target: Protocol.Target.TargetInfo): Promise<void> {
    const [context, events] = [this.#context, this.#events];
    const { worldScript: source, reportName } = context.setup;
    const kind = session === this.#session ? "page" : "iframe";
    this.frames.follow(session, target.targetId, target.parentFrameId);
    session.on("Inspector.targetCrashed", () => {
      const crash = crashError(kind === "page" ? "the page" : "a frame of the page");
      session.end(crash);
      events.failed(crash);
    });
    session.on("Page.fileChooserOpened", (event) => {
      events.chooserOpened();
      this.#person?.choosing(this.#chooserOf(event));
    });
    session.on("Page.windowOpen", ({ windowFeatures }) => (this.popupFeatures = windowFeatures));
    session.on("Runtime.bindingCalled", ({ name, payload, executionContextId }) => {
      if (name === reportName) events.reported(payload, this.frames.withWorld(session, executionContextId)?.id);
    });
    session.on("Target.attachedToTarget", ({ sessionId, targetInfo }) => {
      const child = context.browser.connection.session(sessionId);
      if (child && targetInfo.type === "iframe") void this.#prepare(child, targetInfo);
      else if (child) context.adopt(child, targetInfo);
    });
    // A new tab of our own is empty; any other may already hold a document.
    const inherits = kind === "iframe" || target.openerId !== undefined || !["", "about:blank"].includes(target.url);
    try {
      await context.prepare(session, kind, () => [
        session.send("Page.enable", { enableFileChooserOpenedEvent: true }),
        kind === "iframe" && this.drawWhole(),
        inherits &&
          session.send("Page.getFrameTree").then(({ frameTree }) => this.frames.addExisting(frameTree, session)),
        session.send("Page.addScriptToEvaluateOnNewDocument", {
          source,
          worldName: WORLD_NAME,
          runImmediately: inherits,
        }),
        session.send("Runtime.addBinding", { name: reportName, executionContextName: WORLD_NAME }),
        autoAttach(session, ["iframe", "worker"]),
      ]);
    } catch (error) {
      if (!isGone(error)) events.failed(SnaprefError.from(error));
    }
  }
}
