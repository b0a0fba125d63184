// The browser paints the whole window of each new tab, although nobody sees it. A kept context opens small ones instead.
import type { StartScript } from "../../driver/browser.ts";
import type { CdpSession } from "../session.ts";
import { type Size, windowOf } from "../tab/window.ts";

/** `window.moveTo` would make a smaller one 100 pixels wide, and 100 is what a popup gets that asks for less. */
const SIDE = 101;
export const SMALL_WINDOW: Size = { width: SIDE, height: SIDE };

/** Says whether it was small. A window in full screen is not, but is small again afterwards. */
export async function growWindow(tab: CdpSession, usual: Size): Promise<boolean> {
  const { windowId, size, isNormal } = await windowOf(tab);
  if (!isNormal || size.width !== SIDE || size.height !== SIDE) return false;
  await tab.send("Browser.setWindowBounds", { windowId, bounds: usual });
  return true;
}

/** Gives a page in a small window the usual `outerWidth` and `outerHeight`. */
export function usualSizeScript({ width, height }: Size): StartScript {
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
