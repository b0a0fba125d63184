import { quote } from "../../base/index.ts";

export function headerOf({ headers }: { headers: Record<string, string> }, name: string): string | undefined {
  return Object.entries(headers).find(([key]) => key.toLowerCase() === name)?.[1];
}

export function lowerCased(headers: Record<string, string> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
}

/** `added` replace those of the same name, but a cookie joins the others. All names are in lower case. */
export function withHeaders(own: Record<string, string>, added: Record<string, string>): Record<string, string> {
  return { ...own, ...added, ...(own.cookie && added.cookie && { cookie: `${own.cookie}; ${added.cookie}` }) };
}

export const isHeaderName = (name: string): boolean => /^[\w!#$%&'*+.^`|~-]+$/.test(name);

/** Why one of these cannot be sent. It never shows the value, which may be a secret. */
export function headerProblem(headers: Record<string, string>): string | undefined {
  const bad = Object.entries(headers).find(([name, value]) => !isHeaderName(name) || /[\r\n\0]/.test(value));
  return bad && `${quote(bad[0])} is not a valid header, or its value has a line break`;
}

export function isRedirect({ status, headers }: { status?: number; headers: Record<string, string> }): boolean {
  return /^30[12378]$/.test(`${status}`) && headerOf({ headers }, "location") !== undefined;
}

/** The headers of an answer whose body has been decoded, less those that say how it travelled. */
export function withoutTransport(headers: Record<string, string>): Record<string, string> {
  const isTransport = /^(content-(length|encoding)|transfer-encoding|connection|keep-alive)$/;
  return Object.fromEntries(Object.entries(lowerCased(headers)).filter(([name]) => !isTransport.test(name)));
}
