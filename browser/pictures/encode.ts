// Turns a film into MP4 and GIF with the ffmpeg on PATH.
import { spawn } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { type Deadline, EnvironmentError, errorCode, moveToFreeName, SnaprefError } from "../../base/index.ts";
import type { Framed } from "./framing.ts";
import { type Film, FRAME_LIST, FRAMES_PER_SECOND } from "./film.ts";

const SHOWN_STDERR = 1000;
/** The default rounding darkens white a little at each conversion. */
const SCALING = "lanczos+accurate_rnd+full_chroma_int";
const GIF_FRAMES_PER_SECOND = 10;
/** No codec is named: ffmpeg takes H.264 where its build has it, and MPEG-4 elsewhere. */
const AS_MP4 = ["-r", String(FRAMES_PER_SECOND), "-pix_fmt", "yuv420p", "-crf", "20", "-preset", "veryfast"];

export interface Size {
  width: number;
  height: number;
}

/** The MP4's sides have to be even. */
export const evenSize = ({ width, height }: Size): Size => ({
  width: width + (width % 2),
  height: height + (height % 2),
});

/** The viewport may change during a recording, so each frame is fitted in by itself. */
const fitInto = ({ width, height }: Size): string =>
  `scale=${width}:${height}:force_original_aspect_ratio=decrease:force_divisible_by=2:flags=${SCALING}:out_range=tv,format=yuv420p,pad=${width}:${height}:-1:-1,setsar=1`;

/** Works in a folder of its own under the film's, so that no path of the user's meets ffmpeg's syntax. */
export class Encoder {
  readonly #film: Film;
  readonly #deadline: Deadline;
  readonly #searchPath: string | undefined;
  #folder = "";

  constructor(film: Film, deadline: Deadline, searchPath = process.env.PATH) {
    this.#film = film;
    this.#deadline = deadline;
    this.#searchPath = searchPath;
  }

  /** Runs `work` and then deletes the film. If that fails, the frames are kept in `rescue` and the error says so. */
  async use<T>(rescue: string, work: () => Promise<T>): Promise<T> {
    const film = this.#film;
    try {
      if (film.isEmpty) throw new SnaprefError("product", film.cutShort ?? "the recording has no frames");
      film.writeList();
      this.#folder = mkdtempSync(path.join(film.folder, "encoding-"));
      try {
        return await work();
      } catch (thrown) {
        rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
        film.keepIn(rescue);
        const error = SnaprefError.from(thrown);
        error.message = `${error.message}\nthe frames are kept in ${rescue}`;
        throw error;
      }
    } finally {
      film.discard();
    }
  }

  /** This and the methods below work only inside `use`, and return a file that lasts as long. */
  plain(size: Size): Promise<string> {
    const frames = path.join(this.#film.folder, FRAME_LIST);
    return this.#mp4("plain.mp4", ["-f", "concat", "-i", frames, "-vf", fitInto(evenSize(size))]);
  }

  /** The recording, seen through the transparent `screen` of a PNG. */
  async framed(mp4: string, { name, png, width, height, screen }: Framed): Promise<string> {
    writeFileSync(path.join(this.#folder, "frame.png"), png);
    const placed = `scale=${screen.w}:${screen.h}:flags=${SCALING},format=rgb24,pad=${width}:${height}:${screen.x}:${screen.y}`;
    const filter = `[0]${placed},setsar=1[page];[page][1]overlay=format=rgb,scale=flags=${SCALING}`;
    return this.#mp4(`${name}.mp4`, ["-i", mp4, "-i", "frame.png", "-filter_complex", filter]);
  }

  /** In two passes, since one would hold every frame in memory. */
  async gif(mp4: string): Promise<string> {
    const [gif, slower] = [`${mp4}.gif`, `fps=${GIF_FRAMES_PER_SECOND},scale=flags=${SCALING}`];
    await this.#ffmpeg(["-i", mp4, "-vf", `${slower},palettegen`, "-update", "1"], "palette.png");
    const filter = `[0]${slower}[film];[film][1]paletteuse=dither=bayer:bayer_scale=3:diff_mode=rectangle`;
    return this.#ffmpeg(["-i", mp4, "-i", "palette.png", "-filter_complex", filter], gif);
  }

  #mp4(name: string, args: string[]): Promise<string> {
    return this.#ffmpeg([...args, ...AS_MP4, "-movflags", "+faststart"], name);
  }

  async #ffmpeg(args: string[], output: string): Promise<string> {
    const deadline = this.#deadline;
    deadline.throwIfEnded();
    deadline.waitingFor("ffmpeg");
    const child = spawn("ffmpeg", ["-nostdin", "-y", "-loglevel", "error", ...args, output], {
      cwd: this.#folder,
      env: { ...process.env, PATH: this.#searchPath },
      stdio: ["ignore", "ignore", "pipe"],
      windowsHide: true,
    });
    let stderr = "";
    child.stderr.setEncoding("utf8").on("data", (text: string) => (stderr = (stderr + text).slice(-SHOWN_STDERR)));
    const stopWatching = deadline.onEnd(() => child.kill("SIGKILL"));
    const ending = new Promise<number | string | null>((resolve, reject) => {
      child.on("error", (error) => reject(notStarted(error)));
      child.on("close", (code, signal) => resolve(code ?? signal));
    });
    const status = await deadline.race(ending).finally(stopWatching);
    const file = path.resolve(this.#folder, output);
    if (status === 0 && existsSync(file)) return file;
    const said = stderr.trim().toWellFormed() || "it wrote no video and gave no reason";
    throw new EnvironmentError(`ffmpeg failed (${status}): ${stderr.length < SHOWN_STDERR ? "" : "… "}${said}`);
  }
}

function notStarted(error: Error): SnaprefError {
  return new EnvironmentError(
    errorCode(error) === "ENOENT"
      ? "no video was made: ffmpeg is not on PATH"
      : `ffmpeg did not start: ${error.message}`,
    `install ffmpeg; then \`ffmpeg -i ${FRAME_LIST} -pix_fmt yuv420p recording.mp4\` among the kept frames makes the video`,
  );
}

/** Writes a film as one MP4 and returns its path. */
export function saveAsMp4(film: Film, size: Size, file: string, deadline: Deadline): Promise<string> {
  const rescue = `${file.replace(/\.mp4$/, "")}-frames`;
  const encoder = new Encoder(film, deadline);
  return encoder.use(rescue, async () => moveToFreeName(await encoder.plain(size), file));
}
