import path from "node:path";
import { Deadline } from "../../base/time/deadline.ts";
import { describeError, SnaprefError } from "../../base/errors.ts";
import { safeFileName, shownPath } from "../../base/files/files.ts";
import type { BrowserContext } from "../../browser/model/context.ts";
import { Camera } from "../../browser/pictures/camera.ts";
import { saveAsMp4, type Size } from "../../browser/pictures/encode.ts";
import type { Film } from "../../browser/pictures/film.ts";
import type { AttemptResult } from "../../dsl/results/result.ts";
import type { SessionSettings } from "../../dsl/step/verb.ts";

const CAMERA_TIMEOUT_MS = 10_000;
const ENCODE_TIMEOUT_MS = 300_000;

type Folders = Pick<SessionSettings, "outputFolder" | "artifactFolder">;

/** `--video` for one attempt: a film for each user, encoded only if the attempt fails. Its own trouble is a warning. */
export class FailureVideos {
  readonly #folders: Folders;
  readonly #rolling = new Map<BrowserContext, Film>();
  readonly #stopped: { film: Film; size: Size; name: string }[] = [];
  readonly #warnings: string[] = [];

  constructor(folders: Folders) {
    this.#folders = folders;
  }

  watch(context: BrowserContext): Promise<void> {
    return this.#try(CAMERA_TIMEOUT_MS, async (deadline) => {
      this.#rolling.set(context, await Camera.of(context).start(deadline));
    });
  }

  async stop(context: BrowserContext, ok: boolean, user: string | undefined): Promise<void> {
    const film = this.#rolling.get(context);
    // A film that is still running is discarded with its context.
    if (!film || ok) return;
    const name = user === undefined ? "video.mp4" : `video-${safeFileName(user)}.mp4`;
    this.#stopped.push({ film, size: context.emulator.settings, name });
    await this.#try(CAMERA_TIMEOUT_MS, (deadline) => Camera.of(context).stop(film, deadline));
  }

  async addTo(attempt: AttemptResult): Promise<void> {
    const { outputFolder, artifactFolder } = this.#folders;
    for (const { film, size, name } of this.#stopped) {
      if (film.cutShort) this.#warnings.push(film.cutShort);
      await this.#try(ENCODE_TIMEOUT_MS, async (deadline) => {
        const file = await saveAsMp4(film, size, path.join(artifactFolder, name), deadline);
        (attempt.attachments ??= []).push({ role: "video", path: shownPath(outputFolder, file) });
      });
    }
    attempt.warnings.push(...this.#warnings);
  }

  async #try(timeoutMs: number, work: (deadline: Deadline) => Promise<void>): Promise<void> {
    await Deadline.run(timeoutMs, "the video", work).catch((thrown: unknown) => {
      this.#warnings.push(`--video: ${describeError(SnaprefError.from(thrown).toData())}`);
    });
  }
}
