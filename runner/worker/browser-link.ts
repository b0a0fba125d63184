import { Deadline, EnvironmentError, messageOf, type SnaprefError } from "../../base/index.ts";
import { browserOnPipe, firefoxAt } from "../../browser/index.ts";
import { ANSWER_TIMEOUT_MS, type BrowserLink, linkTo } from "../../project/index.ts";
import type { BrowserAddress, FromWorker, ToWorker } from "../pool/protocol.ts";
import { streamOver } from "../pool/relay.ts";

const TRIES = 4;

async function linkAt({ browser: name, endpoint, relay, remote }: BrowserAddress): Promise<BrowserLink> {
  if (name === "chromium" && !relay) return linkTo(endpoint, remote);
  const stream = relay && streamOver(relay);
  const browser = await (stream ? browserOnPipe({ pipe: { input: stream, output: stream } }) : firefoxAt(endpoint));
  return { browser, close: async () => browser.disconnect() };
}

/** A worker's way to the browser that the main thread launched for it. */
export class BrowserLine {
  /** Where the current browser is. */
  address: BrowserAddress | undefined;
  readonly #send: (message: FromWorker) => void;
  #waiting: { resolve(address: BrowserAddress): void; reject(error: SnaprefError): void } | undefined;

  constructor(send: (message: FromWorker) => void) {
    this.#send = send;
  }

  receive(message: Extract<ToWorker, { type: "browser" | "no-browser" }>): void {
    if (message.type === "browser") this.#waiting?.resolve(message.address);
    else this.#waiting?.reject(new EnvironmentError(message.error.message, message.error.hint));
  }

  async connect(lostBecause: string | undefined): Promise<BrowserLink> {
    // A remote browser cannot be replaced, but its connection can.
    let reason = this.address?.remote ? undefined : lostBecause;
    for (let tries = 1; ; tries++) {
      const address = (this.address = await this.#ask(reason));
      try {
        return await Deadline.run(ANSWER_TIMEOUT_MS, "connecting to the browser", () => linkAt(address));
      } catch (thrown) {
        if (tries === TRIES) throw thrown;
        reason = messageOf(thrown);
      }
    }
  }

  /** With a `reason`, asks for another browser in place of the current one. */
  #ask(reason: string | undefined): Promise<BrowserAddress> {
    const broken = this.address && reason !== undefined ? { endpoint: this.address.endpoint, reason } : undefined;
    return new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject };
      this.#send({ type: "need-browser", broken });
    });
  }
}
