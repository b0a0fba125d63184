// The browser keeps the only cookie jar; a `request` step reads from it and writes to it.
import { Cookie, domainMatch, defaultPath, pathMatch } from "tough-cookie";
import type { BrowserContext } from "../model/context.ts";
import type { Cookie as StoredCookie } from "../model/options.ts";

const SAME_SITE: Record<string, StoredCookie["sameSite"]> = { strict: "Strict", lax: "Lax", none: "None" };

/** As in the browser, loopback counts as secure. */
const isSecure = ({ protocol, hostname }: URL): boolean =>
  protocol === "https:" || /(^|\.)localhost$|^127\.|^\[::1\]$/.test(hostname);

export async function cookieHeader(context: BrowserContext, url: URL): Promise<string> {
  const cookies = await context.driver.cookies();
  const isForHost = (domain: string): boolean =>
    domain.startsWith(".") ? `.${url.hostname}`.endsWith(domain) : domain === url.hostname;
  return cookies
    .filter(
      ({ domain, path, secure }) => isForHost(domain) && pathMatch(url.pathname, path) && (!secure || isSecure(url)),
    )
    .sort((a, b) => b.path.length - a.path.length)
    .map(({ name, value }) => (name ? `${name}=${value}` : value))
    .join("; ");
}

export async function storeCookies(context: BrowserContext, url: URL, lines: string[]): Promise<void> {
  for (const cookie of lines.flatMap((line) => Cookie.parse(line) ?? [])) {
    if (cookie.domain && !domainMatch(url.hostname, cookie.domain)) continue;
    const expires = (cookie.expiryTime(new Date()) ?? Infinity) / 1000;
    await context.driver.receiveCookie(url.href, {
      name: cookie.key,
      value: cookie.value,
      domain: cookie.domain && !/^[\d.]+$|^localhost$/.test(cookie.domain) ? `.${cookie.domain}` : undefined,
      path: cookie.path ?? defaultPath(url.pathname),
      secure: cookie.secure,
      httpOnly: cookie.httpOnly,
      sameSite: SAME_SITE[cookie.sameSite?.toLowerCase() ?? ""],
      // A time in the past deletes the cookie; zero and less would make it a session cookie.
      expires: expires === Infinity ? -1 : Math.max(expires, 1),
    });
  }
}
