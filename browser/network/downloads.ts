import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import type { Protocol } from "devtools-protocol";
import type { Deadline } from "../../base/time/deadline.ts";
import { SnaprefError } from "../../base/errors.ts";
import { moveToFreeName } from "../../base/files/files.ts";
import { limitError } from "../../base/limits.ts";
import { head } from "../../base/text.ts";
import type { BrowserContext } from "../model/context.ts";

const LARGEST_TEXT_BYTES = 1024 * 1024;
const BEGIN_PATIENCE_MS = 2000;
const REMOTE_REMEDY =
  "fetch the file with a `request` step, or share the output folder with the browser under the same path";

interface Download {
  guid: string;
  name: string;
  state: "inProgress" | "completed" | "canceled";
  refusal?: SnaprefError;
}

export interface DownloadedFile {
  name: string;
  size: number;
  sha256: string;
  path: string;
  /** The content, for a UTF-8 file of up to 1 MiB; otherwise empty. */
  text: string;
}

export async function describeFile(file: string, name: string): Promise<DownloadedFile> {
  const { size } = fs.statSync(file);
  const hash = createHash("sha256");
  await pipeline(fs.createReadStream(file), hash);
  return {
    name,
    size,
    sha256: hash.digest("hex"),
    path: file,
    text: size <= LARGEST_TEXT_BYTES ? textOf(fs.readFileSync(file)) : "",
  };
}

function textOf(bytes: Buffer): string {
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8";
  const text = new TextDecoder(encoding).decode(bytes);
  return text.includes("\0") ? "" : text;
}

/** A context's downloads. The browser writes each under a random name; a step that waits for one gives it its own. */
export class Downloads {
  /** The files that steps have waited for. */
  readonly kept: { name: string; path: string }[] = [];
  readonly #context: BrowserContext;
  readonly #all: Download[] = [];
  readonly #stopListening: (() => void)[] = [];
  /** Frames of tabs that have closed count too: a popup that only downloads closes at once. */
  readonly #frameIds = new Set<string>();
  /** How many answers were files to save. */
  #announced = 0;

  constructor(context: BrowserContext) {
    this.#context = context;
  }

  /** How many have begun; pass it to `next` later. */
  get total(): number {
    return this.#all.length;
  }

  namesSince(total: number): string[] {
    return this.#all.slice(total).map(({ name }) => name);
  }

  get #folder(): string {
    return path.resolve(this.#context.options.downloadFolder);
  }

  async enable(): Promise<void> {
    const { root } = this.#context.browser.connection;
    this.#context.onPage((page) => void this.#frameIds.add(page.targetId));
    this.#context.onSession((session) => void session.on("Network.responseReceived", (event) => this.#announce(event)));
    this.#stopListening.push(
      root.on("Browser.downloadWillBegin", (event) => this.#begin(event)),
      root.on("Browser.downloadProgress", (event) => this.#progress(event)),
    );
    await root.send("Browser.setDownloadBehavior", {
      behavior: "allowAndName",
      browserContextId: this.#context.id,
      downloadPath: this.#folder,
      eventsEnabled: true,
    });
  }

  /** As `total`, once the files that earlier steps asked for have begun: the browser tells of that only after their answer. */
  async settledTotal(deadline: Deadline): Promise<number> {
    const haveBegun = (): boolean => this.total >= this.#announced;
    if (!haveBegun() && !(await deadline.atMost(BEGIN_PATIENCE_MS, this.#context.changes.until(deadline, haveBegun))))
      this.#announced = 0;
    return this.total;
  }

  #announce({ type, response: { status, headers } }: Protocol.Network.ResponseReceivedEvent): void {
    const isAttachment = ([name, value]: [string, string]): boolean =>
      name.toLowerCase() === "content-disposition" && /^attachment/i.test(value);
    if (type === "Document" && status === 200 && Object.entries(headers).some(isAttachment)) this.#announced++;
  }

  /** Waits for the download after the first `total` to end, and keeps it at `destination` or under its own name. */
  async next(total: number, deadline: Deadline, destination?: string): Promise<DownloadedFile> {
    const { changes, dialogs } = this.#context;
    const waitFor = <T>(check: () => T | undefined | false): Promise<T> =>
      changes.until(deadline, () => {
        if (this.#context.broken) throw this.#context.broken;
        return check();
      });
    deadline.waitingFor("a download to begin");
    const download = await waitFor(() => {
      if (!this.#all[total]) dialogs.throwIfOpen();
      return this.#all[total];
    });
    const name = this.#context.show(download.name);
    deadline.waitingFor(`the download of ${name} to end`);
    await waitFor(() => download.state !== "inProgress");
    if (download.refusal) throw download.refusal;
    const { remote } = this.#context.browser;
    if (download.state === "canceled") {
      const hint = `a remote browser also gives up when it cannot write to ${this.#folder}: ${REMOTE_REMEDY}`;
      throw new SnaprefError("transport", `the download of ${name} broke off before its end`, remote ? { hint } : {});
    }
    const received = path.join(this.#folder, download.guid);
    if (remote && !fs.existsSync(received)) {
      throw new SnaprefError("usage", `${name} was saved on the remote browser's machine, where it cannot be read`, {
        hint: REMOTE_REMEDY,
      });
    }
    const fileName = this.#context.options.redactor
      .text(download.name)
      .replace(/[\\/:*?"<>|\p{Cc}]/gu, "_")
      .replace(/^\.+/, "");
    const kept = moveToFreeName(received, destination ?? path.join(this.#folder, head(fileName, 200) || "download"));
    this.kept.push({ name: download.name, path: kept });
    return describeFile(kept, download.name);
  }

  /** Removes what no step asked for. */
  dispose(): void {
    for (const stop of this.#stopListening) stop();
    for (const { guid } of this.#all) {
      for (const name of [guid, `${guid}.crdownload`]) fs.rm(path.join(this.#folder, name), { force: true }, () => {});
    }
  }

  #begin({ frameId, guid, suggestedFilename }: Protocol.Browser.DownloadWillBeginEvent): void {
    const page = this.#context.pages.find(({ frames }) => frames.get(frameId));
    if (!page && !this.#frameIds.has(frameId)) return;
    this.#all.push({ guid, name: suggestedFilename, state: "inProgress" });
    page?.frames.cancelNavigation(frameId);
    this.#context.changes.notify();
  }

  #progress({ guid, state, receivedBytes, totalBytes }: Protocol.Browser.DownloadProgressEvent): void {
    const download = this.#all.find((candidate) => candidate.guid === guid);
    if (!download) return;
    const { limits } = this.#context.options;
    const size = Math.max(receivedBytes, totalBytes);
    if (size > limits.maxDownloadBytes && !download.refusal) {
      download.refusal = limitError("maxDownloadBytes", limits, `the download has at least ${size} bytes`);
      this.#context.browser.connection.root.post("Browser.cancelDownload", {
        guid,
        browserContextId: this.#context.id,
      });
    }
    download.state = state;
    this.#context.changes.notify();
  }
}
