import type { Protocol } from "devtools-protocol";
import type { FrameDriver, FrameEvents, Thrown } from "../../driver/tab.ts";
import type { CdpSession } from "../session.ts";
import { CdpWorld, thrownBy, WORLD_NAME } from "./world.ts";

/** Only the console's helpers can list listeners, and only those of the world that they run in. Diagrams act at the press. */
const markListeners = (eventType: string): string => `try { (function mark(root) {
  for (const element of root.querySelectorAll("*")) {
    if (element.shadowRoot) mark(element.shadowRoot);
    if (/^(A|BUTTON|INPUT|SELECT|TEXTAREA|OPTION|SCRIPT)$/.test(element.tagName)) continue;
    const { click, mousedown, pointerdown } = getEventListeners(element);
    if (click || (element.ownerSVGElement && (mousedown || pointerdown)))
      element.dispatchEvent(new Event("${eventType}", { composed: true }));
  }
})(document) } catch {}`;

export class CdpFrame implements FrameDriver {
  readonly id: string;
  parentId: string | undefined;
  /** The session of the process that holds its document. */
  session: CdpSession;
  world: CdpWorld | undefined;
  /** The id of the page's own JavaScript context. */
  pageContextId: string | undefined;
  readonly #tabSession: CdpSession;

  constructor(id: string, tabSession: CdpSession) {
    this.id = id;
    this.session = this.#tabSession = tabSession;
  }

  get isSeparate(): boolean {
    return this.session !== this.#tabSession;
  }

  openWorld(): Promise<unknown> {
    return this.session.send("Page.createIsolatedWorld", { frameId: this.id, worldName: WORLD_NAME });
  }

  async runInPage(expression: string): Promise<Thrown | undefined> {
    const { session, pageContextId: uniqueContextId } = this;
    if (uniqueContextId === undefined) return undefined;
    const { exceptionDetails } = await session.send("Runtime.evaluate", {
      expression,
      uniqueContextId,
      awaitPromise: true,
    });
    return exceptionDetails && thrownBy(exceptionDetails);
  }

  markClickListeners(eventType: string): void {
    const { session, pageContextId: uniqueContextId } = this;
    const expression = markListeners(eventType);
    if (uniqueContextId)
      session.post("Runtime.evaluate", { expression, uniqueContextId, includeCommandLineAPI: true, silent: true });
  }
}

/** Makes one stream of frame events out of those of all the processes that hold a tab's frames. */
export class CdpFrames {
  readonly #main: CdpFrame;
  readonly #frames = new Map<string, CdpFrame>();
  readonly #events: FrameEvents;

  constructor(main: CdpFrame, events: FrameEvents) {
    this.#main = main;
    this.#events = events;
    this.#frames.set(main.id, main);
  }

  get(id: string): CdpFrame | undefined {
    return this.#frames.get(id);
  }

  withWorld(session: CdpSession, numericId: number): CdpFrame | undefined {
    return [...this.#frames.values()].find(({ world }) => world?.session === session && world.numericId === numericId);
  }

  sessions(): CdpSession[] {
    return [...new Set([...this.#frames.values()].map(({ session }) => session))];
  }

  /** Listens to the session of the tab, or of the out-of-process frame `rootId`. */
  follow(session: CdpSession, rootId: string, parentId: string | undefined): void {
    this.#place(rootId, parentId, session);
    session.on("Page.frameAttached", ({ frameId, parentFrameId }) => this.#place(frameId, parentFrameId, session));
    session.on("Page.frameNavigated", ({ frame }) => this.#committed(frame, session));
    session.on("Page.frameDetached", ({ frameId, reason }) => {
      if (reason !== "swap") return this.#remove(frameId);
      // A frame that moves to another process lives on, but its children do not.
      for (const child of this.#childrenOf(frameId)) if (child.session === session) this.#remove(child.id);
    });
    this.#followNavigations(session);
    this.#followWorlds(session);
  }

  /** Takes in frames that were there before we listened, as a popup's first document is. */
  addExisting({ frame, childFrames = [] }: Protocol.Page.FrameTree, session: CdpSession): void {
    const url = frame.url.length > 1 ? frame.url + (frame.urlFragment ?? "") : undefined;
    this.#place(frame.id, frame.parentId, this.get(frame.id)?.session ?? session, url);
    for (const child of childFrames) this.addExisting(child, session);
  }

  #followNavigations(session: CdpSession): void {
    const events = this.#events;
    session.on("Page.frameRequestedNavigation", ({ frameId, url, disposition }) => {
      if (disposition === "currentTab") events.navigationRequested(frameId, url);
    });
    session.on("Page.frameStartedNavigating", ({ frameId, url, navigationType }) => {
      if (!/samedocument/i.test(navigationType)) events.navigationStarted(frameId, url);
    });
    session.on("Page.frameStartedLoading", ({ frameId }) => events.navigationStarted(frameId));
    session.on("Page.frameStoppedLoading", ({ frameId }) => events.navigationEnded(frameId));
    session.on("Page.navigatedWithinDocument", ({ frameId, url }) => events.navigatedWithinDocument(frameId, url));
  }

  #followWorlds(session: CdpSession): void {
    const dropWorlds = (id?: string): void => {
      for (const frame of this.#frames.values())
        if (frame.world?.session === session && frame.world.id === (id ?? frame.world.id))
          this.#setWorld(frame, undefined);
    };
    session.on("Runtime.executionContextCreated", ({ context }) => {
      const { frameId = "", isDefault } = (context.auxData ?? {}) as { frameId?: string; isDefault?: boolean };
      const frame = this.get(frameId);
      if (frame && isDefault) frame.pageContextId = context.uniqueId;
      else if (frame && context.name === WORLD_NAME) this.#setWorld(frame, new CdpWorld(session, context));
    });
    session.on("Runtime.executionContextDestroyed", (event) => dropWorlds(event.executionContextUniqueId));
    session.on("Runtime.executionContextsCleared", () => dropWorlds());
    session.onEnd(() => dropWorlds());
  }

  #setWorld(frame: CdpFrame, world: CdpWorld | undefined): void {
    frame.world = world;
    this.#events.worldChanged(frame.id, world);
  }

  #committed(document: Protocol.Page.Frame, session: CdpSession): void {
    const { id, loaderId, unreachableUrl, securityOrigin: origin } = document;
    this.#place(id, document.parentId, session);
    for (const child of this.#childrenOf(id)) this.#remove(child.id);
    const url = unreachableUrl ?? document.url + (document.urlFragment ?? "");
    this.#events.committed(id, { id: loaderId, url, origin, unreachable: unreachableUrl !== undefined });
  }

  #place(id: string, parentId: string | undefined, session: CdpSession, url?: string): void {
    const frame = this.get(id) ?? new CdpFrame(id, this.#main.session);
    this.#frames.set(id, frame);
    frame.session = session;
    frame.parentId ??= parentId;
    this.#events.attached(frame, url);
  }

  #childrenOf(id: string): CdpFrame[] {
    return [...this.#frames.values()].filter(({ parentId }) => parentId === id);
  }

  #remove(id: string): void {
    for (const child of this.#childrenOf(id)) this.#remove(child.id);
    this.#frames.delete(id);
    this.#events.detached(id);
  }
}
