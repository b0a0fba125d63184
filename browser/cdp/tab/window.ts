// A tab keeps the viewport that a run has, whatever its window's size. A person must still see all of it.
import type { CdpContext } from "../context/context.ts";
import type { CdpSession } from "../session.ts";

/** Chrome has no event for a window's size. */
const LOOK_MS = 400;
const SIZES = "[innerWidth, innerHeight, screen.availWidth, screen.availHeight]";

export interface Size {
  width: number;
  height: number;
}

/** What a window needs around its page, for its tabs and its address bar. */
const borders = new WeakMap<CdpContext, Promise<Size>>();

/** The tab itself is asked: Headless Shell crashes if it is given the id of a tab that has closed. */
export async function windowOf(tab: CdpSession): Promise<{ windowId: number; size: Size; isNormal: boolean }> {
  const { windowId, bounds } = await tab.send("Browser.getWindowForTarget", {});
  const size = { width: bounds.width ?? 0, height: bounds.height ?? 0 };
  return { windowId, size, isNormal: bounds.windowState === "normal" };
}

/** Makes the window as large as the viewport needs and the screen allows, and gives its border. */
async function resize(context: CdpContext, session: CdpSession): Promise<Size> {
  await session.send("Emulation.clearDeviceMetricsOverride");
  // The page learns its real size only when it is next drawn.
  const expression = `new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(${SIZES}), 100)))`;
  const { result } = await session.send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true });
  const [innerWidth, innerHeight, screenWidth, screenHeight] = result.value as [number, number, number, number];
  const { windowId, size: outer } = await windowOf(session);
  const border = { width: outer.width - innerWidth, height: outer.height - innerHeight };
  const { width, height } = context.emulation.device;
  const scale = Math.min(1, (screenWidth - border.width) / width, (screenHeight - border.height) / height);
  const size = { width: Math.ceil(width * scale) + border.width, height: Math.ceil(height * scale) + border.height };
  const place = { left: Math.floor((screenWidth - size.width) / 2), top: Math.floor((screenHeight - size.height) / 2) };
  // A window that fills the screen refuses, and is as large as can be.
  await context.browser.root
    .send("Browser.setWindowBounds", { windowId, bounds: { ...place, ...size } })
    .catch(() => {});
  return border;
}

/** The first tab sizes the window. Each is then drawn smaller whenever its window is too small for it. */
export async function fitWindow(context: CdpContext, session: CdpSession): Promise<() => Promise<unknown>> {
  if (context.browser.userAgent.includes("Headless")) return async () => {};
  const measuring = borders.get(context) ?? resize(context, session);
  borders.set(context, measuring);
  const border = await measuring;
  let shown: number | undefined;
  async function fit(): Promise<void> {
    const { size: outer } = await windowOf(session);
    const { width, height } = context.emulation.device;
    const scale = Math.min(1, (outer.width - border.width) / width, (outer.height - border.height) / height);
    if (scale !== shown && scale > 0) await context.emulation.drawAt(session, (shown = scale));
  }
  const looking = setInterval(() => void fit().catch(() => {}), LOOK_MS).unref();
  session.onEnd(() => clearInterval(looking));
  await fit();
  return () => {
    clearInterval(looking);
    return context.emulation.drawAt(session, 1);
  };
}
