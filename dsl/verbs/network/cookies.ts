import { isDeepStrictEqual } from "node:util";
import { learnCookie, parseDuration, parseTime, quote, SnaprefError } from "../../../base/index.ts";
import type { BrowserContext, Cookie } from "../../../browser/index.ts";
import type { StepContext } from "../../step/context.ts";
import { defineVerb } from "../../step/verb.ts";
import { URL_FIELD } from "../navigation.ts";

/** In seconds since 1970. Zero and less would make a session cookie. */
const LONG_AGO = 1;

const FILTER = {
  name: { type: "string", description: "Only the cookies of this name." },
  domain: { type: "string", description: "Only the cookies of this host and its subdomains." },
} as const;

async function cookiesOf(
  browser: BrowserContext,
  { name, domain }: { name?: string; domain?: string },
): Promise<Cookie[]> {
  const dotted = (host: string): string => host.toLowerCase().replace(/^\.?/, ".");
  return (await browser.driver.cookies())
    .filter(
      (cookie) =>
        (name ?? cookie.name) === cookie.name && dotted(cookie.domain).endsWith(dotted(domain ?? cookie.domain)),
    )
    .sort((a, b) => a.name.localeCompare(b.name, "en") || a.domain.localeCompare(b.domain, "en"));
}

export const cookies = defineVerb({
  name: "cookies",
  summary: "List the session's cookies, those that scripts cannot see too.",
  waitsForWork: true,
  notes:
    "The value is a list, by name, of `{name, value, domain, path, expires, http_only, secure, same_site}`. `expires` is an ISO 8601 time, or null for a cookie that ends with the session. Values that look like credentials are masked in output.",
  fields: FILTER,
  effect: "network",
  examples: ["- set_cookie: theme\n  value: dark\n- cookies: theme\n  pick: 0.value\n  equals: dark"],
  async run(filter, context) {
    const found = await cookiesOf(await context.browser(), filter);
    for (const cookie of found) learnCookie(context.redactor, cookie);
    return found.map(({ name, value, domain, path, expires, httpOnly, secure, sameSite }) => ({
      name,
      value,
      domain,
      path,
      expires: expires > 0 ? new Date(expires * 1000).toISOString() : null,
      http_only: httpOnly,
      secure,
      same_site: sameSite ?? null,
    }));
  },
});

/** In seconds since 1970. */
function expiryOf(written: string): number {
  const time = /^\d{4}-/.test(written) ? parseTime(written) : Date.now() + parseDuration(written);
  if (time > Date.now()) return time / 1000;
  throw new SnaprefError("usage", `${quote(written)} is not a time in the future`, {
    hint: "write expires like 2031-04-05T10:00:00Z or 24h; clear_cookies removes a cookie",
  });
}

/** Where a cookie belongs when the step gives no URL. */
function siteOf(browser: BrowserContext, domain: string | undefined, { settings, policy }: StepContext): string {
  const open = [browser.currentPage?.url, settings.baseUrl].filter((url = "") => /^https?:/.test(url));
  const host = domain?.replace(/^\./, "");
  const site =
    open.find((url = "") => !host || `.${new URL(url).hostname}`.endsWith(`.${host}`)) ?? (host && `https://${host}/`);
  if (!site || !URL.canParse(site)) {
    throw new SnaprefError(
      "usage",
      domain ? `${quote(domain)} is not a domain` : "no page is open, and there is no base URL",
      {
        hint: "give set_cookie the url of the site that the cookie is for",
      },
    );
  }
  policy.checkUrl(site);
  return site;
}

export const setCookie = defineVerb({
  name: "set_cookie",
  summary: "Store a cookie, as if a site had set it.",
  hasValue: false,
  notes:
    "The step fails if the browser does not keep the cookie. A value that looks like a credential is masked in output.",
  fields: {
    name: { type: "string", description: "The cookie's name." },
    value: { type: "string", kind: "typed", description: "Its value." },
    url: {
      ...URL_FIELD,
      description: "The site that it is for. By default the current page's, or else the base URL's.",
    },
    domain: { type: "string", description: "Send it to this host and all its subdomains." },
    path: { type: "string", description: "`/` by default." },
    expires: {
      type: "string",
      description: "An ISO 8601 time, or a duration from now. By default it ends with the session.",
    },
    http_only: { type: "boolean", description: "Hide it from the page's scripts." },
    secure: { type: "boolean", description: "Send it only over HTTPS. By default, only where the browser insists." },
    same_site: {
      type: "string",
      enum: ["Strict", "Lax", "None"],
      description: "Whether other sites' requests carry it.",
    },
  },
  required: ["name", "value"],
  effect: "network",
  examples: ["- set_cookie: consent\n  value: all\n- eval: document.cookie\n  equals: consent=all"],
  async run(
    { name, value, url, domain, path = "/", expires, http_only: httpOnly = false, secure, same_site: sameSite },
    context,
  ) {
    learnCookie(context.redactor, { name, value, httpOnly });
    const browser = await context.browser();
    const site = new URL(url ?? siteOf(browser, domain, context));
    const host = domain?.replace(/^\./, "").toLowerCase() ?? site.hostname;
    const isSecure = secure ?? (sameSite === "None" || /^__(secure|host)-/i.test(name));
    const cookie = {
      name,
      value,
      // An address, and a name such as localhost, has no subdomains to cover.
      domain: domain !== undefined && /\.\D[^.]*$/.test(host) ? `.${host}` : host,
      path,
      expires: expires === undefined ? -1 : expiryOf(expires),
      httpOnly,
      secure: isSecure,
      sameSite,
    };
    if (!`.${site.hostname}`.endsWith(`.${host}`))
      throw new SnaprefError("usage", `${site.origin} cannot set a cookie for ${quote(host)}`, {
        hint: "give either url or domain",
      });
    await browser.driver.setCookies([cookie]);
    const stored = await cookiesOf(browser, { name, domain: host });
    if (stored.some((kept) => kept.value === value && kept.path === path)) return;
    throw new SnaprefError("usage", `the browser did not keep the cookie ${quote(name)} for ${host}`, {
      hint: "a value has no ; or line break, no space at either end and under 4096 bytes, a path starts with /, and same_site: None needs secure",
    });
  },
});

export const clearCookies = defineVerb({
  name: "clear_cookies",
  summary: "Remove the session's cookies, or some of them.",
  hasValue: false,
  waitsForWork: true,
  fields: FILTER,
  effect: "network",
  examples: ["- set_cookie: consent\n  value: all\n- clear_cookies\n- cookies:\n  pick: length\n  equals: 0"],
  async run(filter, context) {
    const browser = await context.browser();
    const found = await cookiesOf(browser, filter);
    const wanted = filter.name ?? filter.domain;
    if (found.length === 0 && wanted !== undefined) context.warn(`there was no cookie to clear for ${quote(wanted)}`);
    await Promise.all(found.map((cookie) => browser.driver.setCookies([{ ...cookie, expires: LONG_AGO }])));
    const [left] = (await cookiesOf(browser, filter)).filter((kept) =>
      found.some((old) => isDeepStrictEqual(old, kept)),
    );
    if (left)
      throw new SnaprefError("product", `the cookie ${quote(left.name)} of ${left.domain} could not be removed`);
  },
});
