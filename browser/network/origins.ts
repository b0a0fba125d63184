// Which origins and addresses may be reached. Each `refuse…` function says why not, or returns undefined.
import { BlockList, isIP } from "node:net";
import { cut, quote, SnaprefError } from "../../base/index.ts";
import type { NetworkFailure } from "../driver/network.ts";

/** Plain data. An entry is a bare host, which covers its subdomains and every port, or one exact origin. */
export interface OriginRules {
  /** Empty allows every origin. */
  allowOrigins?: readonly string[];
  /** Further origins for anything but a tab's own document. */
  allowResources?: readonly string[];
  /** Private and loopback addresses are reached only by a host that an entry names exactly. */
  refusePrivate?: boolean;
}

export type AddressKind = "link-local" | "loopback" | "private" | "public";

/** Why a URL may not be reached. */
export interface Refusal {
  kind: "origin" | "scheme";
  message: string;
}

/** Why a request brought no answer: it was refused, or the network failed. */
export type LoadFailure = Refusal | NetworkFailure;

export const isRefusal = (failure: LoadFailure): failure is Refusal => failure.kind in HINTS;

export const originRefusal = (what: string): Refusal => ({
  kind: "origin",
  message: `origin not allowlisted: ${what}`,
});
export const schemeRefusal = (what: string): Refusal => ({ kind: "scheme", message: `scheme not allowed: ${what}` });

const HINTS: Record<Refusal["kind"], string> = {
  origin: "if it should be reached, list it in --allow-origins or allowOrigins",
  scheme: "only http, https and about:blank can be opened",
};

interface Entry {
  host: string;
  /** Absent for a bare host. */
  origin?: string;
}

const RANGES: [AddressKind, string][] = [
  // With the cloud metadata services that lie outside the link-local ranges, and NAT64's form of 169.254/16.
  ["link-local", "169.254.0.0/16 fe80::/10 fd00:ec2::254/128 100.100.100.200/32 64:ff9b::a9fe:0/112"],
  ["loopback", "127.0.0.0/8 0.0.0.0/8 ::/127"],
  ["private", "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10 192.0.0.0/24 198.18.0.0/15 224.0.0.0/3"],
  ["private", "fc00::/7 fec0::/10 ff00::/8 ::/96 64:ff9b:1::/48 2002::/16"],
  ["private", "64:ff9b::a00:0/104 64:ff9b::7f00:0/104 64:ff9b::ac10:0/108 64:ff9b::c0a8:0/112"],
];
const familyOf = (address: string): "ipv4" | "ipv6" => (isIP(address) === 4 ? "ipv4" : "ipv6");
let blocks: (readonly [AddressKind, BlockList])[] | undefined;

/** An IPv4 address written as IPv6 (`::ffff:10.0.0.1`) counts as itself. */
export function addressKind(address: string): AddressKind {
  blocks ??= RANGES.map(([kind, ranges]) => {
    const list = new BlockList();
    for (const [start = "", bits] of ranges.split(" ").map((range) => range.split("/")))
      list.addSubnet(start, Number(bits), familyOf(start));
    return [kind, list] as const;
  });
  const bare = address.replace(/%.*/, "");
  return blocks.find(([, list]) => list.check(bare, familyOf(bare)))?.[0] ?? "public";
}

/** Without the brackets of an IPv6 address, or the dot that may end a name. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|[\].]$/g, "");
}

export function isLocalhost(host: string): boolean {
  return /(^|\.)localhost$/.test(host);
}

/** One spelling for each origin, in which `ws:` is `http:`. Undefined for any other scheme. */
export function originOf(url: URL): string | undefined {
  if (!/^(http|ws)s?:$/.test(url.protocol)) return undefined;
  return `${url.protocol.replace("ws", "http")}//${url.hostname.replace(/\.$/, "")}${url.port && `:${url.port}`}`;
}

function readEntry(written: string): Entry {
  const text = written.trim();
  const refuse = (hint: string): SnaprefError =>
    new SnaprefError("usage", `${quote(cut(written, 100))} is neither a host nor an origin`, { hint });
  if (text.includes("*")) throw refuse("leave out the *: example.com covers its subdomains too");
  const hasScheme = text.includes("://");
  const address = hasScheme ? text : `http://${isIP(text) === 6 ? `[${text}]` : text}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const origin = url && originOf(url);
  if (!url || !origin || !/^[^.]/.test(hostOf(url))) throw refuse("write example.com, or https://example.com:8443");
  if (url.href !== `${url.origin}/`) throw refuse(`write ${hasScheme ? origin : url.hostname}, with nothing after it`);
  if (!hasScheme && /:\d*\/?$/.test(address)) throw refuse(`a port needs its scheme, as in http://${text}`);
  return { host: hostOf(url), ...(hasScheme && { origin }) };
}

/** Each entry in its one spelling, sorted. Throws a `usage` error for one that is neither a host nor an origin. */
export function normalOrigins(list: readonly string[] = []): string[] {
  return [...new Set(list.map(readEntry).map(({ host, origin }) => origin ?? host))].sort();
}

const entries = new WeakMap<readonly string[], Entry[]>();

function entriesOf(...lists: (readonly string[] | undefined)[]): Entry[] {
  return lists.flatMap((list = []) => {
    const read = entries.get(list) ?? list.map(readEntry);
    entries.set(list, read);
    return read;
  });
}

export function listsUrl(list: readonly string[] | undefined, written: string): boolean {
  const url = URL.canParse(written) ? new URL(written) : undefined;
  const origin = url && originOf(url);
  if (!url || !origin) return false;
  return entriesOf(list).some((entry) =>
    entry.origin ? entry.origin === origin : `.${hostOf(url)}`.endsWith(`.${entry.host}`),
  );
}

/** `document` is what a tab itself shows. A host name is not resolved here: see `refuseAddress`. */
export function refuseUrl(rules: OriginRules, written: string, use: "document" | "resource"): Refusal | undefined {
  if (/^about:blank([?#]|$)/i.test(written)) return undefined;
  const url = URL.canParse(written) ? new URL(written) : undefined;
  const origin = url && originOf(url);
  if (!url || !origin) return schemeRefusal(url ? cut(url.protocol, 30) : "this is not a URL");
  const host = hostOf(url);
  const listed =
    listsUrl(rules.allowOrigins, written) || (use === "resource" && listsUrl(rules.allowResources, written));
  if (!listed && rules.allowOrigins?.length) return originRefusal(origin);
  if (isIP(host)) return refuseAddress(rules, host, host);
  return isLocalhost(host) ? refuseAddress(rules, "localhost", "127.0.0.1") : undefined;
}

/** For an `address` that `host` resolved to. A link-local one must itself be listed, whatever its name. */
export function refuseAddress(rules: OriginRules, host: string, address: string): Refusal | undefined {
  const kind = addressKind(address);
  if (kind === "public" || (kind !== "link-local" && !rules.refusePrivate)) return undefined;
  const isListed = (entry: Entry): boolean => entry.host === address || (kind !== "link-local" && entry.host === host);
  if (entriesOf(rules.allowOrigins, rules.allowResources).some(isListed)) return undefined;
  return originRefusal(`${host} ${host === address ? "is" : `resolves to ${address},`} a ${kind} address`);
}

/** Whether a browser that was opened under `held` reaches nothing that `wanted` refuses. */
export function isWithin(held: OriginRules | undefined, wanted: OriginRules): boolean {
  if (wanted.refusePrivate && !held?.refusePrivate) return false;
  if (!wanted.allowOrigins?.length) return true;
  if (!held?.allowOrigins?.length) return false;
  const covered = (inner: Entry[], outer: Entry[]): boolean =>
    inner.every(({ host, origin }) =>
      outer.some((entry) => (entry.origin ? entry.origin === origin : `.${host}`.endsWith(`.${entry.host}`))),
    );
  return (
    covered(entriesOf(held.allowOrigins), entriesOf(wanted.allowOrigins)) &&
    covered(entriesOf(held.allowResources), entriesOf(wanted.allowOrigins, wanted.allowResources))
  );
}

/** The error for a refusal. It keeps the refusal, since it may come back through a socket's `error` event. */
export class RefusedError extends SnaprefError {
  readonly refusal: Refusal;

  constructor(refusal: Refusal) {
    super("policy", refusal.message, { hint: HINTS[refusal.kind] });
    this.refusal = refusal;
  }
}

export function originError(refusal: Refusal): SnaprefError {
  return new RefusedError(refusal);
}
