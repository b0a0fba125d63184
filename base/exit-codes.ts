import type { SnaprefError } from "./errors.ts";

export const EXIT = { ok: 0, failed: 1, usage: 2, environment: 3, interrupted: 130 } as const;

export function exitCodeOf(error: SnaprefError): number {
  if (error.details.environment) return EXIT.environment;
  return error.errorClass === "usage" ? EXIT.usage : EXIT.failed;
}
