import path from "node:path";
import { SnaprefError, unusedPath } from "../base/index.ts";
import { type BrowserContext, Camera, drawFrames, Encoder, evenSize, type Film, type Size } from "../browser/index.ts";
import { callerEnv, type StepContext } from "../dsl/index.ts";
import { type NewArtifact, readPack, writePack } from "./manifest.ts";
import { videoFormats } from "./presets.ts";
import { describePack, type Pack, type PackFields, packFolder, takeStills } from "./shot.ts";

/** Each context's running recording, with the fields that `start` was given. */
const running = new WeakMap<BrowserContext, { film: Film; fields: PackFields }>();

export async function startRecording(fields: PackFields, context: StepContext): Promise<{ recording: true }> {
  const { context: browser } = await context.page();
  if (running.has(browser))
    throw new SnaprefError("usage", "a recording is already running", { hint: "`record stop` ends it" });
  if (fields.output !== undefined) readPack(fields.output);
  running.set(browser, { film: await Camera.of(browser).start(context.deadline), fields });
  return { recording: true };
}

/** Until the film is stopped, a failure leaves it running, so that `stop` can be tried again. */
export async function stopRecording(given: PackFields, context: StepContext): Promise<Pack> {
  const { deadline, policy } = context;
  const browser = await context.browser();
  const recording = running.get(browser);
  if (!recording) throw new SnaprefError("usage", "no recording is running", { hint: "`record start` begins one" });
  const { film, fields: first } = recording;
  // The caller of `stop` may have fewer grants than the caller of `start`, so the folder is checked again.
  if (given.output === undefined && first.output !== undefined) policy.checkPath(first.output, "write");
  const fields = { ...first, ...given };
  const folder = packFolder(fields, context);
  const earlier = readPack(folder);
  const page = await context.page();
  page.throwIfUnusable();
  const inherited = earlier && { theme: earlier.theme, preset: earlier.presets, caption: earlier.caption };
  const { description, look } = await describePack(page, {
    ...inherited,
    ...(earlier?.caption && { title: earlier.title }),
    ...fields,
  });
  if (earlier && fields.title === undefined) description.title = earlier.title;
  const size = evenSize(browser.emulator.settings);
  // The frame is drawn once for the whole video, while the page may navigate, so it shows only the host.
  const address = look.address.replace(/\/.*/, "");
  const requests = videoFormats(description.presets).map((format) => ({ ...format, ...look, address, screen: size }));
  const frames = await drawFrames(browser, requests, deadline);

  running.delete(browser);
  await Camera.of(browser).stop(film, deadline);
  if (film.cutShort) context.note({ warnings: [film.cutShort] });
  const encoder = new Encoder(film, deadline, callerEnv(policy, "PATH"));
  const manifest = await encoder.use(unusedFramesFolder(folder), async () => {
    if (!earlier?.artifacts.some(({ kind }) => kind === "png")) {
      const wanted = { presets: description.presets, look, mobile: fields.mobile };
      writePack(folder, description, await takeStills(page, wanted, deadline));
    }
    const mp4 = await encoder.plain(size);
    const videos = [video("raw", "recording", "mp4", size, mp4)];
    if (frames.length === 0) videos.push(video("raw", "recording", "gif", size, await encoder.gif(mp4)));
    for (const frame of frames) {
      const framed = await encoder.framed(mp4, frame);
      videos.push(video("framed", frame.name, "mp4", frame, framed));
      videos.push(video("framed", frame.name, "gif", frame, await encoder.gif(framed)));
    }
    return writePack(folder, description, videos);
  });
  const attached = manifest.artifacts.filter(({ kind }) => kind === "mp4");
  context.note({ attachments: attached.map((file) => ({ role: "video", path: path.join(folder, file.path) })) });
  return { path: folder, ...manifest };
}

function video(
  folder: NewArtifact["folder"],
  role: string,
  kind: "mp4" | "gif",
  size: Size,
  file: string,
): NewArtifact {
  return { folder, role, kind, width: size.width, height: size.height, content: file };
}

function unusedFramesFolder(pack: string): string {
  return unusedPath((number) => path.join(pack, "raw", number === 1 ? "frames" : `frames-${number}`));
}
