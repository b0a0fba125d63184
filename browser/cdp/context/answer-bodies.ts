// The bodies of answers. Chrome keeps them in the page, so they are gone as soon as that is left.
import type { CdpSession } from "../session.ts";

/** In base64 characters. */
const LONGEST_STREAMED = 1024 * 1024;

interface Stream {
  /** What had come before the stream began. Undefined if it could not begin. */
  start: Promise<string | undefined>;
  parts: string[];
  length: number;
  isWhole: boolean;
}

export class AnswerBodies {
  readonly #session: CdpSession;
  readonly #streams = new Map<string, Stream>();

  /** Make it before listening for the end of requests, so that it hears first. */
  constructor(session: CdpSession) {
    this.#session = session;
    session.on("Network.dataReceived", ({ requestId, data }) => {
      const stream = this.#streams.get(requestId);
      if (!stream || !data) return;
      stream.length += data.length;
      if (stream.length <= LONGEST_STREAMED) stream.parts.push(data);
      else this.#streams.delete(requestId);
    });
    session.on("Network.loadingFinished", ({ requestId }) => {
      const stream = this.#streams.get(requestId);
      if (stream) stream.isWhole = true;
      this.#streams.delete(requestId);
    });
    session.on("Network.loadingFailed", ({ requestId }) => this.#streams.delete(requestId));
  }

  /** A `streamed` answer is sent here as it comes, for a page that leaves the moment it has read it. */
  readerOf(requestId: string, { streamed }: { streamed: boolean }): () => Promise<Buffer | undefined> {
    const stream = streamed ? (this.#streams.get(requestId) ?? this.#begin(requestId)) : undefined;
    return async () => {
      const start = stream?.isWhole ? await stream.start : undefined;
      if (stream && start !== undefined) {
        const bytes = Buffer.concat([start, ...stream.parts].map((part) => Buffer.from(part, "base64")));
        if (bytes.length > 0) return bytes;
      }
      const answer = await this.#session.send("Network.getResponseBody", { requestId }).catch(() => undefined);
      return answer && Buffer.from(answer.body, answer.base64Encoded ? "base64" : "utf8");
    };
  }

  #begin(requestId: string): Stream {
    const start = this.#session.send("Network.streamResourceContent", { requestId }).then(
      ({ bufferedData }) => bufferedData,
      () => undefined,
    );
    const stream = { start, parts: [], length: 0, isWhole: false };
    this.#streams.set(requestId, stream);
    return stream;
  }
}
