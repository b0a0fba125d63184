import type * as Bidi from "webdriver-bidi-protocol";
import { documentOrigin } from "../../driver/network.ts";
import type { FrameDriver, FrameEvents, Thrown } from "../../driver/tab.ts";
import type { BidiSession } from "../connection.ts";
import type { BidiTab } from "./tab.ts";
import { asException, BidiWorld, SHALLOW, thrownBy } from "./world.ts";

const ERROR_PAGE = /^about:(neterror|certerror|blocked|httpsonlyerror)/;
const CRASH_PAGE = /^about:(tab|frame)crashed/;

export class BidiFrame implements FrameDriver {
  readonly id: string;
  readonly parentId: string | undefined;
  readonly tab: BidiTab;
  readonly session: BidiSession;
  world: BidiWorld | undefined;
  url = "about:blank";
  /** The one that has started and not ended. */
  navigation: { id: string | null; url: string } | undefined;

  constructor(tab: BidiTab, id: string, parentId?: string) {
    this.tab = tab;
    this.session = tab.session;
    this.id = id;
    this.parentId = parentId;
  }

  /** Firefox does not say which process a frame is in. Only one from another origin can be in another. */
  get isSeparate(): boolean {
    const parent = this.parentId === undefined ? undefined : this.tab.frames.get(this.parentId);
    return (
      parent !== undefined &&
      (parent.isSeparate || (this.url.startsWith("http") && documentOrigin(this.url) !== documentOrigin(parent.url)))
    );
  }

  async openWorld(): Promise<void> {
    if (!this.world) this.renewWorld();
  }

  renewWorld(): void {
    this.tab.events.frames.worldChanged(this.id, (this.world = new BidiWorld(this)));
  }

  async runInPage(expression: string): Promise<Thrown | undefined> {
    const answer = await this.session
      .send("script.evaluate", {
        expression,
        target: { context: this.id },
        awaitPromise: true,
        serializationOptions: SHALLOW,
      })
      .catch(asException);
    return answer.type === "exception" ? thrownBy(answer.exceptionDetails) : undefined;
  }
}

/** A tab's frames and their navigations. Late events of an old navigation come too, so each is matched by its id. */
export class BidiFrames {
  readonly #tab: BidiTab;
  readonly #frames = new Map<string, BidiFrame>();
  readonly #events: FrameEvents;

  constructor(tab: BidiTab, events: FrameEvents, onCrash: (frame: BidiFrame) => void) {
    this.#tab = tab;
    this.#events = events;
    this.#frames.set(tab.id, tab.main);
    const { session } = tab;
    const inFrame =
      <Event extends { context: string | null }>(work: (frame: BidiFrame, event: Event) => void) =>
      (event: Event): void => {
        const frame = this.get(event.context ?? "");
        if (frame) work(frame, event);
      };
    const ended = inFrame((frame, { navigation }: { context: string | null; navigation: string | null }) => {
      if (!navigation || frame.navigation?.id !== navigation) return;
      frame.navigation = undefined;
      events.navigationEnded(frame.id);
    });
    const withinDocument = inFrame((frame, { url }: { context: string; url: string }) =>
      events.navigatedWithinDocument(frame.id, (frame.url = url)),
    );
    session.on(
      "browsingContext.navigationStarted",
      inFrame((frame, { navigation: id, url }) => {
        frame.navigation = { id, url };
        events.navigationStarted(frame.id, url);
      }),
    );
    session.on(
      "browsingContext.navigationCommitted",
      inFrame((frame, event) => (CRASH_PAGE.test(event.url) ? onCrash(frame) : this.#committed(frame, event))),
    );
    session.on("browsingContext.fragmentNavigated", withinDocument);
    session.on("browsingContext.historyUpdated", withinDocument);
    session.on("browsingContext.navigationFailed", ended);
    session.on("browsingContext.navigationAborted", ended);
    session.on("browsingContext.downloadWillBegin", ended);
    // "No content" leaves the document where it is, and Firefox says nothing more.
    session.on("network.responseStarted", (event) => [204, 205].includes(event.response.status) && ended(event));
    session.on("network.fetchError", (event) => {
      if (event.navigation && ["cancelled", "blocked"].includes(tab.context.network.failureIn(event).kind))
        ended(event);
    });
    session.on("browsingContext.contextDestroyed", ({ context }) => context !== tab.id && this.#remove(context));
  }

  get count(): number {
    return this.#frames.size;
  }

  get(id: string): BidiFrame | undefined {
    return this.#frames.get(id);
  }

  add(id: string, parentId: string): void {
    if (!this.get(parentId)) return;
    const frame = new BidiFrame(this.#tab, id, parentId);
    this.#frames.set(id, frame);
    this.#events.attached(frame);
  }

  #committed(frame: BidiFrame, { navigation, url: loaded }: Bidi.BrowsingContext.NavigationInfo): void {
    const unreachable = ERROR_PAGE.test(loaded);
    const url = unreachable ? (new URL(loaded).searchParams.get("u") ?? frame.navigation?.url ?? loaded) : loaded;
    const id = (unreachable && frame.navigation?.id) || navigation || crypto.randomUUID();
    for (const child of this.#childrenOf(frame.id)) this.#remove(child.id);
    Object.assign(frame, { url, navigation: undefined });
    frame.renewWorld();
    this.#events.committed(frame.id, { id, url, origin: unreachable ? "null" : documentOrigin(url), unreachable });
  }

  #childrenOf(id: string): BidiFrame[] {
    return [...this.#frames.values()].filter(({ parentId }) => parentId === id);
  }

  #remove(id: string): void {
    for (const child of this.#childrenOf(id)) this.#remove(child.id);
    if (this.#frames.delete(id)) this.#events.detached(id);
  }
}
