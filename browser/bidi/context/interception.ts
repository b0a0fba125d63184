import { STATUS_CODES } from "node:http";
import type * as Bidi from "webdriver-bidi-protocol";
import type { InterceptScope } from "../../driver/browser.ts";
import type { PausedRequest } from "../../driver/network.ts";
import type { BidiContext } from "./context.ts";
import { headOf } from "./network.ts";

const listed = (headers: Record<string, string>): Bidi.Network.Header[] =>
  Object.entries(headers).flatMap(([name, lines]) =>
    lines.split("\n").map((value) => ({ name, value: { type: "string", value } })),
  );

/** Firefox pauses the requests of every context or of none, so each context lets go of those that it has no use for. */
export class BidiInterception {
  readonly #context: BidiContext;
  #scope: InterceptScope = "none";
  #intercept: Promise<{ intercept: string }> | undefined;

  constructor(context: BidiContext) {
    const { session, events } = context;
    this.#context = context;
    session.on("network.beforeRequestSent", (event) => {
      if (event.isBlocked && context.owns(event.context)) void this.#decide(event);
    });
    const asked = new Set<string>();
    session.on("network.authRequired", ({ isBlocked, context: frameId, request: { request, url }, response }) => {
      if (!isBlocked || !context.owns(frameId)) return;
      // A second challenge means that the credentials are wrong. The page then gets the 401.
      const isAgain = asked.delete(request);
      if (isAgain) events.credentialsRefused(url);
      const credentials = isAgain || response.status === 407 ? undefined : events.credentialsFor(url);
      if (!credentials) return session.post("network.continueWithAuth", { request, action: "cancel" });
      asked.add(request);
      session.post("network.continueWithAuth", {
        request,
        action: "provideCredentials",
        credentials: { type: "password", ...credentials },
      });
    });
  }

  async setScope(scope: InterceptScope): Promise<unknown> {
    const { root } = this.#context.browser;
    // What the cache answers is never paused. This too holds for every context.
    const changesCache = (scope === "all") !== (this.#scope === "all");
    const cacheBehavior = scope === "all" ? "bypass" : "default";
    this.#scope = scope;
    const unwanted = scope === "none" ? this.#intercept : undefined;
    this.#intercept =
      scope === "none"
        ? undefined
        : (this.#intercept ?? root.send("network.addIntercept", { phases: ["beforeRequestSent"] }));
    return Promise.all([
      this.#intercept,
      unwanted?.then((id) => root.send("network.removeIntercept", id)),
      changesCache && root.send("network.setCacheBehavior", { cacheBehavior }),
    ]);
  }

  end(): void {
    this.setScope("none").catch(() => {});
  }

  async #decide(event: Bidi.Network.BeforeRequestSentParameters): Promise<void> {
    const { session, events, network } = this.#context;
    const [{ request, bodySize }, head] = [event.request, headOf(event)];
    const isWanted = this.#scope === "documents" ? head.type === "Document" : this.#scope !== "none";
    if (!isWanted || !/^https?:/.test(head.url)) return session.post("network.continueRequest", { request });
    const paused: PausedRequest = {
      ...head,
      id: request,
      body: bodySize ? (await network.read(request, "request"))?.toString() : "",
      proceed: ({ headers } = {}) =>
        session.post("network.continueRequest", { request, headers: headers && listed(headers) }),
      fail(kind) {
        network.refused.set(request, kind);
        session.post("network.failRequest", { request });
      },
      answer: ({ status, headers, body }) =>
        session.post("network.provideResponse", {
          request,
          statusCode: status,
          reasonPhrase: STATUS_CODES[status] ?? "Mocked",
          headers: listed(headers),
          body: { type: "base64", value: body.toString("base64") },
        }),
    };
    events.requestPaused(paused);
  }
}
