// Where a host's runs may go, and what enforces it.
import { isIP } from "node:net";
import { SnaprefError } from "../../base/index.ts";
import {
  addressKind,
  type ContextOptions,
  hostOf,
  isLocalhost,
  normalOrigins,
  originRefusal,
  type OriginRules,
  type Refusal,
  refuseUrl,
} from "../../browser/index.ts";
import type { HostOptions } from "./options.ts";

export class HostNetwork {
  readonly #options: HostOptions;
  readonly #rules: OriginRules;

  /** Throws for options that could not be enforced. */
  constructor(options: HostOptions) {
    const { strict, proxy, connect } = options;
    const [allowOrigins, allowResources] = [normalOrigins(options.allowOrigins), normalOrigins(options.allowResources)];
    const refuse = (message: string, hint: string): SnaprefError => new SnaprefError("usage", message, { hint });
    const attest = "pass proxy: { attested: true, url } for a filtering proxy of your own";
    if (proxy && (proxy.attested as unknown) !== true) throw refuse("the proxy is not attested", attest);
    if (proxy?.url !== undefined && !hostIn(proxy.url))
      throw refuse("the proxy's url is not a URL", "write it like http://proxy.internal:3128");
    if (proxy && !proxy.url && connect === undefined)
      throw refuse("the proxy has no url, so a browser that snapref launches would go round it", attest);
    if (strict && !proxy && allowOrigins.length === 0)
      throw refuse(
        "the strict profile needs an origin list or a host-attested proxy",
        `list allowOrigins, or ${attest}`,
      );
    if (!proxy && allowOrigins.length > 0 && connect !== undefined && !isThisMachine(hostIn(connect)))
      throw refuse("the origin list cannot be enforced in a browser on another machine", attest);
    this.#options = options;
    this.#rules = { allowOrigins, allowResources, refusePrivate: strict };
  }

  /** A browser that we launch looks up no host name except its proxy's. */
  get launchArgs(): string[] {
    const url = this.#options.proxy?.url;
    return url === undefined ? [] : [`--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${hostIn(url)}`];
  }

  /** Why a tab may not show `url`, if it may not. */
  refuseDocument(url: string): Refusal | undefined {
    const isListed = this.#options.allowSchemes?.some((scheme) => url.startsWith(`${scheme}:`));
    return isListed ? undefined : refuseUrl(this.#rules, url, "document");
  }

  /** The rules for snapref's own proxy, unless the host's stands in for it or the browser is out of its reach. */
  get origins(): OriginRules | undefined {
    const { proxy, connect } = this.#options;
    return !proxy && (this.#rules.allowOrigins?.length || connect === undefined) ? this.#rules : undefined;
  }

  contextOptions(): Partial<ContextOptions> {
    const { proxy } = this.#options;
    const refuseDocument = (url: string): Refusal | undefined => this.refuseDocument(url);
    if (this.origins) return { refuseDocument };
    // Node sends `request` steps itself.
    const refuseRequest = (url: string): Refusal | undefined =>
      proxy ? originRefusal("a request step would go round the host's proxy") : refuseUrl(this.#rules, url, "resource");
    return { proxy: proxy?.url, refuseDocument, refuseRequest };
  }
}

const hostIn = (url: string): string => (URL.canParse(url) ? hostOf(new URL(url)) : "");
const isThisMachine = (host: string): boolean => (isIP(host) ? addressKind(host) === "loopback" : isLocalhost(host));
