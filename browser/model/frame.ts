import { unlessGone } from "../driver/errors.ts";
import type { FrameDriver } from "../driver/tab.ts";
import type { LoggedRequest } from "../network/request-log.ts";
import type { NotReady, PageApi } from "./page-api.ts";
import type { Page } from "./page.ts";
import { DOCUMENT_GONE, type World } from "./world.ts";

/** A navigation that has not committed yet. Not every request starts: `mailto:` links and cancelled ones do not. */
export interface PendingNavigation {
  url: string;
  started: boolean;
}

/** A tab's top document or an iframe, as the browser's events describe it. `FrameTree` keeps it up to date. */
export class Frame {
  readonly page: Page;
  readonly driver: FrameDriver;
  readonly id: string;
  parent: Frame | undefined;
  readonly children = new Set<Frame>();
  url = "about:blank";
  /** The document is the browser's error page for `url`. */
  unreachable = false;
  /** The ids of its newest documents, the current one last. */
  documentIds: string[] = [];
  pending: PendingNavigation | undefined;
  /** Counts navigations, those within the document too. */
  navigations = 0;
  currentWorld: World | undefined;
  /** A new document that the next step should let finish parsing. */
  fresh = false;
  /** It has left a call unanswered for a while, and is not asked again until it answers. */
  busy = false;

  constructor(page: Page, driver: FrameDriver) {
    this.page = page;
    this.driver = driver;
    this.id = driver.id;
  }

  /** Differs for each document that the frame loads. */
  get documentId(): string | undefined {
    return this.documentIds.at(-1);
  }

  /** The request that brought the document. */
  get request(): LoggedRequest | undefined {
    return this.page.context.requests.ofDocument(this.documentId);
  }

  /** Undefined while the frame is between documents. */
  async world(): Promise<World | undefined> {
    if (!this.currentWorld) await this.page.context.dialogs.unblocked(() => this.driver.openWorld()).catch(unlessGone);
    return this.currentWorld;
  }

  /** Calls into whichever document the frame holds now. */
  async call<Method extends keyof PageApi>(
    method: Method,
    ...args: Parameters<PageApi[Method]>
  ): Promise<Awaited<ReturnType<PageApi[Method]>> | NotReady> {
    const world = this.currentWorld ?? (await this.world());
    return world ? world.call(method, ...args) : DOCUMENT_GONE;
  }
}
