import { setTimeout as sleep } from "node:timers/promises";
import type * as Bidi from "webdriver-bidi-protocol";
import { notInFirefox } from "../../driver/abilities.ts";
import type { PictureRequest, Screencast } from "../../driver/tab.ts";
import type { Point } from "../../model/page-api.ts";
import { isRefusal } from "../connection.ts";
import type { BidiTab } from "./tab.ts";

type CaptureParameters = Bidi.BrowsingContext.CaptureScreenshotParameters;

const PAUSE_BETWEEN_PICTURES_MS = 120;

/** Each new pixel is the mean of the old ones that it covers. */
async function resized(png: Buffer, width: number, height: number): Promise<Buffer> {
  const { PNG } = await import("pngjs");
  const [from, to] = [PNG.sync.read(png), new PNG({ width, height })];
  const span = (at: number, size: number, oldSize: number): [number, number] => {
    const start = Math.floor((at * oldSize) / size);
    return [start, Math.max(start + 1, Math.floor(((at + 1) * oldSize) / size))];
  };
  for (let pixel = 0; pixel < width * height; pixel++) {
    const [[left, right], [top, bottom]] = [
      span(pixel % width, width, from.width),
      span(Math.floor(pixel / width), height, from.height),
    ];
    for (let channel = 0; channel < 4; channel++) {
      let sum = 0;
      for (let y = top; y < bottom; y++)
        for (let x = left; x < right; x++) sum += from.data[(y * from.width + x) * 4 + channel] ?? 0;
      to.data[pixel * 4 + channel] = Math.round(sum / ((right - left) * (bottom - top)));
    }
  }
  return PNG.sync.write(to);
}

/** Firefox counts from where the scrolling starts, and cuts off what lies to the left of that or above it. */
async function clipFor(
  tab: BidiTab,
  { area, scroll, beyondViewport }: PictureRequest,
): Promise<Pick<CaptureParameters, "origin" | "clip">> {
  if (!beyondViewport)
    return { origin: "viewport", clip: { type: "box", ...area, x: area.x - scroll.x, y: area.y - scroll.y } };
  const { x, y } = JSON.parse(
    (await tab.inSandbox("() => JSON.stringify({ x: scrollX, y: scrollY })")) ?? "{}",
  ) as Point;
  if (Math.abs(x - scroll.x) + Math.abs(y - scroll.y) >= 1)
    throw notInFirefox("a picture beyond the viewport of a page that overflows to the left or the top");
  return { origin: "document", clip: { type: "box", ...area } };
}

/** Firefox pictures in device pixels, and has no option to scale. */
export async function screenshot(tab: BidiTab, request: PictureRequest): Promise<Buffer> {
  const { area, scale } = request;
  const { data } = await tab.session
    .send("browsingContext.captureScreenshot", { context: tab.id, ...(await clipFor(tab, request)) })
    .catch((error: unknown) =>
      isRefusal(error, /^unable to capture screen|^unsupported operation/) ? { data: "" } : Promise.reject(error),
    );
  const png = Buffer.from(data, "base64");
  const [width, height] = [Math.max(1, Math.round(area.width * scale)), Math.max(1, Math.round(area.height * scale))];
  return png.length === 0 || Math.abs(png.readUInt32BE(16) - width) <= 1 ? png : resized(png, width, height);
}

/** Firefox sends no pictures by itself, so they are taken one after another. That serves a live view, but not a video. */
export function screencastOf({ session, id: context }: BidiTab): Screencast {
  const format = { type: "image/jpeg", quality: 0.85 };
  const pictureNow = async (): Promise<string> =>
    (await session.send("browsingContext.captureScreenshot", { context, format })).data;
  return {
    pictureNow,
    start(onPicture) {
      let isOn = true;
      const isWanted = (): boolean => isOn && !session.ended;
      void (async () => {
        for (let last; isWanted(); await sleep(PAUSE_BETWEEN_PICTURES_MS)) {
          const picture = await pictureNow().catch(() => undefined);
          if (picture && picture !== last && isWanted()) onPicture((last = picture));
        }
      })();
      return () => (isOn = false);
    },
  };
}
