import fs from "node:fs";
import path from "node:path";
import { sizeOnDisk } from "../../../base/index.ts";
import type { Download } from "../../driver/browser.ts";
import type { BidiContext } from "./context.ts";

const PROGRESS_MS = 200;

/** Firefox tells only of a download's beginning and end, so its progress is read from the disk. */
export function watchDownloads(context: BidiContext): { ready: Promise<unknown>; end: () => Promise<void> } {
  const { session, scope, setup, events, browser } = context;
  const folder = path.join(setup.downloadFolder, `.incoming-${context.id}`);
  const [coming, finished] = [path.join(folder, "coming"), path.join(folder, "finished")];
  const running = new Map<Download, string>();
  let progress: NodeJS.Timeout | undefined;
  const cancelAll = (): Promise<void> => browser.ownWindow.cancelDownloadsInto(coming).catch(() => {});
  const change = (download: Download, changes: Partial<Download>): void =>
    events.downloadChanged(Object.assign(download, changes));

  /** With several at once, nothing says which file is whose. */
  function tellProgress(): void {
    const [download, other] = running.keys();
    if (download && !other) change(download, { bytes: sizeOnDisk(coming) });
  }

  session.on("browsingContext.downloadWillBegin", ({ context: frameId, navigation, url, suggestedFilename: name }) => {
    if (!context.owns(frameId)) return;
    const cancel = (): void => {
      if (running.delete(download)) void cancelAll().then(() => change(download, { state: "cancelled" }));
    };
    const download: Download = { name, frameId, state: "running", bytes: 0, file: "", cancel };
    running.set(download, `${navigation} ${url}`);
    progress ??= setInterval(tellProgress, PROGRESS_MS).unref();
    events.downloadChanged(download);
  });
  session.on("browsingContext.downloadEnd", (end) => {
    const [download] = [...running].find(([, key]) => key === `${end.navigation} ${end.url}`) ?? [];
    if (!download || !running.delete(download)) return;
    // It is moved at once, or Firefox would call the next file of this name `a(1).csv`.
    const file = path.join(finished, crypto.randomUUID());
    try {
      fs.mkdirSync(finished, { recursive: true });
      fs.renameSync((end.status === "complete" && end.filepath) || "", file);
    } catch {
      return change(download, { state: "cancelled" });
    }
    change(download, { state: "completed", file, bytes: fs.statSync(file).size });
  });
  const downloadBehavior = { type: "allowed", destinationFolder: coming } as const;
  return {
    ready: session.send("browser.setDownloadBehavior", { downloadBehavior, ...scope }),
    async end() {
      clearInterval(progress);
      // A download would outlast its context.
      if (running.size > 0) await cancelAll();
      fs.rm(folder, { recursive: true, force: true }, () => {});
    },
  };
}
