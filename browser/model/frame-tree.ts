import type { FrameDriver, FrameEvents, LoadedDocument, WorldDriver } from "../driver/tab.ts";
import { Frame } from "./frame.ts";
import type { Page } from "./page.ts";
import { World } from "./world.ts";

const REMEMBERED_DOCUMENTS = 20;

/** A tab's frames, their documents and their navigations, kept up to date by the driver's events. */
export class FrameTree implements FrameEvents {
  readonly main: Frame;
  readonly #page: Page;
  readonly #frames = new Map<string, Frame>();

  constructor(page: Page) {
    this.#page = page;
    this.main = new Frame(page, page.driver.main);
    this.#frames.set(this.main.id, this.main);
  }

  get(id: string): Frame | undefined {
    return this.#frames.get(id);
  }

  all(): Frame[] {
    return [...this.#frames.values()];
  }

  /** The frame's navigation ended without a new document, as one to a download does. */
  cancelNavigation(id: string): void {
    this.#change(id, (frame) => (frame.pending = undefined));
  }

  attached(driver: FrameDriver, url?: string): void {
    const frame = this.get(driver.id) ?? new Frame(this.#page, driver);
    this.#frames.set(frame.id, frame);
    frame.parent ??= this.get(driver.parentId ?? "");
    frame.parent?.children.add(frame);
    if (url !== undefined && frame.navigations === 0) frame.url = url;
  }

  detached(id: string): void {
    this.#change(id, (frame) => {
      frame.parent?.children.delete(frame);
      frame.currentWorld = undefined;
      frame.pending = undefined;
      this.#frames.delete(id);
    });
  }

  navigationRequested(id: string, url: string): void {
    this.#change(id, (frame) => (frame.pending ??= { url, started: false }));
  }

  navigationStarted(id: string, url?: string): void {
    this.#change(id, (frame) => {
      if (url !== undefined) frame.pending = { url, started: true };
      else if (frame.pending) frame.pending.started = true;
    });
  }

  navigationEnded(id: string): void {
    if (this.get(id)?.pending?.started) this.cancelNavigation(id);
  }

  committed(id: string, document: LoadedDocument): void {
    this.#page.context.noteOrigin(document.origin);
    this.#change(id, (frame) => {
      frame.url = document.url;
      frame.unreachable = document.unreachable;
      frame.documentIds = [...frame.documentIds.slice(-REMEMBERED_DOCUMENTS), document.id];
      frame.pending = undefined;
      frame.fresh = true;
      frame.navigations++;
    });
  }

  navigatedWithinDocument(id: string, url: string): void {
    this.#change(id, (frame) => {
      frame.url = url;
      frame.navigations++;
      if (frame.pending && (!frame.pending.started || frame.pending.url === url)) frame.pending = undefined;
    });
  }

  worldChanged(id: string, world: WorldDriver | undefined): void {
    const frame = this.get(id);
    if (frame) frame.currentWorld = world && new World(frame, world);
    if (world) this.#page.context.changes.notify();
  }

  #change(id: string, change: (frame: Frame) => unknown): void {
    const frame = this.get(id);
    if (frame) change(frame);
    this.#page.context.changes.notify();
  }
}
