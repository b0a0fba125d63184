import path from "node:path";
import { Deadline, describeError, safeFileName, shownPath, SnaprefError } from "../../base/index.ts";
import { type BrowserContext, Camera, type Film, saveAsMp4, type Size } from "../../browser/index.ts";
import type { AttemptResult, Call, Observer } from "../../dsl/index.ts";

const CAMERA_TIMEOUT_MS = 10_000;
const ENCODE_TIMEOUT_MS = 300_000;

/**
 * `--video` for one attempt. Each user is recorded, and the video is encoded only if the attempt fails. A failure to
 * record is only a warning.
 */
export class FailureVideos implements Observer {
  readonly #rolling = new Map<BrowserContext, Film>();
  readonly #stopped: { film: Film; size: Size; file: string }[] = [];
  readonly #warnings: string[] = [];

  contextOpened(context: BrowserContext): Promise<void> {
    return this.#try(CAMERA_TIMEOUT_MS, async (deadline) => {
      this.#rolling.set(context, await Camera.of(context).start(deadline));
    });
  }

  async afterPlaybook({ session, settings, log }: Call): Promise<void> {
    // A film that is still running is discarded with its context.
    for (const [user, context] of log.ok ? [] : session.contexts) {
      const film = this.#rolling.get(context);
      if (!film) continue;
      const file = path.join(
        settings.artifactFolder,
        user === undefined ? "video.mp4" : `video-${safeFileName(user)}.mp4`,
      );
      this.#stopped.push({ film, size: context.emulator.settings, file });
      await this.#try(CAMERA_TIMEOUT_MS, (deadline) => Camera.of(context).stop(film, deadline));
    }
  }

  async addTo(attempt: AttemptResult, outputFolder: string): Promise<void> {
    for (const { film, size, file } of this.#stopped) {
      if (film.cutShort) this.#warnings.push(film.cutShort);
      await this.#try(ENCODE_TIMEOUT_MS, async (deadline) => {
        const saved = await saveAsMp4(film, size, file, deadline);
        (attempt.attachments ??= []).push({ role: "video", path: shownPath(outputFolder, saved) });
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
