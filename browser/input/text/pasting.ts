import { type Deadline, SnaprefError, Unmet } from "../../../base/index.ts";
import { clipboardText } from "../../clipboard/clipboard-api.ts";
import { clipboardNow, settledClipboard, withClipboardOffered } from "../../clipboard/offering.ts";
import type { ElementSummary } from "../../evidence/evidence.ts";
import { unlessDialog } from "../../model/dialogs.ts";
import type { CodeEditor } from "../input-api.ts";
import { isNotReady, type NotReady } from "../../model/page-api.ts";
import type { Page } from "../../model/page.ts";
import { retry } from "../../model/retry.ts";
import { summarize, withElement } from "../../targets/element.ts";
import { askAllFrames } from "../../targets/frames.ts";
import type { Query } from "../../targets/query.ts";
import type { Spot } from "../aiming.ts";
import { deliver, deliverTo, type Warn } from "../delivery.ts";
import { parseChord } from "../keys.ts";
import { clickSpot } from "../pointer.ts";
import { moveToEnd } from "./code-editors.ts";
import { focusMoved, undelivered } from "./entry.ts";
import { aimForText, enterAtFocus, followSecret, maskingOnFailure } from "./secret-text.ts";

interface Paste {
  /** Without it, what the test has copied. */
  text?: string;
  warn: Warn;
}

async function fillClipboard(page: Page, text: string | undefined, deadline: Deadline): Promise<string> {
  if (text !== undefined) {
    // A copy that is still under way would replace it.
    await settledClipboard(page, deadline);
    page.context.clipboard.parts = [{ type: "text/plain", data: text }];
    return text;
  }
  const hint = "give paste a text, or put a step that copies before it";
  const nothing = new Unmet(() => new SnaprefError("product", "this test has copied nothing to paste", { hint }));
  return retry(page, deadline, "something to be copied", async () => {
    const parts = await clipboardNow(page, deadline);
    return parts instanceof Unmet ? parts : parts.length > 0 ? clipboardText(parts) : nothing;
  });
}

/** Presses the paste shortcut through `deliverBy`, and warns if that brought no paste about. */
function pressPaste(
  page: Page,
  warn: Warn,
  deadline: Deadline,
  deliverBy: (send: () => Promise<unknown>) => Promise<boolean>,
): Promise<boolean> {
  const { key, held } = parseChord("Mod+v");
  return withClipboardOffered(page, deadline, async () => {
    const documents = page.frames.all().map((frame) => ({ frame, id: frame.documentId }));
    if (!(await deliverBy(() => page.driver.input.pressAlone(key, held)))) return false;
    const pasted = await askAllFrames(page, deadline, (world) => world.call("hasPasted")).catch(unlessDialog);
    if (pasted?.every((answer) => answer === false) && documents.every(({ frame, id }) => frame.documentId === id))
      warn("the page took the paste shortcut for itself, so it got no paste event");
    return true;
  });
}

/** A field that has the focus keeps its caret and selection. Any other gets the caret at its end, except an editor: that is given back. */
async function readyField({ element }: Spot, query: Query): Promise<NotReady | Unmet | CodeEditor | undefined> {
  const { world, node } = element;
  const focus = await world.call("focused");
  if (focus && !isNotReady(focus) && focus.node === node) return (await world.call("guard", "keys", node)) ?? undefined;
  const start = await world.call("beginTyping", node, true);
  if (isNotReady(start)) return start;
  if ("focusOn" in start) return focusMoved(world.frame.page, query, start.focusOn);
  return start.editor;
}

export async function paste(
  page: Page,
  query: Query | undefined,
  { text: given, warn }: Paste,
  deadline: Deadline,
): Promise<ElementSummary | undefined> {
  const text = await fillClipboard(page, given, deadline);
  const atFocus = (): Promise<void> =>
    enterAtFocus(page, text, deadline, () =>
      pressPaste(page, warn, deadline, (send) => deliver(page, deadline, send).then(() => true)),
    );
  if (!query) return atFocus().then(() => undefined);
  const need = { waitingTo: "to take a paste", acting: true, forKeys: true };
  const pasting = withElement(page, query, deadline, need, async (element) => {
    const spot = await aimForText(element, query, { purpose: "fill" }, text, deadline);
    if (isNotReady(spot)) return spot;
    if (spot.kind !== "text" && spot.kind !== "rich") {
      const clicked = await clickSpot(spot, deadline);
      return isNotReady(clicked) ? clicked : atFocus().then(() => summarize(element, spot));
    }
    const editor = await readyField(spot, query);
    if (isNotReady(editor) || editor instanceof Unmet) return editor;
    await page.context.camera?.beforeTyping(page, text, deadline);
    const landed = await pressPaste(page, warn, deadline, async (send) => {
      const { outcome, value } = await deliverTo(spot.element, { kind: "keys", armed: true }, deadline, async () => {
        if (editor) await moveToEnd(spot.element, editor, deadline);
        await send();
      });
      if (value && page.context.options.redactor.isSecret(text)) page.context.options.redactor.addHeld(text, value);
      return outcome === "hit";
    });
    if (!landed) return undelivered(spot, query);
    followSecret(spot.element, text);
    return summarize(element, spot);
  });
  return maskingOnFailure(page, query, text, pasting);
}
