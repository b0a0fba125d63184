import { type Deadline, SnaprefError } from "../../base/index.ts";
import type { BrowserContext } from "../model/context.ts";
import type { DrawnFrame, FrameRequest } from "./framing-api.ts";
import type { Rect } from "../model/page-api.ts";
import { injectedSource } from "../model/world.ts";

export interface Framed {
  name: string;
  png: Buffer;
  width: number;
  height: number;
  screen: Rect;
}

/** Draws framed pictures in an empty context beside `context`, whose pages notice nothing. */
export async function drawFrames(
  context: BrowserContext,
  requests: (FrameRequest & { name: string })[],
  deadline: Deadline,
): Promise<Framed[]> {
  if (requests.length === 0) return [];
  const { redactor, limits, downloadFolder, proxy } = context.options;
  const studio = await context.browser.newContext({ redactor, limits, downloadFolder, proxy });
  try {
    const page = await studio.page(deadline);
    deadline.waitingFor("the frames to be drawn");
    const world = await deadline.race(page.main.world());
    if (!world) throw new SnaprefError("transport", "the tab for drawing frames was closed");
    const source = `function(request) { ${injectedSource("framing")}; return snaprefFraming(request) }`;
    const frames: Framed[] = [];
    for (const request of requests) {
      const value = await deadline.race(world.run(source, request));
      const { png, screen } = JSON.parse(String(value)) as DrawnFrame;
      const { name, width, height } = request;
      frames.push({ name, width, height, screen, png: Buffer.from(png, "base64") });
    }
    return frames;
  } finally {
    await studio.close();
  }
}
