import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { type Deadline, head, limitError, moveToFreeName, SnaprefError } from "../../base/index.ts";
import type { Download } from "../driver/browser.ts";
import type { ResponseHead } from "../driver/network.ts";
import type { BrowserContext } from "../model/context.ts";
import { headerOf } from "./headers.ts";

const LARGEST_TEXT_BYTES = 1024 * 1024;
const BEGIN_PATIENCE_MS = 2000;
const REMOTE_REMEDY =
  "fetch the file with a `request` step, or share the output folder with the browser under the same path";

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

/** A context's downloads. A step that waits for one moves it from where the browser put it to its own name. */
export class Downloads {
  /** The files that steps have waited for. */
  readonly kept: { name: string; path: string }[] = [];
  readonly #context: BrowserContext;
  readonly #all: Download[] = [];
  /** The errors of those that were over the limit. */
  readonly #tooLarge = new Map<Download, SnaprefError>();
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

  get folder(): string {
    return path.resolve(this.#context.options.downloadFolder);
  }

  /** As `total`, once the files that earlier steps asked for have begun: the browser tells of that only after their answer. */
  async settledTotal(deadline: Deadline): Promise<number> {
    const haveBegun = (): boolean => this.total >= this.#announced;
    if (!haveBegun() && !(await deadline.atMost(BEGIN_PATIENCE_MS, this.#context.changes.until(deadline, haveBegun))))
      this.#announced = 0;
    return this.total;
  }

  /** Hears of each answer to a request for a document. */
  noteDocument(response: ResponseHead): void {
    if (response.status === 200 && /^attachment/i.test(headerOf(response, "content-disposition") ?? ""))
      this.#announced++;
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
    await waitFor(() => download.state !== "running");
    const tooLarge = this.#tooLarge.get(download);
    if (tooLarge) throw tooLarge;
    const { remote } = this.#context.browser;
    if (download.state === "cancelled") {
      const hint = `a remote browser also gives up when it cannot write to ${this.folder}: ${REMOTE_REMEDY}`;
      throw new SnaprefError("transport", `the download of ${name} broke off before its end`, remote ? { hint } : {});
    }
    if (remote && !fs.existsSync(download.file)) {
      throw new SnaprefError("usage", `${name} was saved on the remote browser's machine, where it cannot be read`, {
        hint: REMOTE_REMEDY,
      });
    }
    const fileName = this.#context.options.redactor
      .text(download.name)
      .replace(/[\\/:*?"<>|\p{Cc}]/gu, "_")
      .replace(/^\.+/, "");
    const kept = moveToFreeName(
      download.file,
      destination ?? path.join(this.folder, head(fileName, 200) || "download"),
    );
    this.kept.push({ name: download.name, path: kept });
    return describeFile(kept, download.name);
  }

  changed(download: Download): void {
    const { pages, options, changes } = this.#context;
    if (!this.#all.includes(download)) {
      this.#all.push(download);
      for (const { frames } of pages) frames.cancelNavigation(download.frameId);
    }
    if (download.bytes > options.limits.maxDownloadBytes && !this.#tooLarge.has(download)) {
      const size = `the download has at least ${download.bytes} bytes`;
      this.#tooLarge.set(download, limitError("maxDownloadBytes", options.limits, size));
      download.cancel();
    }
    changes.notify();
  }
}
