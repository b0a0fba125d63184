import { type Deadline, type ErrorClass, limitError, SnaprefError, Unmet } from "../../base/index.ts";
import type { Frame } from "../model/frame.ts";
import { isNotReady, type NotReady, type Rect } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import { retry } from "../model/retry.ts";
import { DOCUMENT_GONE, type ElementHandle, type World } from "../model/world.ts";
import { withElement } from "../targets/element.ts";
import { askAllFrames, askFrame } from "../targets/frames.ts";
import { locate } from "../targets/locate.ts";
import { inTab } from "../targets/pointing.ts";
import type { Query } from "../targets/query.ts";
import { incomplete } from "../targets/visibility.ts";

const EVIDENCE_TIMEOUT_MS = 3000;

export interface ScreenshotRequest {
  mode: "full-page" | "viewport";
  target?: Query;
  /** Painted over. */
  mask?: Query[];
  /** Wait for fonts, and stop animations and the caret. */
  still?: boolean;
  /** Shrinks the picture until neither side is longer. */
  maxSide?: number;
  /** For a `target` that is missing. */
  errorClass?: ErrorClass;
}

export interface Screenshot {
  png: Buffer;
  width: number;
  height: number;
  /** Below 1 if `maxSide` shrank it. */
  shrunkTo?: number;
}

function pngSize(png: Buffer): { width: number; height: number } {
  return { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
}

/** Runs `work` while masks are painted and secret values show as dots. Undefined if a frame could not be readied. */
async function posed<T>(
  page: Page,
  masked: ElementHandle[],
  still: boolean,
  deadline: Deadline,
  work: () => Promise<T>,
): Promise<T | undefined> {
  const { redactor } = page.context.options;
  const undo: (() => void)[] = [];
  const hiding: World[] = [];
  try {
    const readied = await askAllFrames(page, deadline, async (world) => {
      const fields = await world.call("fieldValues");
      if (isNotReady(fields)) return false;
      const dots = fields.filter(({ value, secret }) => secret || redactor.reveals(value)).map(({ node }) => node);
      const boxes = masked.filter((element) => element.world === world).map(({ node }) => node);
      if (!still && dots.length + boxes.length === 0) return true;
      undo.push(() => world.post("unpose"));
      if (dots.length + boxes.length > 0) hiding.push(world);
      return !isNotReady(await world.call("pose", { boxes, dots, still }));
    });
    // The picture waits for the top document alone, and shows a frame in another process as that was last drawn.
    const separate = hiding.filter(({ frame }) => frame.driver.isSeparate);
    await Promise.all(separate.map(({ frame }) => askFrame(frame, deadline, (world) => world.call("drawn"))));
    return readied[0] ? await work() : undefined;
  } finally {
    for (const step of undo) step();
  }
}

async function placeInTab(frame: Frame, rect: Rect): Promise<Rect | NotReady> {
  const placed = await inTab(frame, [rect]);
  return isNotReady(placed) ? placed : (placed[0] ?? DOCUMENT_GONE);
}

/** Scrolling to a fixed element moves nothing around its frame, and another site's frame is not drawn while out of view. */
async function showInTab(frame: Frame, rect: Rect): Promise<Rect | NotReady> {
  if (!frame.parent) return rect;
  const [placed, metrics] = await Promise.all([placeInTab(frame, rect), frame.page.main.call("metrics")]);
  if (isNotReady(placed) || isNotReady(metrics)) return DOCUMENT_GONE;
  const { width, height } = metrics.viewport;
  if (placed.x < width && placed.y < height && placed.x + placed.w > 0 && placed.y + placed.h > 0) return placed;
  for (let inner = frame; inner.parent; inner = inner.parent) {
    const owner = await inner.parent.call("frameElement", inner.id);
    if (!isNotReady(owner)) await inner.parent.call("scrollIntoView", owner.node);
  }
  await frame.page.nextDrawn();
  await frame.call("drawn");
  return placeInTab(frame, rect);
}

async function withResizesHidden<T>(page: Page, deadline: Deadline, work: () => Promise<T>): Promise<T> {
  try {
    await askAllFrames(page, deadline, (world) => world.call("hideResizes", true));
    return await work();
  } finally {
    for (const frame of page.frames.all()) frame.currentWorld?.post("hideResizes", false);
  }
}

async function capture(
  page: Page,
  request: ScreenshotRequest,
  element: Rect | undefined,
  deadline: Deadline,
): Promise<Screenshot | undefined> {
  // In a tab that is not drawn whole, the browser may take another site's frame to be out of view, and leave it blank.
  if (page.main.children.size > 0) await page.drawWhole();
  const metrics = await page.main.call("metrics");
  if (isNotReady(metrics)) return undefined;
  const { viewport, document, scroll, visual } = metrics;
  const { width, height, mobile } = page.context.emulator.settings;
  const view = mobile ? visual : { ...scroll, ...viewport };
  let area = request.mode === "full-page" ? { x: 0, y: 0, ...document } : view;
  if (element) {
    const [x, y] = [Math.round(element.x + scroll.x), Math.round(element.y + scroll.y)];
    area = { x, y, width: Math.max(1, Math.round(element.w)), height: Math.max(1, Math.round(element.h)) };
  }
  const { limits } = page.context.options;
  if (area.height > limits.maxImageHeight) {
    const otherWay = "ask for the viewport with screenshot_mode: viewport";
    throw limitError("maxImageHeight", limits, `the screenshot would be ${area.height} pixels high`, otherWay);
  }
  const fits =
    area.x >= view.x &&
    area.y >= view.y &&
    area.x + area.width <= view.x + view.width &&
    area.y + area.height <= view.y + view.height;
  // A phone zooms out on a page that is wider than its screen; its viewport is still pictured at the screen's size.
  if (area === view) area = { ...view, width: Math.round(view.width), height: Math.round(view.height) };
  const zoom =
    mobile && request.mode === "viewport" && !element ? Math.max(width / area.width, height / area.height) : 1;
  const scale = Math.min(zoom, (request.maxSide ?? Infinity) / Math.max(area.width, area.height));
  const shoot = (): Promise<Buffer> =>
    page.context.dialogs.unblocked(() => page.driver.screenshot({ area, scroll, scale, beyondViewport: !fits }));
  const png = await (fits ? shoot() : withResizesHidden(page, deadline, shoot));
  if (png.length === 0)
    throw new SnaprefError("product", `the browser could not draw ${area.width}x${area.height} pixels`, {
      hint: "use `screenshot_mode: viewport`, or a `target`",
    });
  return { png, ...pngSize(png), shrunkTo: scale / zoom };
}

/** A PNG with one pixel per CSS pixel. A full-page one neither scrolls nor resizes the page. */
export function screenshot(page: Page, request: ScreenshotRequest, deadline: Deadline): Promise<Screenshot> {
  const take = async (element?: ElementHandle): Promise<Screenshot | Unmet> => {
    const masked: ElementHandle[] = [];
    for (const mask of request.mask ?? []) {
      const located = await locate(page, mask, deadline);
      const { elements, complete } = located;
      if (!complete) return incomplete(page, mask, "timeout", located);
      masked.push(...elements);
    }
    const picture = await posed(page, masked, request.still === true, deadline, async () => {
      if (!element) return capture(page, request, undefined, deadline);
      const placed = await element.world.call("scrollIntoView", element.node);
      const rect = isNotReady(placed) ? placed : await showInTab(element.world.frame, placed.rect);
      return isNotReady(rect) ? undefined : capture(page, request, rect, deadline);
    });
    return picture ?? new Unmet(() => new SnaprefError("timeout", "the page did not hold still for a screenshot"));
  };
  return request.target
    ? withElement(page, request.target, deadline, { waitingTo: "to be pictured", errorClass: request.errorClass }, take)
    : retry(page, deadline, "a screenshot", () => take());
}

/** The viewport after a failure. A tab that is blocked cannot have its secrets masked, so it gets no picture. */
export async function evidencePicture(page: Page, parent: Deadline): Promise<Buffer | undefined> {
  if (page.ended || page.context.dialogs.current) return undefined;
  const deadline = parent.child(EVIDENCE_TIMEOUT_MS);
  try {
    return (
      await deadline.race(
        posed(page, [], false, deadline, () => capture(page, { mode: "viewport" }, undefined, deadline)),
      )
    )?.png;
  } catch {
    return undefined;
  } finally {
    deadline.dispose();
  }
}
