// The bodies of answers, not yet masked. The browser forgets them when their page is left, so they are read as they end.
import type { BrowserContext } from "../model/context.ts";
import { isFailedRequest } from "../evidence/evidence.ts";
import { headerOf } from "../network/headers.ts";
import type { LoggedRequest } from "../network/request-log.ts";

const ASSET_TYPES = new Set(["Image", "Font", "Stylesheet"]);
const UNREAD_TYPES = new Set(["Script", "Media", "WebSocket", "EventSource"]);
const MOST_SHARED_BYTES = 32 * 1024 * 1024;

export interface Answer {
  bytes: Buffer;
  /** The whole size, of which `bytes` may be the start. */
  size: number;
}

/** Pictures, fonts and styles that earlier attempts on this thread have read, by their address and version. */
const shared = new Map<string, Buffer>();
let sharedBytes = 0;

export const answerHeader = ({ answerHeaders = {} }: LoggedRequest, name: string): string | undefined =>
  headerOf({ headers: answerHeaders }, name);

/** Whether a page can be drawn with it. Icons in a `<use>` come as no particular type. */
export function isAsset(request: LoggedRequest): boolean {
  const isIcons = request.type === "Other" && answerHeader(request, "content-type")?.includes("svg");
  return !isFailedRequest(request) && (ASSET_TYPES.has(request.type) || isIcons === true);
}

function versionOf(request: LoggedRequest): string | undefined {
  const [tag, changed, length] = ["etag", "last-modified", "content-length"].map((name) => answerHeader(request, name));
  return (tag ?? changed) && !request.mocked ? JSON.stringify([request.url, tag, changed, length]) : undefined;
}

async function readAsset(request: LoggedRequest): Promise<Buffer | undefined> {
  const version = versionOf(request);
  const known = version === undefined ? undefined : shared.get(version);
  const bytes = known ?? (await request.readAnswer());
  if (version && bytes?.length && !shared.has(version) && sharedBytes + bytes.length <= MOST_SHARED_BYTES) {
    shared.set(version, bytes);
    sharedBytes += bytes.length;
  }
  return bytes;
}

/** Bodies up to a size in all. The oldest go first, but those of failed requests last. */
export class Shelf {
  readonly answers: Map<LoggedRequest, Answer> = new Map();
  dropped = 0;
  readonly #mostBytes: number;
  readonly #holders = new Map<Buffer, number>();
  #bytes = 0;

  constructor(mostBytes: number) {
    this.#mostBytes = mostBytes;
  }

  put(request: LoggedRequest, answer: Answer): void {
    if (answer.bytes.length > this.#mostBytes) {
      this.dropped++;
      return;
    }
    this.answers.set(request, answer);
    this.#hold(answer.bytes, 1);
    for (const mayHaveFailed of [false, true]) {
      for (const [old, { bytes }] of this.answers) {
        if (this.#bytes <= this.#mostBytes) return;
        if (isFailedRequest(old) && !mayHaveFailed) continue;
        this.answers.delete(old);
        if (this.#hold(bytes, -1) === 0) this.dropped++;
      }
    }
  }

  /** Bytes that several requests share count once. Returns how many hold them now. */
  #hold(bytes: Buffer, change: 1 | -1): number {
    const holders = (this.#holders.get(bytes) ?? 0) + change;
    if (holders === (change > 0 ? 1 : 0)) this.#bytes += change * bytes.length;
    if (holders === 0) this.#holders.delete(bytes);
    else this.#holders.set(bytes, holders);
    return holders;
  }
}

export class Answers {
  readonly assets: Shelf;
  readonly bodies: Shelf;
  readonly #longestBody: number;
  readonly #latestAssets = new Map<string, WeakRef<Buffer>>();
  readonly #reading = new Set<Promise<void>>();

  constructor(limits: { assetBytes: number; bodyBytes: number; longestBody: number }) {
    this.assets = new Shelf(limits.assetBytes);
    this.bodies = new Shelf(limits.bodyBytes);
    this.#longestBody = limits.longestBody;
  }

  /** Call as the request finishes. */
  keep(request: LoggedRequest, context: BrowserContext): void {
    if (request.status === undefined || (UNREAD_TYPES.has(request.type) && !isFailedRequest(request))) return;
    // The hops of a redirect share an id, under which the browser keeps the last one's body.
    if (request.status >= 300 && request.status < 400 && answerHeader(request, "location")) return;
    const reading = isAsset(request) ? this.#keepAsset(request) : this.#keepBody(request, context);
    this.#reading.add(reading);
    void reading.finally(() => this.#reading.delete(reading));
  }

  /** Resolves once the bodies that have been asked for are here. */
  allRead(): Promise<unknown> {
    return Promise.all(this.#reading);
  }

  async #keepAsset(request: LoggedRequest): Promise<void> {
    const read = await readAsset(request);
    if (!read?.length) return;
    const earlier = this.#latestAssets.get(request.url)?.deref();
    const bytes = earlier?.equals(read) ? earlier : read;
    this.#latestAssets.set(request.url, new WeakRef(bytes));
    this.assets.put(request, { bytes, size: bytes.length });
  }

  async #keepBody(request: LoggedRequest, { requests }: BrowserContext): Promise<void> {
    // The log would hold on to every whole body.
    const whole = await (isFailedRequest(request) ? requests.answerOf(request) : request.readAnswer());
    if (!whole?.length) return;
    const bytes = whole.length > this.#longestBody ? Buffer.from(whole.subarray(0, this.#longestBody)) : whole;
    this.bodies.put(request, { bytes, size: whole.length });
  }
}
