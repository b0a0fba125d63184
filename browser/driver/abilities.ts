// The browsers, and what one of them cannot do. Playbooks are checked against this when they load, and steps when they run.
import { SnaprefError } from "../../base/index.ts";

export const BROWSER_NAMES = ["chromium", "firefox"] as const;
export type BrowserName = (typeof BROWSER_NAMES)[number];

/** What only Chromium can do, each in the words of its refusal. */
export const CHROMIUM_ONLY = {
  nativeDrag: "native drag and drop",
  phones: "a phone's layout",
  video: "video",
  coverage: "coverage",
  changedAnswers: "changing a server's answer",
  recording: "recording a playbook",
  rawProtocol: "the raw DevTools protocol",
  printMedia: "print media",
} as const;
export type Ability = keyof typeof CHROMIUM_ONLY;

/** `what` is a thing or a doing, such as "the key F13". */
export function notInFirefox(
  what: string,
  hint = "run it in Chromium; `browsers: [chromium]` in a playbook skips it elsewhere",
): SnaprefError {
  return new SnaprefError("usage", `${what} is not supported in Firefox`, { hint });
}

/** For what no playbook asks for, so that skipping one would not help. */
const HINTS: Partial<Record<Ability, string>> = {
  recording: "record with --browser chromium, or under a project that runs in Chromium; Firefox can run the result",
};

export const unsupported = (ability: Ability): SnaprefError => notInFirefox(CHROMIUM_ONLY[ability], HINTS[ability]);

export function requireAbility(browser: BrowserName, ability: Ability): void {
  if (browser !== "chromium") throw unsupported(ability);
}

/** What messages call each browser, and the variable that names a build of the user's own. */
export const PRODUCTS: Record<BrowserName, { title: string; variable: string; executable: string }> = {
  chromium: { title: "Chrome", variable: "SNAPREF_CHROME", executable: "a Chrome or Chromium executable" },
  firefox: { title: "Firefox", variable: "SNAPREF_FIREFOX", executable: "a Firefox executable" },
};
