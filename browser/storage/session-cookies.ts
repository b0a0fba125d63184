// A browser keeps a profile's cookies only if they have an expiry. Many sign-ins use one without, so those are kept here.
import { readFileSync } from "node:fs";
import path from "node:path";
import { Deadline, writeWhole } from "../../base/index.ts";
import type { Browser } from "../model/browser.ts";
import type { Cookie } from "../model/options.ts";

const FORMAT = "snapref.session-cookies.v1";
const TIMEOUT_MS = 2000;

/** Puts the saved cookies back. Returns a function that saves them, and never rejects. */
export async function restoreSessionCookies(browser: Browser, profileDir: string): Promise<() => Promise<void>> {
  const profile = browser.driver.profileContext();
  const file = path.join(profileDir, "snapref-session-cookies.json");
  const textOf = (cookies: unknown[]): string => JSON.stringify({ format: FORMAT, cookies });
  const cookies = savedCookies(file);
  // One by one, so that a cookie which the browser refuses costs no other.
  await Promise.allSettled(cookies.map((cookie) => profile.setCookies([{ ...cookie, expires: -1 }])));

  let saved = textOf(cookies);
  const save = async (): Promise<void> => {
    const all = await profile.cookies();
    const text = textOf(all.filter(({ expires }) => expires < 0).map((cookie) => ({ ...cookie, expires: undefined })));
    if (text !== saved) writeWhole(file, text, { mode: 0o600 });
    saved = text;
  };
  return () => Deadline.run(TIMEOUT_MS, "saving cookies", save).catch(() => {});
}

function savedCookies(file: string): Omit<Cookie, "expires">[] {
  try {
    const { format, cookies } = JSON.parse(readFileSync(file, "utf8")) as { format: string; cookies: unknown };
    return format === FORMAT && Array.isArray(cookies) ? cookies : [];
  } catch {
    return [];
  }
}
