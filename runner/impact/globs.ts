import path from "node:path";
import picomatch from "picomatch";
import { listOf, type OneOrMore } from "../../base/index.ts";
import { placesAbove } from "./repository.ts";

export type Matcher = (name: string) => boolean;

/** Matches names against globs that start at `folder`, or anywhere if they begin with `**`. A folder stands for all in it. */
export function matcherOf(globs: OneOrMore<string> | undefined, folder: string): Matcher {
  const matchers = listOf(globs).map((given): Matcher => {
    const inFolder = (written: string): string => path.posix.join(folder, written, ".");
    const { base, glob } = picomatch.scan(given.replace(/\/+$/, ""));
    // The folder's own name may hold brackets or stars, so it is never read as a glob.
    const start = given.startsWith("**") || inFolder(base) === "." ? "" : `${inFolder(base)}/`;
    const matches = picomatch(glob || "**", { dot: true });
    return (name) => name === inFolder(given) || (name.startsWith(start) && matches(name.slice(start.length)));
  });
  return (name) => placesAbove(name).some((place) => matchers.some((matches) => matches(place)));
}
