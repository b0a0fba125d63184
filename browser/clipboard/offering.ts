// Reading a test's clipboard, and handing it to its pages.
import { type Deadline, SnaprefError, Unmet } from "../../base/index.ts";
import type { Key } from "../driver/input.ts";
import { unlessGone } from "../driver/errors.ts";
import type { Page } from "../model/page.ts";
import { retry } from "../model/retry.ts";
import { injectedSource } from "../model/world.ts";
import { askAllFrames } from "../targets/frames.ts";
import type { ClipboardPart } from "./clipboard-api.ts";

/** What the test has copied, once the tab has reported every copy that it has begun. */
export async function clipboardNow(page: Page, deadline: Deadline): Promise<ClipboardPart[] | Unmet> {
  const writing = await askAllFrames(page, deadline, (world) => world.call("isCopying"));
  if (!writing.includes(true)) return page.context.clipboard.parts;
  return new Unmet(() => new SnaprefError("product", "the page began to write to the clipboard, and did not finish"));
}

export function settledClipboard(page: Page, deadline: Deadline): Promise<ClipboardPart[]> {
  return retry(page, deadline, "the clipboard", () => clipboardNow(page, deadline));
}

/** While `send` runs, a paste in any frame gets the test's clipboard. */
export async function withClipboardOffered<T>(page: Page, deadline: Deadline, send: () => Promise<T>): Promise<T> {
  const parts = await settledClipboard(page, deadline);
  try {
    await askAllFrames(page, deadline, async (world) => {
      const hasFocus = (await world.call("offerPaste", parts)) === true;
      // A frame's first, empty document has run no start script, and editors write into such frames. This also counts as a
      // gesture, which a shortcut does not, and without which our world may not fill the browser's clipboard.
      const code = { source: `${injectedSource("clipboard")};0`, frameId: world.frame.id };
      if (hasFocus) await page.context.dialogs.unblocked(() => page.driver.evaluate(code)).catch(unlessGone);
    });
    return await send();
  } finally {
    for (const frame of page.frames.all()) frame.currentWorld?.post("offerPaste", null);
  }
}

/** As `withClipboardOffered`, if the key is one that pastes. */
export function offeringClipboard<T>(
  page: Page,
  key: Key,
  held: Key[],
  deadline: Deadline,
  send: () => Promise<T>,
): Promise<T> {
  const down = [...page.driver.input.keysDown, ...held].map((other) => other.key);
  const pastes =
    key.code === "KeyV"
      ? down.includes("Control") || down.includes("Meta")
      : key.key === "Insert" && down.includes("Shift");
  return pastes ? withClipboardOffered(page, deadline, send) : send();
}
