// A login's state: cookies, and each origin's localStorage, sessionStorage and IndexedDB.
import { domainToASCII } from "node:url";
import { type Deadline, quote, SnaprefError } from "../../base/index.ts";
import type { BrowserContext } from "../model/context.ts";
import type { Frame } from "../model/frame.ts";
import type { Cookie, OriginStorage, StorageState } from "../model/options.ts";
import type { Page } from "../model/page.ts";
import { injectedSource } from "../model/world.ts";

/** No server is asked: the browser is shown an empty page at this path, to get at an origin's storage. */
const BLANK_PATH = "/.snapref-storage";

async function callStorage(
  frame: Frame,
  method: "readStorage" | "writeStorage",
  value?: OriginStorage,
): Promise<unknown> {
  const world = await frame.world();
  if (!world) throw new SnaprefError("transport", `the storage of ${frame.url} could not be reached`);
  const source = `async function(value) { ${injectedSource("storage")}; return snaprefStorage.${method}(value).then(JSON.stringify, (error) => JSON.stringify({ error: String(error) })) }`;
  const result = JSON.parse(String((await world.run(source, value)) ?? "null")) as {
    error?: string;
  } | null;
  if (result?.error)
    throw new SnaprefError(
      "product",
      `the storage of ${new URL(frame.url).origin} could not be copied: ${result.error}`,
    );
  return result;
}

async function load(page: Page, url: string, deadline: Deadline): Promise<void> {
  const { documentId, failure } = await page.driver.navigate(url);
  if (failure) throw new SnaprefError("transport", `the storage of ${url} could not be reached: ${failure.message}`);
  await page.until(deadline, () => page.main.documentId === documentId);
}

async function visitOrigins(
  page: Page,
  origins: string[],
  deadline: Deadline,
  visit: (origin: string) => Promise<unknown>,
): Promise<void> {
  const blank = {
    url: `**${BLANK_PATH}`,
    status: 200,
    headers: { "content-type": "text/html" },
    body: Buffer.from("<link rel=icon href=data:,>"),
  };
  const [remove] = await Promise.all([page.context.interceptor.add(blank), page.driver.bypassServiceWorker?.(true)]);
  try {
    for (const origin of origins) {
      await load(page, origin + BLANK_PATH, deadline);
      await visit(origin);
    }
  } finally {
    await Promise.all([remove(), page.driver.bypassServiceWorker?.(false)]);
  }
}

const isEmpty = ({ localStorage, sessionStorage = [], indexedDB = [] }: OriginStorage): boolean =>
  localStorage.length + sessionStorage.length + indexedDB.length === 0;

/** Without the driver's own fields. */
function toCookie({ name, value, domain, path, expires, httpOnly, secure, sameSite, partitionKey }: Cookie): Cookie {
  return { name, value, domain, path, expires, httpOnly, secure, sameSite, partitionKey };
}

/** sessionStorage belongs to a tab, so other origins are read by sending the current tab there: its page is then lost. */
export async function readStorage(context: BrowserContext, deadline: Deadline): Promise<StorageState> {
  const origins: OriginStorage[] = [];
  const page = context.currentPage;
  if (page) {
    await page.navigationSettled(page.main, deadline);
    const read = async (origin: string): Promise<number> =>
      origins.push({ ...((await callStorage(page.main, "readStorage")) as OriginStorage), origin });
    const here = URL.canParse(page.url) && !page.main.unreachable ? new URL(page.url).origin : "";
    if (context.origins.has(here)) await deadline.race(read(here));
    const others = [...context.origins].filter(
      (origin) => origin !== here && context.options.refuseDocument?.(origin) === undefined,
    );
    if (others.length > 0) await deadline.race(visitOrigins(page, others, deadline, read));
  }
  const cookies = await deadline.race(context.driver.cookies());
  return { cookies: cookies.map(toCookie), origins: origins.filter((origin) => !isEmpty(origin)) };
}

const inWords = ({ name, domain }: Cookie): string => `${quote(name)} of ${quote(domain)}`;

async function restoreCookies({ driver, droppedCookies }: BrowserContext, cookies: Cookie[]): Promise<void> {
  if (!(await driver.setCookies(cookies))) {
    // The browser does not say which it was, so each is tried alone.
    const taken = await Promise.all(cookies.map((cookie) => driver.setCookies([cookie])));
    const refused = cookies.filter((_, index) => !taken[index]).map(inWords);
    if (refused.length > 0)
      throw new SnaprefError(
        "usage",
        `the browser refuses the stored ${refused.length === 1 ? "cookie" : "cookies"} ${refused.join(", ")}`,
        {
          hint: "look in the stored state for a semicolon or a line break in its value, or a __Host- or __Secure- name that is not secure",
        },
      );
  }
  const keyOf = ({ name, domain }: Cookie): string => `${name} ${domainToASCII(domain.replace(/^\./, ""))}`;
  const kept = new Set((await driver.cookies()).map(keyOf));
  const hasExpired = ({ expires }: Cookie): boolean => expires > 0 && expires * 1000 <= Date.now();
  droppedCookies.push(...cookies.filter((cookie) => !kept.has(keyOf(cookie)) && !hasExpired(cookie)).map(inWords));
}

export async function restoreStorage(
  context: BrowserContext,
  { cookies, origins }: StorageState,
  deadline: Deadline,
): Promise<void> {
  if (cookies.length > 0) await restoreCookies(context, cookies);
  const stored = new Map(
    origins
      .filter((origin) => !isEmpty(origin) && context.options.refuseDocument?.(origin.origin) === undefined)
      .map((origin) => [origin.origin, origin]),
  );
  if (stored.size === 0) return;
  const page = await context.page(deadline);
  await visitOrigins(page, [...stored.keys()], deadline, (origin) =>
    callStorage(page.main, "writeStorage", stored.get(origin)),
  );
  await load(page, "about:blank", deadline);
  page.driver.clearHistory?.();
  context.requests.clear();
}
