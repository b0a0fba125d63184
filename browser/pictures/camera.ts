import type { Deadline } from "../../base/index.ts";
import { requireAbility } from "../driver/abilities.ts";
import type { StartScript } from "../driver/browser.ts";
import type { BrowserContext } from "../model/context.ts";
import { ENTRY_NAME, isNotReady } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import { askAllFrames } from "../targets/frames.ts";
import { Film } from "./film.ts";

const CONCEAL: StartScript = { source: `${ENTRY_NAME}("concealSecrets", "[[]]")`, world: "isolated" };
const LAST_FRAME_PATIENCE_MS = 2000;

/** It is given each picture as a JPEG in base64. */
type Viewer = Pick<Film, "add"> & Partial<Pick<Film, "discard">>;

/** Films whichever tab of a context is the current one. A tab has one screencast, so all viewers share it. */
export class Camera {
  readonly #context: BrowserContext;
  readonly #viewers = new Set<Viewer>();
  /** Resolves once new documents conceal their secrets. */
  #concealing: Promise<unknown> | undefined;
  /** Set once the documents that were already open conceal theirs too. */
  #isRolling = false;
  #leavePage: (() => void) | undefined;

  private constructor(context: BrowserContext) {
    this.#context = context;
  }

  static of(context: BrowserContext): Camera {
    return (context.camera ??= new Camera(context));
  }

  async start(deadline: Deadline): Promise<Film> {
    requireAbility(this.#context.browser.name, "video");
    const film = new Film(this.#context.options.limits);
    await this.show(film, deadline).catch((error: unknown) => {
      film.discard();
      throw error;
    });
    return film;
  }

  /** Until `release`, the viewer gets the pictures, in which fields that hold a secret show dots. */
  async show(viewer: Viewer, deadline: Deadline): Promise<void> {
    const context = this.#context;
    this.#viewers.add(viewer);
    try {
      this.#concealing ??= context.driver.setStartScript("conceal", CONCEAL);
      await deadline.race(context.dialogs.race(this.#concealing));
      await deadline.race(Promise.all(context.pages.map((page) => this.#concealNow(page, deadline))));
    } catch (error) {
      this.release(viewer);
      throw error;
    }
    this.#isRolling = this.#viewers.size > 0;
    this.follow(context.currentPage);
  }

  /** Ends a film on the page as it is now, which the screencast may not have sent yet. */
  async stop(film: Film, deadline: Deadline): Promise<void> {
    const page = this.#context.currentPage;
    try {
      if (!page || page.ended || this.#context.dialogs.current) return;
      const taking = page.driver.screencast?.pictureNow().catch(() => undefined);
      const last = taking && (await deadline.atMost(LAST_FRAME_PATIENCE_MS, taking));
      if (last) film.add(last);
    } finally {
      this.release(film);
    }
  }

  /** Deletes the films that are still running. */
  discard(): void {
    for (const viewer of this.#viewers) {
      this.release(viewer);
      viewer.discard?.();
    }
  }

  follow(page: Page | undefined): void {
    this.#leavePage?.();
    this.#leavePage = undefined;
    if (!page || !this.#isRolling) return;
    this.#leavePage = page.driver.screencast?.start((picture) => {
      for (const viewer of this.#viewers) viewer.add(picture);
    });
  }

  /** Call with the focus on the field: a secret may go into one that does not look secret. */
  async beforeTyping(page: Page, text: string, deadline: Deadline): Promise<void> {
    if (this.#viewers.size > 0 && this.#context.options.redactor.reveals(text))
      await askAllFrames(page, deadline, (world) => world.call("concealFocused"));
  }

  async #concealNow(page: Page, deadline: Deadline): Promise<void> {
    if (page.ended) return;
    const { redactor } = this.#context.options;
    await askAllFrames(page, deadline, async (world) => {
      const fields = await world.call("fieldValues");
      if (isNotReady(fields)) return;
      const nodes = fields.filter(({ value }) => redactor.reveals(value)).map(({ node }) => node);
      await world.call("concealSecrets", nodes);
    });
    // The screencast starts with the frame that is on the screen, so that one has to be replaced first.
    await page.nextDrawn();
  }

  release(viewer: Viewer): void {
    if (!this.#viewers.delete(viewer) || this.#viewers.size > 0) return;
    this.#isRolling = false;
    this.follow(undefined);
    this.#concealing = undefined;
    this.#context.driver.setStartScript("conceal", undefined).catch(() => {});
    for (const page of this.#context.pages)
      for (const frame of page.frames.all()) frame.currentWorld?.post("endConcealing");
  }
}
