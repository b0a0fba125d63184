// A dialog may ignore Escape, or a click beside it, until it has slid into place. Neither of those steps waits for that.
import { closest, parentOf, subtree } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { isControl } from "../input/controls.ts";
import { ownText, see } from "./seen.ts";
import { beforeNextStep, begin } from "./steps.ts";

const MODAL = "dialog,[aria-modal=true]";
const NOTE = "Waits until the dialog has stopped moving.";

/** The dialog's panel, while no step has waited for it to be still. */
let panel: Element | undefined;

const slidesIntoPlace = ({ effect }: Animation): boolean =>
  effect instanceof KeyframeEffect && effect.getKeyframes().at(-1)?.transform === "none";

export function noteTransition(element: Element): void {
  const isPanel = element.matches(MODAL) || parentOf(element)?.matches(MODAL);
  if (!isPanel || isControl(element) || !element.getAnimations().some(slidesIntoPlace)) return;
  panel = element;
  beforeNextStep(function forget(next) {
    if (next?.verb === "click") panel = undefined;
    else if (panel === element) beforeNextStep(forget);
  });
}

/** Call before a step that would dismiss the dialog. */
export function writeWaitForDialog(): void {
  const parts = panel?.isConnected && isVisible(panel) ? subtree(panel) : [];
  const still = parts.find((part) => ownText(part) !== "" && isVisible(part) && !closest(part, isControl)) ?? parts[0];
  panel = undefined;
  if (still) begin("hover", still, { targets: { target: see(still) }, note: NOTE });
}
