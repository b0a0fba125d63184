import { CHROMIUM_ONLY, notInFirefox } from "../../browser/index.ts";
import { portRefusal, type Project } from "../../project/index.ts";
import type { Test } from "./suite.ts";

const ONLY_IN_CHROMIUM: [key: keyof Project, what: string, flag: string][] = [
  ["video", CHROMIUM_ONLY.video, "--video"],
  ["coverage", CHROMIUM_ONLY.coverage, "--coverage"],
  ["recordImpact", "recording impact, which needs coverage,", "--record-impact"],
  ["connect", "connecting to a running browser", "--connect"],
];

/** Refuses a run that asks of Firefox what it cannot do. `isAgents`: its browser must have no open port. */
export function refuseWhatFirefoxLacks(tests: Test[], isAgents: boolean): void {
  for (const project of new Set(tests.map((test) => test.project))) {
    if (project.browser !== "firefox") continue;
    if (isAgents) throw portRefusal();
    const asked = ONLY_IN_CHROMIUM.find(([name]) => project[name]);
    if (!asked) continue;
    const [key, what, flag] = asked;
    const choose = project.projectName === undefined ? "--browser chromium" : "a --project that runs in Chromium";
    throw notInFirefox(what, `leave out ${flag}, and ${key} in the config, or choose ${choose}`);
  }
}
