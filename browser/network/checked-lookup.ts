import { lookup as resolveName } from "node:dns/promises";
import type { LookupAddress } from "node:dns";
import type { LookupFunction } from "node:net";
import { isLocalhost, originError, type OriginRules, refuseAddress } from "./origins.ts";

const LOOPBACK = [
  { address: "127.0.0.1", family: 4 },
  { address: "::1", family: 6 },
];

/**
 * A resolver for sockets that fails with a `policy` error if any address of the name is refused. The socket connects to
 * what this returns, so a name cannot give one address to the check and another to the connection.
 */
export function checkedLookup(
  rules: OriginRules,
  resolve: (host: string) => Promise<LookupAddress[]> = (host) => resolveName(host, { all: true }),
): LookupFunction {
  const checked = async (name: string): Promise<LookupAddress[]> => {
    const host = name.replace(/\.$/, "");
    // Browsers take every name under .localhost for loopback, whatever the system's resolver says.
    if (isLocalhost(host)) return LOOPBACK;
    const found = await resolve(name);
    const refusal = found.map(({ address }) => refuseAddress(rules, host, address)).find(Boolean);
    if (refusal) throw originError(refusal);
    return found;
  };
  return (name, { all }, done) =>
    void checked(name).then(
      (found) => (all ? done(null, found) : done(null, found[0]?.address ?? "", found[0]?.family)),
      (error: Error) => done(error, ""),
    );
}
