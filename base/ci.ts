/** Whether an environment variable says yes. Some build scripts say no with `0` or `false`. */
export function isSwitchedOn(value: string | undefined): boolean {
  return !["", "0", "false"].includes(value ?? "");
}

/** Whether this is a CI job. */
export function isCi(): boolean {
  return isSwitchedOn(process.env.CI);
}
