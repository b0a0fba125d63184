import { nearestName } from "../../base/index.ts";
import { DEVICES } from "./devices.ts";
import type { Emulation } from "../model/options.ts";

function isRefused(make: () => unknown): boolean {
  try {
    make();
    return false;
  } catch {
    return true;
  }
}

/** What is wrong with `emulate` beyond its types. It needs no browser. */
export function emulationProblem({
  device,
  locale,
  timezone,
  user_agent,
}: Emulation): { key: keyof Emulation; message: string; hint: string } | undefined {
  if (device !== undefined && !Object.hasOwn(DEVICES, device)) {
    return {
      key: "device",
      message: `unknown device ${JSON.stringify(device)}`,
      hint: `choose one of ${Object.keys(DEVICES).join(", ")}, or give width and height`,
    };
  }
  if (locale !== undefined && isRefused(() => new Intl.Locale(locale))) {
    return { key: "locale", message: `${JSON.stringify(locale)} is not a locale`, hint: "write it like de-DE or ja" };
  }
  if (timezone !== undefined && isRefused(() => new Intl.DateTimeFormat("en", { timeZone: timezone }))) {
    const nearest = nearestName(timezone, Intl.supportedValuesOf("timeZone"));
    return {
      key: "timezone",
      message: `unknown time zone ${JSON.stringify(timezone)}`,
      hint: nearest ? `did you mean ${nearest}?` : "write it like Europe/Berlin",
    };
  }
  if (user_agent !== undefined && !/^[ -~]+$/.test(user_agent)) {
    return { key: "user_agent", message: "a user agent is one line of ASCII", hint: "write it like MyTests/1.0" };
  }
  return undefined;
}
