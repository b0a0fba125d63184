/** Whether this is a CI job. Some build scripts say that it is not with `CI=false`. */
export function isCi(): boolean {
  return !["", "0", "false"].includes(process.env.CI ?? "");
}
