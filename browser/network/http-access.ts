// The `http` key of a config or a playbook: what it takes to get through to the application.
import {
  isSecretName,
  learnCookies,
  learnCredentials,
  learnTokens,
  type Redactor,
  SnaprefError,
} from "../../base/index.ts";
import type { Credentials } from "../driver/network.ts";
import { lowerCased } from "./headers.ts";
import { listsUrl } from "./origins.ts";
import { type ProxySettings, readProxy } from "./proxy-settings.ts";

export interface HttpSettings {
  /** Sent with every request to `origins`. */
  headers?: Record<string, string>;
  /** For the HTTP authentication of `origins`. */
  auth?: Credentials;
  /** Who gets `headers` and `auth`. By default, the origin of the base URL. */
  origins?: string[];
  /** Accepts any certificate, such as a self-signed one. */
  ignore_https_errors?: boolean;
  /** Carries all traffic: an `http`, `https`, `socks4` or `socks5` URL. */
  proxy?: string | ProxySettings;
}

export const CERTIFICATE_HINT =
  "if you trust this server, as with a self-signed certificate, set http: { ignore_https_errors: true } in the config or the playbook";

export const basicAuthorization = ({ username, password }: Credentials): string =>
  `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`;

/** The headers for a request to `url`, with lower-case names. */
export function headersFor({ headers, origins = [] }: HttpSettings = {}, url: string): Record<string, string> {
  return headers && listsUrl(origins, url) ? lowerCased(headers) : {};
}

export function credentialsFor({ auth, origins = [] }: HttpSettings = {}, url: string): Credentials | undefined {
  return auth && listsUrl(origins, url) ? auth : undefined;
}

/** What a request from Node carries, which does not wait to be asked for credentials. Those in the URL win. */
export function accessHeaders(http: HttpSettings | undefined, url: string): Record<string, string> {
  const credentials = new URL(url).username ? undefined : credentialsFor(http, url);
  return { ...(credentials && { authorization: basicAuthorization(credentials) }), ...headersFor(http, url) };
}

export const sendsAnything = ({ headers = {}, auth }: HttpSettings = {}): boolean =>
  auth !== undefined || Object.keys(headers).length > 0;

/** With `origins` filled in. */
export function httpAt(baseUrl: string | undefined, http: HttpSettings): HttpSettings {
  if (http.origins?.length || !sendsAnything(http)) return http;
  if (baseUrl && /^https?:/i.test(baseUrl)) return { ...http, origins: [new URL(baseUrl).origin] };
  throw new SnaprefError("usage", "http.headers and http.auth go to the base URL's origin, and there is no base URL", {
    hint: "set baseUrl or --base-url, or say who gets them, as in http: { origins: [https://staging.example.com] }",
  });
}

export function learnHttpSecrets(redactor: Redactor, { headers = {}, auth, proxy }: HttpSettings = {}): void {
  learnCredentials(redactor, headers);
  for (const [name, value] of Object.entries(lowerCased(headers))) {
    if (name !== "cookie") learnTokens(redactor, value, isSecretName(name) || /-(key|signature|bypass)$/.test(name));
    else learnCookies(redactor, value);
  }
  for (const credentials of [auth, proxy === undefined ? undefined : readProxy(proxy).credentials]) {
    if (!credentials) continue;
    redactor.add(credentials.password, { declared: true });
    redactor.add(basicAuthorization(credentials));
  }
}
