import type { Protocol } from "devtools-protocol";
import type { Deadline } from "../../base/time/deadline.ts";
import type { CdpSession } from "../cdp/session.ts";
import type { BrowserContext } from "../model/context.ts";
import { ENTRY_NAME, isNotReady, WORLD_NAME } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import { askAllFrames } from "../targets/frames.ts";
import { Film } from "./film.ts";

const PICTURE = { format: "jpeg", quality: 92 } as const;
const LAST_FRAME_PATIENCE_MS = 2000;

/** Films whichever tab of a context is the current one. Chrome has one screencast a tab, so all films share it. */
export class Camera {
  readonly #context: BrowserContext;
  readonly #films = new Set<Film>();
  /** The start-up script that conceals secrets in each target's new documents. */
  readonly #scripts = new Map<CdpSession, Promise<{ identifier: string } | undefined>>();
  #leavePage: (() => void) | undefined;

  private constructor(context: BrowserContext) {
    this.#context = context;
    context.onSession((session, kind) => {
      if (kind !== "worker" && this.#films.size > 0) void this.#concealInNewDocuments(session);
    });
  }

  static of(context: BrowserContext): Camera {
    return (context.camera ??= new Camera(context));
  }

  async start(deadline: Deadline): Promise<Film> {
    const context = this.#context;
    const film = new Film(context.options.limits);
    this.#films.add(film);
    try {
      await deadline.race(
        context.inEverySession((session, kind) =>
          kind === "worker" ? undefined : this.#concealInNewDocuments(session),
        ),
      );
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
      const taking = page.session.send("Page.captureScreenshot", PICTURE).catch(() => undefined);
      const last = await deadline.atMost(LAST_FRAME_PATIENCE_MS, taking);
      if (last) film.add(last.data);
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
    const { session } = page;
    const stopListening = session.on("Page.screencastFrame", (frame: Protocol.Page.ScreencastFrameEvent) => {
      session.post("Page.screencastFrameAck", { sessionId: frame.sessionId });
      for (const film of this.#films) film.add(frame.data);
    });
    this.#context.emulator.drawWhole(session).catch(() => {});
    session.post("Page.startScreencast", PICTURE);
    this.#leavePage = () => {
      stopListening();
      session.post("Page.stopScreencast");
    };
  }

  /** Call with the focus on the field: a secret may go into one that does not look secret. */
  async beforeTyping(page: Page, text: string, deadline: Deadline): Promise<void> {
    if (this.#films.size > 0 && this.#context.options.redactor.reveals(text))
      await askAllFrames(page, deadline, (world) => world.call("concealFocused"));
  }

  #concealInNewDocuments(session: CdpSession): Promise<unknown> {
    const known = this.#scripts.get(session);
    if (known) return known;
    const request = { source: `${ENTRY_NAME}("concealSecrets", "[[]]")`, worldName: WORLD_NAME };
    const adding = session.send("Page.addScriptToEvaluateOnNewDocument", request).catch(() => undefined);
    this.#scripts.set(session, adding);
    return adding;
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
    for (let frames = 0; frames < 2; frames++) await page.main.call("nextFrame");
  }

  #release(film: Film): void {
    if (!this.#films.delete(film) || this.#films.size > 0) return;
    this.follow(undefined);
    for (const [session, adding] of this.#scripts)
      void adding.then((script) => script && session.post("Page.removeScriptToEvaluateOnNewDocument", script));
    this.#scripts.clear();
    for (const page of this.#context.pages)
      for (const frame of page.frames.all()) frame.currentWorld?.post("endConcealing");
  }
}
