import type * as Bidi from "webdriver-bidi-protocol";
import type { Cookie } from "../../model/options.ts";
import { type BidiSession, isRefusal } from "../connection.ts";
import { bytesOf } from "./network.ts";

const SAME_SITE = { strict: "Strict", lax: "Lax", none: "None", default: undefined } as const;

export class BidiCookies {
  readonly #session: BidiSession;
  /** Without it, Firefox gives the cookies of every context. */
  readonly #partition: Bidi.Storage.PartitionDescriptor;

  constructor(session: BidiSession, userContext: string) {
    this.#session = session;
    this.#partition = { type: "storageKey", userContext };
  }

  async all(): Promise<Cookie[]> {
    const { cookies } = await this.#session.send("storage.getCookies", { partition: this.#partition });
    return cookies.map(({ name, value, domain, path, expiry = -1, httpOnly, secure, sameSite }) => ({
      name,
      value: bytesOf(value).toString(),
      domain,
      path,
      expires: expiry,
      httpOnly,
      secure,
      sameSite: SAME_SITE[sameSite],
    }));
  }

  async set(cookies: Cookie[]): Promise<boolean> {
    return (await Promise.all(cookies.map((cookie) => this.#setOne(cookie)))).every(Boolean);
  }

  /** The protocol stores any cookie that it is given, so the rules for a server's own are applied here. */
  async receive({ hostname }: URL, cookie: Omit<Cookie, "domain"> & { domain?: string }): Promise<void> {
    const named = cookie.domain?.replace(/^\./, "");
    if (named && named !== hostname && !(hostname.endsWith(`.${named}`) && named.includes("."))) return;
    const isAddress = /^[\d.]+$|^\[/.test(hostname);
    await this.#setOne({ ...cookie, domain: named && !isAddress ? `.${named}` : hostname });
  }

  #setOne({ name, value, domain, path, expires, httpOnly, secure, sameSite }: Cookie): Promise<boolean> {
    const cookie: Bidi.Storage.PartialCookie = {
      name,
      value: { type: "string", value },
      domain,
      path,
      httpOnly,
      secure,
      sameSite: (sameSite?.toLowerCase() ?? "default") as Bidi.Network.SameSite,
      expiry: expires > 0 ? Math.ceil(expires) : undefined,
    };
    return this.#session.send("storage.setCookie", { cookie, partition: this.#partition }).then(
      () => true,
      (error: unknown) =>
        isRefusal(error, /^(unable to set cookie|invalid argument)/) ? false : Promise.reject(error),
    );
  }
}
