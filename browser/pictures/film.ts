import { cpSync, writeFileSync } from "node:fs";
import path from "node:path";
import {
  abandonedFolders,
  claimFolder,
  ensureHomeFolder,
  fileError,
  limitError,
  type Limits,
  messageOf,
  OWNER_FILE,
  removeClaimedFolder,
  writeWhole,
} from "../../base/index.ts";

export const FRAMES_PER_SECOND = 25;
/** The frames and their durations, as ffmpeg reads them. */
export const FRAME_LIST = "frames.ffconcat";
const FOLDER_PREFIX = "snapref-frames-";
/** Nobody wants to watch a page stand still for minutes between two commands. */
const LONGEST_STILL_S = 5;
const LAST_FRAME_S = 1;

const frameName = (tick: number): string => `${String(tick).padStart(7, "0")}.jpg`;

/** The frames of one recording, in a private folder of `recordings/` until they are encoded. */
export class Film {
  readonly folder: string;
  /** Why it ends before it was stopped. */
  cutShort: string | undefined;
  readonly #limits: Limits;
  /** When each frame came, counted in frames. Of several in one tick, the last is kept. */
  readonly #ticks: number[] = [];
  readonly #began = performance.now();
  #bytes = 0;

  /** Also removes the frames that a crashed process left behind. */
  constructor(limits: Limits) {
    const recordings = ensureHomeFolder("recordings");
    try {
      abandonedFolders(path.join(recordings, FOLDER_PREFIX)).forEach(removeClaimedFolder);
      this.folder = claimFolder(path.join(recordings, FOLDER_PREFIX));
    } catch (error) {
      throw fileError("write", recordings, error);
    }
    this.#limits = limits;
  }

  get isEmpty(): boolean {
    return this.#ticks.length === 0;
  }

  /** Never throws: it is called from the browser's events. */
  add(base64Jpeg: string): void {
    if (this.cutShort) return;
    const tick = Math.floor(((performance.now() - this.#began) * FRAMES_PER_SECOND) / 1000);
    const jpeg = Buffer.from(base64Jpeg, "base64");
    const isNew = tick !== this.#ticks.at(-1);
    try {
      if (isNew && this.#bytes > this.#limits.maxRecordingBytes)
        throw limitError("maxRecordingBytes", this.#limits, `its frames took ${this.#bytes} bytes`);
      writeFileSync(path.join(this.folder, frameName(tick)), jpeg);
      if (!isNew) return;
      this.#ticks.push(tick);
      this.#bytes += jpeg.length;
    } catch (error) {
      this.cutShort = `the recording ends early: ${messageOf(error)}`;
    }
  }

  writeList(): void {
    const entries = this.#ticks.map((tick, index) => {
      const next = this.#ticks[index + 1];
      const seconds = next === undefined ? LAST_FRAME_S : Math.min((next - tick) / FRAMES_PER_SECOND, LONGEST_STILL_S);
      return `file ${frameName(tick)}\nduration ${seconds}\n`;
    });
    // ffmpeg honours a duration only when another frame follows.
    const closing = this.#ticks.slice(-1).map((tick) => `file ${frameName(tick)}\n`);
    writeWhole(path.join(this.folder, FRAME_LIST), ["ffconcat version 1.0\n", ...entries, ...closing].join(""));
  }

  /** Copies the frames and their list to a folder of the user's. */
  keepIn(folder: string): void {
    try {
      cpSync(this.folder, folder, { recursive: true, filter: (file) => path.basename(file) !== OWNER_FILE });
    } catch (error) {
      throw fileError("write", folder, error);
    }
  }

  discard(): void {
    removeClaimedFolder(this.folder);
  }
}
