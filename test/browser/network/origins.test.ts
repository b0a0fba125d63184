// Plain functions only: nothing here opens a connection.
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkedLookup } from "../../../browser/network/checked-lookup.ts";
import { addressKind, isWithin, normalOrigins, type OriginRules, refuseUrl } from "../../../browser/network/origins.ts";
import { seeded } from "../../support/sample.ts";

const allows = (rules: OriginRules, url: string, use: "document" | "resource" = "document") =>
  refuseUrl(rules, url, use) === undefined;

test.each([
  ["shop.example", "https://shop.example/a", true],
  ["shop.example", "http://eu.pay.shop.example:8080/", true],
  ["Shop.Example", "wss://SHOP.example./live", true],
  ["shop.example", "https://myshop.example/", false],
  ["shop.example", "https://shop.example.other.example/", false],
  ["shop.example", "https://shop.example@other.example/", false],
  ["https://shop.example", "https://shop.example:443/", true],
  ["https://shop.example/", "wss://shop.example/", true],
  ["https://shop.example", "http://shop.example/", false],
  ["https://shop.example", "https://www.shop.example/", false],
  ["http://localhost:3000", "ws://localhost:3000/", true],
  ["http://localhost:3000", "http://localhost:3001/", false],
  ["::1", "http://[::1]:9/", true],
  ["bücher.example", "https://xn--bcher-kva.example/", true],
])("the entry %s and %s", (entry, url, expected) => {
  expect(allows({ allowOrigins: [entry] }, url)).toBe(expected);
});

test("a bare host covers exactly the names that end in it at a dot", () => {
  const label = fc.stringMatching(/^[a-c]{1,2}$/);
  const host = fc.array(label, { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(host, host, (entry, asked) => {
      const expected = asked.slice(-entry.length).join(".") === entry.join(".");
      expect(allows({ allowOrigins: [entry.join(".")] }, `https://${asked.join(".")}/`)).toBe(expected);
    }),
    seeded(),
  );
});

test("any text is judged without a throw", () => {
  const rules = { allowOrigins: ["shop.example"] };
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.webUrl()), (url) => {
      expect(refuseUrl(rules, url, "resource")?.message).toMatch(/^(origin not allowlisted|scheme not allowed)/);
    }),
    seeded(),
  );
});

test("resource origins serve everything but a tab's own document", () => {
  const rules = { allowOrigins: ["shop.example"], allowResources: ["cdn.example"] };
  expect([allows(rules, "https://cdn.example/", "resource"), allows(rules, "https://cdn.example/")]).toEqual([
    true,
    false,
  ]);
});

test.each([
  ["*.shop.example", /leave out the \*/],
  ["localhost:3000", /http:\/\/localhost:3000/],
  ["shop.example:80", /needs its scheme/],
  ["https://shop.example/cart", /write https:\/\/shop.example,/],
  ["ftp://shop.example", /write example.com/],
  [".shop.example", /write example.com/],
])("the entry %s is refused with its fix", (entry, hint) => {
  expect(() => normalOrigins([entry])).toThrow(
    expect.objectContaining({ errorClass: "usage", details: { hint: expect.stringMatching(hint) } }),
  );
});

test("addresses are sorted by kind, in any of their forms", () => {
  const kinds = {
    "link-local": ["169.254.7.7", "fe80::1%eth0", "::ffff:169.254.7.7", "::ffff:a9fe:707"],
    loopback: ["127.8.8.8", "::1", "0.0.0.0", "::"],
    private: ["10.1.1.1", "172.31.0.1", "192.168.1.1", "100.64.0.1", "fd12::1", "::ffff:10.0.0.1"],
    public: ["203.0.113.9", "172.32.0.1", "2001:db8::1"],
  };
  for (const [kind, addresses] of Object.entries(kinds))
    expect(new Set(addresses.map(addressKind))).toEqual(new Set([kind]));
});

test("link-local addresses need listing always, and private ones under refusePrivate", () => {
  expect(["http://169.254.7.7/", "http://0xa9fe0707/", "http://[fe80::1]/"].filter((url) => allows({}, url))).toEqual(
    [],
  );
  expect(allows({ allowOrigins: ["169.254.7.7"] }, "http://169.254.7.7/")).toBe(true);
  const local = ["http://10.0.0.1/", "http://localhost/", "http://app.localhost/", "http://2130706433/"];
  expect(local.filter((url) => allows({}, url))).toEqual(local);
  expect(local.filter((url) => allows({ refusePrivate: true }, url))).toEqual([]);
  expect(allows({ refusePrivate: true, allowOrigins: ["http://localhost:3000"] }, "http://localhost:3000/")).toBe(true);
});

test("a name is judged by every address that it resolves to", async () => {
  const lookUp = (rules: OriginRules, host: string, ...addresses: string[]) =>
    new Promise((resolve) => {
      const lookup = checkedLookup(rules, async () => addresses.map((address) => ({ address, family: 4 })));
      lookup(host, {}, (error, address) => resolve(error?.message ?? address));
    });
  const strict = { allowOrigins: ["corp.example"], refusePrivate: true };
  expect(await lookUp(strict, "corp.example", "10.0.0.1")).toBe("10.0.0.1");
  expect(await lookUp(strict, "x.corp.example", "10.0.0.1")).toMatch(/^origin not allowlisted.*private/);
  expect(await lookUp(strict, "corp.example", "203.0.113.9", "169.254.7.7")).toMatch(/link-local/);
});

test("a session fits a list only if it was opened under one at least as narrow", () => {
  const wanted = { allowOrigins: ["shop.example"], allowResources: ["cdn.example"] };
  expect(isWithin(undefined, {})).toBe(true);
  expect(isWithin({ allowOrigins: ["https://www.shop.example"] }, wanted)).toBe(true);
  for (const held of [undefined, {}, { allowOrigins: ["cdn.example"] }, { ...wanted, allowResources: ["x.example"] }])
    expect(isWithin(held, wanted)).toBe(false);
  expect(isWithin({ allowOrigins: ["shop.example"] }, { allowOrigins: ["https://shop.example"] })).toBe(false);
});
