// Go SnapRef shares this home. A session's name has no dot, so these entries never collide with its own.
import { readdirSync } from "node:fs";
import { homePath } from "../../base/index.ts";
import { checkSessionName, isSessionName } from "./name.ts";

const PLACES = {
  record: ["sessions", ".snapref.json"],
  /** Screenshots and downloads that were given no path. */
  files: ["sessions", ".snapref.files"],
  profile: ["profiles", ".snapref"],
} as const;
type Place = keyof typeof PLACES;

export function placeOf(place: Place, name: string): string {
  const [folder, suffix] = PLACES[place];
  return homePath(folder, checkSessionName(name) + suffix);
}

/** The names of the sessions that have an entry in `place`, in order. */
export function namesIn(place: Place): string[] {
  const [folder, suffix] = PLACES[place];
  try {
    const entries = readdirSync(homePath(folder)).filter((entry) => entry.endsWith(suffix));
    return entries
      .map((entry) => entry.slice(0, -suffix.length))
      .filter(isSessionName)
      .sort();
  } catch {
    return [];
  }
}
