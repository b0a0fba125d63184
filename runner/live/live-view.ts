// Which of a test's tabs a person sees, its pictures, and what they do not show.
import { Deadline, Queue, SnaprefError } from "../../base/index.ts";
import { type BrowserContext, Camera, type Page, screenOf } from "../../browser/index.ts";
import type { Session } from "../../dsl/index.ts";
import type { TestNews } from "./messages.ts";
import type { LiveState } from "./protocol.ts";

const PATIENCE_MS = 5000;

export class LiveView {
  /** The user whose current tab is shown. */
  user: string | undefined;
  readonly #session: Session;
  readonly #tell: (news: TestNews) => void;
  readonly #more: () => Partial<LiveState>;
  readonly #viewer = { add: (jpeg: string): void => this.#tell({ type: "picture", jpeg }) };
  readonly #changes = new Queue();
  #filmed: BrowserContext | undefined;
  #measured: { page: Page; viewport: LiveState["viewport"] } | undefined;
  #told = "";

  constructor(session: Session, tell: (news: TestNews) => void, more: () => Partial<LiveState>) {
    this.#session = session;
    this.#tell = tell;
    this.#more = more;
  }

  get context(): BrowserContext | undefined {
    return this.#session.contexts.get(this.user);
  }

  get page(): Page {
    const page = this.context?.currentPage;
    if (!page) throw new SnaprefError("usage", "the test has no tab open");
    if (page.ended) throw page.ended;
    return page;
  }

  show(id: string): void {
    for (const [user, context] of this.#session.contexts) {
      const page = context.pages.find((open) => open.id === id);
      if (!page) continue;
      this.user = user;
      context.select(page);
    }
  }

  /** Never rejects: a page that cannot be filmed now, as behind a dialog, is tried again at the next change. */
  film(isWanted: boolean): Promise<void> {
    return this.#changes.inTurn(async () => {
      const context = isWanted ? this.context : undefined;
      if (context === this.#filmed) return;
      this.#filmed?.camera?.release(this.#viewer);
      this.#filmed = undefined;
      if (!context || context.dialogs.current) return;
      await Deadline.run(PATIENCE_MS, "the live view", (deadline) =>
        deadline.race(Camera.of(context).show(this.#viewer, deadline)),
      ).then(
        () => (this.#filmed = context),
        () => context.camera?.release(this.#viewer),
      );
    });
  }

  /** A phone shows a page that was made for a desktop zoomed out, and then has more CSS pixels than its own. */
  async measure(): Promise<void> {
    const page = this.context?.currentPage;
    const screen = page && this.context?.emulator.settings.mobile ? await screenOf(page).catch(() => {}) : undefined;
    this.#measured = page && screen ? { page, viewport: { width: screen.w, height: screen.h } } : undefined;
  }

  /** Tells of the state, if it has changed. */
  publish(): void {
    const state = this.#state();
    const text = JSON.stringify(state ?? null);
    if (text !== this.#told) this.#tell({ type: "state", state });
    this.#told = text;
  }

  #state(): LiveState | undefined {
    const { context } = this;
    const page = context?.currentPage;
    if (!context || !page) return undefined;
    const { width, height } = context.emulator.settings;
    const dialog = context.dialogs.current;
    return {
      tabs: [...this.#session.contexts].flatMap(([user, each]) =>
        each.pages.map(({ id, url }) => ({ id, url: each.showUrl(url), user })),
      ),
      shown: page.id,
      viewport: this.#measured?.page === page ? this.#measured.viewport : { width, height },
      dialog: dialog && {
        type: dialog.type,
        message: context.show(dialog.message, 2000),
        defaultPrompt: context.show(dialog.defaultPrompt, 2000),
      },
      ...this.#more(),
    };
  }
}
