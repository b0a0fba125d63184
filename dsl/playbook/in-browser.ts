// What becomes of a playbook in a browser that it is not for, or that cannot do what it asks.
import type { ErrorData } from "../../base/index.ts";
import { type BrowserName, type Emulation, lackedBy, unsupported } from "../../browser/index.ts";
import type { VerbRegistry } from "../step/registry.ts";
import { layEmulation } from "./lay.ts";
import type { Playbook, Step } from "./playbook.ts";

interface Surroundings {
  browser?: BrowserName;
  /** The config's. */
  emulate?: Emulation;
}

/** The playbook, skipped if its `browsers` leave this one out. */
export function playbookIn(playbook: Playbook, { browser = "chromium" }: Surroundings): Playbook {
  const { browsers, skip } = playbook;
  if (skip !== undefined || !browsers || browsers.includes(browser)) return playbook;
  return { ...playbook, skip: `only for ${browsers.join(" and ")}` };
}

/** A step with `when` may never run, and nor may what it includes. */
function stepsSureToRun(steps: readonly Step[]): Step[] {
  return steps.flatMap((step) => (step.when ? [] : [step, ...stepsSureToRun(step.fragment?.steps ?? [])]));
}

/** What is known to fail before the playbook runs. The rest is refused by the step that asks for it. */
export function browserRefusals(
  playbook: Playbook,
  { browser, emulate }: Surroundings,
  verbs: VerbRegistry,
): ErrorData[] {
  if (browser !== "firefox" || playbook.skip !== undefined) return [];
  const lacked = lackedBy(browser, layEmulation(emulate, playbook.emulate) ?? {});
  const ofSteps = stepsSureToRun([...playbook.steps, ...playbook.teardown]).flatMap(({ verb, fields, position }) => {
    const { needs } = verbs.get(verb) ?? {};
    return needs?.when?.(fields) ? [{ ...unsupported(needs.ability).toData(), position }] : [];
  });
  return [...(lacked ? [unsupported(lacked).toData()] : []), ...ofSteps];
}
