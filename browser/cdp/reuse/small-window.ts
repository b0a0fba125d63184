// The browser paints the whole window of each new tab, although nobody sees it. A kept context opens small ones instead.
import type { StartScript } from "../../driver/browser.ts";
import type { CdpSession } from "../session.ts";

export interface WindowSize {
  width: number;
  height: number;
}

/** `window.moveTo` would make a smaller one 100 pixels wide, and 100 is what a popup gets that asks for less. */
const SIDE = 101;
export const SMALL_WINDOW: WindowSize = { width: SIDE, height: SIDE };

export async function windowSizeOf(tab: CdpSession): Promise<WindowSize> {
  const { width = 0, height = 0 } = (await tab.send("Browser.getWindowForTarget", {})).bounds;
  return { width, height };
}

/** Says whether it was small. A window in full screen is not, but is small again afterwards. */
export async function growWindow(tab: CdpSession, usual: WindowSize): Promise<boolean> {
  const { windowId, bounds } = await tab.send("Browser.getWindowForTarget", {});
  if (bounds.windowState !== "normal" || bounds.width !== SIDE || bounds.height !== SIDE) return false;
  await tab.send("Browser.setWindowBounds", { windowId, bounds: usual });
  return true;
}

/** Gives a page in a small window the usual `outerWidth` and `outerHeight`. */
export function usualSizeScript({ width, height }: WindowSize): StartScript {
  const source = `{
    const { apply } = Reflect;
    const [width, height] = ["outerWidth", "outerHeight"].map((name) => Object.getOwnPropertyDescriptor(globalThis, name).get);
    const isSmall = (view) => apply(width, view, []) === ${SIDE} && apply(height, view, []) === ${SIDE};
    const unlessSmall = (get, usual) => new Proxy(get, { apply: (_, view) => (isSmall(view) ? usual : apply(get, view, [])) });
    Object.defineProperty(globalThis, "outerWidth", { get: unlessSmall(width, ${width}) });
    Object.defineProperty(globalThis, "outerHeight", { get: unlessSmall(height, ${height}) });
  }`;
  return { world: "page", source };
}
