// Every scenario that does not go in Firefox as it does in Chromium, by its name.

/** These must fail with "not supported in Firefox". */
export const REFUSED: string[] = [];

/** These are not run in Firefox, each for its reason. */
export const DIFFERENT: Record<string, string> = {};
