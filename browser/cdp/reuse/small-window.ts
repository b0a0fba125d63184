// The browser paints the whole window of each new tab, although nobody sees it. A kept context opens tiny ones instead.
import type { StartScript } from "../../driver/browser.ts";
import type { CdpSession } from "../session.ts";

export interface WindowSize {
  width: number;
  height: number;
}

/** Narrower than any window that a page can ask for. */
export const SMALL_WINDOW: WindowSize = { width: 16, height: 16 };

export async function windowOf(tab: CdpSession): Promise<WindowSize & { windowId: number }> {
  const { windowId, bounds } = await tab.send("Browser.getWindowForTarget", {});
  return { windowId, width: bounds.width ?? 0, height: bounds.height ?? 0 };
}

/** Gives a small window its usual size. A popup takes each side that it does not ask for from its opener. */
export async function growWindow(tab: CdpSession, usual: WindowSize): Promise<void> {
  const { windowId, ...bounds } = await windowOf(tab);
  if (bounds.width === SMALL_WINDOW.width) bounds.width = usual.width;
  if (bounds.height === SMALL_WINDOW.height) bounds.height = usual.height;
  await tab.send("Browser.setWindowBounds", { windowId, bounds });
}

/** Only `outerWidth` and `outerHeight` would tell a page of a small window. */
export function usualSizeScript({ width, height }: WindowSize): StartScript {
  const sides = [
    ["outerWidth", SMALL_WINDOW.width, width],
    ["outerHeight", SMALL_WINDOW.height, height],
  ];
  const source = `for (const [name, small, usual] of ${JSON.stringify(sides)}) {
    const { get } = Object.getOwnPropertyDescriptor(globalThis, name), { apply } = Reflect;
    const read = (getter, self) => { const pixels = apply(getter, self, []); return pixels === small ? usual : pixels; };
    if (get) Object.defineProperty(globalThis, name, { get: new Proxy(get, { apply: read }) });
  }`;
  return { world: "page", source };
}
