import { isMap } from "../../base/index.ts";
import { refuseWords } from "../checks/words-as-css.ts";
import type { SessionSettings } from "../engine/settings.ts";
import { asWritten, isNothing } from "../schema/literal.ts";
import { Mistake, unknownKey, within } from "../schema/mistake.ts";
import { PENDING, unlessPending } from "../step/convert.ts";
import { readStep } from "../step/read-step.ts";
import type { VerbRegistry } from "../step/registry.ts";
import { parseTarget } from "../targets/parse.ts";
import type { Overlay } from "./playbook.ts";

const KEYS = ["when", "steps"];
export const OVERLAY_USAGE = `write it like: - { when: 'dialog "Welcome"', steps: [click: button "Close"] }`;

/** Checks an overlay but for what its steps say, and returns its target as written. */
export function overlayTarget(written: unknown): unknown {
  if (!isMap(written)) throw new Mistake([], "an overlay is a map with when and steps", OVERLAY_USAGE);
  const stray = Object.keys(written).find((key) => !KEYS.includes(key));
  if (stray !== undefined) throw unknownKey([stray], "key of an overlay", KEYS);
  if (isNothing(written.when) || !Array.isArray(written.steps) || written.steps.length === 0)
    throw new Mistake([], "an overlay needs when, and a list of steps", OVERLAY_USAGE);
  // A step's `when` is written `{ visible: TARGET }`, so people write that here too.
  const when = asWritten(
    isMap(written.when) && Object.keys(written.when).join() === "visible" ? written.when.visible : written.when,
  );
  within(["when"], () => unlessPending(() => refuseWords(parseTarget(when, { substitution: PENDING, live: false }))));
  return when;
}

/** Throws a mistake whose path starts at the config's `overlays`. */
export function readConfigOverlays(
  { overlays = [], configFile: file }: Pick<SessionSettings, "overlays" | "configFile">,
  verbs: VerbRegistry,
): Overlay[] {
  return overlays.map((overlay, index) =>
    within(["overlays", index], () => ({
      file,
      when: overlayTarget(overlay),
      steps: overlay.steps.map((step, at) => within(["steps", at], () => readStep(step, verbs, { substitute: true }))),
    })),
  );
}
