import { SnaprefError } from "../errors.ts";

const UNIT_MS: Record<string, number> = { ns: 1e-6, us: 1e-3, µs: 1e-3, ms: 1, s: 1e3, m: 6e4, h: 36e5, d: 864e5 };
const PART = /\s*(\d+(?:\.\d*)?|\.\d+)\s*(ns|us|µs|ms|s|m|h|d)/gy;
const SMALLEST_NANOSECONDS = 1_000_000;

/** Milliseconds from `250ms`, `1.5s` or `1m30s`. A bare number of a million or more is nanoseconds. */
export function parseDuration(input: string | number): number {
  const text = String(input).trim().toLowerCase();
  if (/^\d+(\.\d+)?$/.test(text)) {
    const number = Number(text);
    if (number === 0) return 0;
    if (number >= SMALLEST_NANOSECONDS && Number.isFinite(number)) return number / 1e6;
    throw new SnaprefError("usage", `the duration ${text} has no unit`, { hint: `write ${text}ms or ${text}s` });
  }
  let total = 0;
  let read = 0;
  for (const [part, amount = "", unit = ""] of text.matchAll(PART)) {
    total += Number(amount) * (UNIT_MS[unit] ?? Number.NaN);
    read += part.length;
  }
  if (read > 0 && read === text.length && Number.isFinite(total)) return total;
  throw new SnaprefError("usage", `${JSON.stringify(text.slice(0, 60))} is not a duration`, {
    hint: "write it like 250ms, 1.5s or 1m30s",
  });
}

/** A short form that `parseDuration` reads back: `250ms`, `1.5s`, `1m30s`, `24h`. */
export function formatDuration(ms: number): string {
  if (Math.round(ms) < 1000) return `${Math.round(ms)}ms`;
  if (ms < 59_995) return `${Number((ms / 1000).toFixed(2))}s`;
  const seconds = Math.round(ms / 1000);
  const parts = { h: Math.floor(seconds / 3600), m: Math.floor(seconds / 60) % 60, s: seconds % 60 };
  return Object.entries(parts)
    .map(([unit, amount]) => (amount > 0 ? `${amount}${unit}` : ""))
    .join("");
}
