import fs from "node:fs";
import path from "node:path";
import type { ContextEvents, Download } from "../../driver/browser.ts";
import type { CdpSession } from "../session.ts";

const STATES = { inProgress: "running", completed: "completed", canceled: "cancelled" } as const;

export interface DownloadWatch {
  isRunning(): boolean;
  /** Stops listening, and deletes the files that are left. */
  end(): void;
}

/**
 * Chrome tells of every context's downloads together, so `owns` picks them by frame. It names each file after the
 * download's id.
 */
export function watchDownloads(
  root: CdpSession,
  context: { id: string | undefined; folder: string; owns(frameId: string): boolean },
  events: ContextEvents,
): DownloadWatch {
  const downloads = new Map<string, Download>();
  const stops = [
    root.on("Browser.downloadWillBegin", ({ frameId, guid, suggestedFilename: name }) => {
      if (!context.owns(frameId)) return;
      const cancel = (): void => root.post("Browser.cancelDownload", { guid, browserContextId: context.id });
      const file = path.join(context.folder, guid);
      const download: Download = { name, frameId, state: "running", bytes: 0, file, cancel };
      downloads.set(guid, download);
      events.downloadChanged(download);
    }),
    root.on("Browser.downloadProgress", ({ guid, state, receivedBytes, totalBytes }) => {
      const download = downloads.get(guid);
      const progress = { state: STATES[state], bytes: Math.max(receivedBytes, totalBytes) };
      if (download) events.downloadChanged(Object.assign(download, progress));
    }),
  ];
  return {
    isRunning: () => [...downloads.values()].some(({ state }) => state === "running"),
    end() {
      for (const stop of stops) stop();
      for (const { file } of downloads.values())
        for (const name of [file, `${file}.crdownload`]) fs.rm(name, { force: true }, () => {});
    },
  };
}
