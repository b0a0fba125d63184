// Contexts that are made while the playbooks still load, each with a tab, so that the first tests find a renderer running.
import type { SpareContexts } from "../../driver/browser.ts";
import { crashError } from "../../driver/errors.ts";
import type { CdpBrowser } from "../browser.ts";
import type { Target } from "../reuse/footprint.ts";

/** A context that nobody has used. */
export interface UnusedContext {
  id: string;
  /** Its first tab, if that was opened ahead of need. It stays paused until it is prepared. */
  tab?: Target;
}

export class Spares implements SpareContexts {
  readonly #browser: CdpBrowser;
  /** Undefined for one that could not be made. */
  readonly #ordered: Promise<UnusedContext | undefined>[] = [];
  #isTooLate = false;

  constructor(browser: CdpBrowser) {
    this.#browser = browser;
  }

  order(count: number): void {
    // The full browser would show their windows.
    if (this.#isTooLate || !this.#browser.isHeadlessShell || this.#browser.remote) return;
    this.#isTooLate = true;
    for (let made = 0; made < count; made++) this.#ordered.push(this.#make().catch(() => undefined));
  }

  discard(): void {
    for (const making of this.#ordered.splice(0))
      void making.then((spare) => spare && this.#browser.dropContext(spare.id));
  }

  /** A spare context if one will do, and otherwise a new one. */
  async take(proxy: string | undefined): Promise<UnusedContext> {
    this.#isTooLate = true;
    const spare = proxy || this.#browser.wasHandedOut ? undefined : await this.#ordered.shift();
    return spare ?? { id: await this.#createContext(proxy) };
  }

  async #make(): Promise<UnusedContext> {
    const { contexts, root } = this.#browser;
    const spare: UnusedContext = { id: await this.#createContext(undefined) };
    contexts.set(spare.id, {
      adopt(session, info) {
        spare.tab = { session, info };
        session.on("Inspector.targetCrashed", () => session.end(crashError("the page")));
      },
    });
    await root.send("Target.createTarget", { url: "about:blank", browserContextId: spare.id });
    return spare;
  }

  async #createContext(proxy: string | undefined): Promise<string> {
    const { browserContextId } = await this.#browser.root.send("Target.createBrowserContext", {
      disposeOnDetach: true,
      ...(proxy && { proxyServer: proxy, proxyBypassList: "<-loopback>" }),
    });
    return browserContextId;
  }
}
