import type { Protocol } from "devtools-protocol";
import type { CdpSession } from "../cdp/session.ts";
import { Frame } from "./frame.ts";
import { WORLD_NAME } from "./page-api.ts";
import type { Page } from "./page.ts";
import { World } from "./world.ts";

/** Follows a tab's frames, their documents and their navigations, across all the processes that hold them. */
export class FrameTree {
  readonly main: Frame;
  readonly #page: Page;
  readonly #frames = new Map<string, Frame>();

  constructor(page: Page, targetId: string, session: CdpSession) {
    this.#page = page;
    this.main = new Frame(page, targetId, session);
    this.#frames.set(targetId, this.main);
  }

  get(id: string): Frame | undefined {
    return this.#frames.get(id);
  }

  all(): Frame[] {
    return [...this.#frames.values()];
  }

  /** Listens to the session of the tab, or of the out-of-process frame `rootId`. */
  follow(session: CdpSession, rootId: string, parentId: string | undefined): void {
    this.#place(rootId, parentId, session);
    session.on("Page.frameAttached", ({ frameId, parentFrameId }) => void this.#place(frameId, parentFrameId, session));
    session.on("Page.frameNavigated", ({ frame }) => this.#committed(frame, session));
    session.on("Page.frameDetached", ({ frameId, reason }) =>
      // A frame that moves to another process lives on, but its children do not.
      this.#change(frameId, (frame) => {
        if (reason !== "swap") this.#remove(frame);
        else for (const child of frame.children) if (child.session === session) this.#remove(child);
      }),
    );
    this.#followNavigations(session);
    this.#followWorlds(session);
  }

  /** Takes in frames that were there before we listened, as a popup's first document is. */
  addExisting({ frame, childFrames = [] }: Protocol.Page.FrameTree, session: CdpSession): void {
    const known = this.#frames.get(frame.id) ?? this.#place(frame.id, frame.parentId, session);
    if (known.navigations === 0 && frame.url.length > 1) known.url = frame.url + (frame.urlFragment ?? "");
    for (const child of childFrames) this.addExisting(child, session);
  }

  /** The frame's navigation ended without a new document, as one to a download does. */
  cancelNavigation(frameId: string): void {
    this.#change(frameId, (frame) => (frame.pending = undefined));
  }

  #followNavigations(session: CdpSession): void {
    session.on("Page.frameRequestedNavigation", ({ frameId, url, disposition }) => {
      if (disposition === "currentTab") this.#change(frameId, (frame) => (frame.pending ??= { url, started: false }));
    });
    session.on("Page.frameStartedNavigating", ({ frameId, url, navigationType }) => {
      if (!/samedocument/i.test(navigationType))
        this.#change(frameId, (frame) => (frame.pending = { url, started: true }));
    });
    session.on("Page.frameStartedLoading", ({ frameId }) =>
      this.#change(frameId, (frame) => frame.pending && (frame.pending.started = true)),
    );
    session.on("Page.frameStoppedLoading", ({ frameId }) => {
      if (this.#frames.get(frameId)?.pending?.started) this.cancelNavigation(frameId);
    });
    session.on("Page.navigatedWithinDocument", ({ frameId, url }) =>
      this.#change(frameId, (frame) => {
        frame.url = url;
        frame.navigations++;
        if (frame.pending && (!frame.pending.started || frame.pending.url === url)) frame.pending = undefined;
      }),
    );
    session.on("Page.javascriptDialogClosed", ({ frameId, result }) => {
      if (!result && this.#page.context.dialogs.current?.type === "beforeunload") this.cancelNavigation(frameId);
    });
  }

  #followWorlds(session: CdpSession): void {
    const dropWorlds = (ended: (world: World) => boolean): void => {
      for (const frame of this.#frames.values()) {
        if (frame.currentWorld?.session === session && ended(frame.currentWorld)) frame.currentWorld = undefined;
      }
    };
    session.on("Runtime.executionContextCreated", ({ context }) => {
      const { frameId = "", isDefault } = (context.auxData ?? {}) as { frameId?: string; isDefault?: boolean };
      this.#change(frameId, (frame) => {
        if (isDefault) frame.pageContextId = context.uniqueId;
        else if (context.name === WORLD_NAME) frame.currentWorld = new World(frame, session, context);
      });
    });
    session.on("Runtime.executionContextDestroyed", ({ executionContextUniqueId }) =>
      dropWorlds((world) => world.id === executionContextUniqueId),
    );
    session.on("Runtime.executionContextsCleared", () => dropWorlds(() => true));
    session.onEnd(() => dropWorlds(() => true));
  }

  #committed(document: Protocol.Page.Frame, session: CdpSession): void {
    const frame = this.#place(document.id, document.parentId, session);
    for (const child of frame.children) this.#remove(child);
    frame.url = document.unreachableUrl ?? document.url + (document.urlFragment ?? "");
    frame.unreachable = document.unreachableUrl !== undefined;
    frame.loaders = [...frame.loaders.slice(-20), document.loaderId];
    frame.pending = undefined;
    frame.fresh = true;
    frame.navigations++;
    this.#page.context.noteOrigin(document.securityOrigin);
    this.#page.context.changes.notify();
  }

  #place(id: string, parentId: string | undefined, session: CdpSession): Frame {
    const frame = this.#frames.get(id) ?? new Frame(this.#page, id, session);
    this.#frames.set(id, frame);
    frame.session = session;
    frame.parent ??= this.#frames.get(parentId ?? "");
    frame.parent?.children.add(frame);
    return frame;
  }

  #remove(frame: Frame): void {
    for (const child of frame.children) this.#remove(child);
    frame.parent?.children.delete(frame);
    frame.currentWorld = undefined;
    frame.pending = undefined;
    this.#frames.delete(frame.id);
  }

  #change(id: string, change: (frame: Frame) => unknown): void {
    const frame = this.#frames.get(id);
    if (frame) change(frame);
    this.#page.context.changes.notify();
  }
}
