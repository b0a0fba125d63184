import fs from "node:fs";
import path from "node:path";
import type { Download } from "../../driver/browser.ts";
import type { BidiContext } from "./context.ts";

/** Firefox tells of no progress and cannot cancel, so a file that is too large is noticed only when it has come. */
export function watchDownloads(context: BidiContext): { ready: Promise<unknown>; end: () => void } {
  const { session, scope, setup, events } = context;
  const folder = path.join(setup.downloadFolder, `.incoming-${context.id}`);
  const running: { download: Download; key: string }[] = [];
  session.on("browsingContext.downloadWillBegin", ({ context: frameId, navigation, url, suggestedFilename }) => {
    if (!context.owns(frameId)) return;
    const download: Download = { name: suggestedFilename, frameId, state: "running", bytes: 0, file: "", cancel() {} };
    running.push({ download, key: `${navigation} ${url}` });
    events.downloadChanged(download);
  });
  session.on("browsingContext.downloadEnd", (end) => {
    const at = running.findIndex(({ key }) => key === `${end.navigation} ${end.url}`);
    const [{ download } = {}] = at < 0 ? [] : running.splice(at, 1);
    if (!download) return;
    if (end.status !== "complete" || !end.filepath)
      return events.downloadChanged(Object.assign(download, { state: "cancelled" }));
    // Otherwise Firefox would call the next file of this name `a(1).csv`.
    const file = path.join(folder, crypto.randomUUID());
    try {
      fs.renameSync(end.filepath, file);
      Object.assign(download, { state: "completed", file, bytes: fs.statSync(file).size });
    } catch {
      Object.assign(download, { state: "cancelled" });
    }
    events.downloadChanged(download);
  });
  const downloadBehavior = { type: "allowed", destinationFolder: folder } as const;
  return {
    ready: session.send("browser.setDownloadBehavior", { downloadBehavior, ...scope }),
    end: () => fs.rm(folder, { recursive: true, force: true }, () => {}),
  };
}
