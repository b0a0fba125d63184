import type { Deadline } from "../../base/index.ts";
import type { StartScript } from "../driver/browser.ts";
import { unsupported } from "../driver/errors.ts";
import type { BrowserContext } from "../model/context.ts";
import { ENTRY_NAME, isNotReady } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import { askAllFrames } from "../targets/frames.ts";
import { Film } from "./film.ts";

const CONCEAL: StartScript = { source: `${ENTRY_NAME}("concealSecrets", "[[]]")`, world: "isolated" };
const LAST_FRAME_PATIENCE_MS = 2000;

/** Films whichever tab of a context is the current one. A tab has one screencast, so all films share it. */
export class Camera {
  readonly #context: BrowserContext;
  readonly #films = new Set<Film>();
  /** Resolves once new documents conceal their secrets. */
  #concealing: Promise<unknown> | undefined;
  #leavePage: (() => void) | undefined;

  private constructor(context: BrowserContext) {
    this.#context = context;
  }

  static of(context: BrowserContext): Camera {
    return (context.camera ??= new Camera(context));
  }

  async start(deadline: Deadline): Promise<Film> {
    const context = this.#context;
    if (context.pages.some(({ driver }) => !driver.screencast)) throw unsupported("record a video");
    const film = new Film(context.options.limits);
    this.#films.add(film);
    try {
      this.#concealing ??= context.driver.setStartScript("conceal", CONCEAL);
      await deadline.race(context.dialogs.race(this.#concealing));
      await deadline.race(Promise.all(context.pages.map((page) => this.#concealNow(page, deadline))));
    } catch (error) {
      this.#release(film);
      film.discard();
      throw error;
    }
    this.follow(context.currentPage);
    return film;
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
      this.#release(film);
    }
  }

  /** Deletes the films that are still running. */
  discard(): void {
    for (const film of this.#films) {
      this.#release(film);
      film.discard();
    }
  }

  follow(page: Page | undefined): void {
    this.#leavePage?.();
    this.#leavePage = undefined;
    if (!page || this.#films.size === 0) return;
    this.#leavePage = page.driver.screencast?.start((picture) => {
      for (const film of this.#films) film.add(picture);
    });
  }

  /** Call with the focus on the field: a secret may go into one that does not look secret. */
  async beforeTyping(page: Page, text: string, deadline: Deadline): Promise<void> {
    if (this.#films.size > 0 && this.#context.options.redactor.reveals(text))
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

  #release(film: Film): void {
    if (!this.#films.delete(film) || this.#films.size > 0) return;
    this.follow(undefined);
    this.#concealing = undefined;
    this.#context.driver.setStartScript("conceal", undefined).catch(() => {});
    for (const page of this.#context.pages)
      for (const frame of page.frames.all()) frame.currentWorld?.post("endConcealing");
  }
}
