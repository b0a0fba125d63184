import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Redactor } from "../../base/secrets/redactor.ts";
import { isSecretName } from "../../base/secrets/names.ts";
import { cut, escapeRegExp } from "../../base/text.ts";
import { seeded } from "../support/sample.ts";

function knowing(...secrets: string[]) {
  const redactor = new Redactor();
  for (const secret of secrets) redactor.add(secret);
  return redactor;
}

const everyUnit = (text: string, write: (code: number) => string) =>
  text
    .split("")
    .map((unit) => write(unit.charCodeAt(0)))
    .join("");
const json = (text: string) => JSON.stringify(text).slice(1, -1);
const ENCODINGS: Record<string, (text: string) => string> = {
  raw: (text) => text,
  component: encodeURIComponent,
  uri: encodeURI,
  "lower-case percent": (text) => encodeURIComponent(text).replace(/%../g, (escape) => escape.toLowerCase()),
  form: (text) => new URLSearchParams({ q: text }).toString().slice(2),
  "percent twice": (text) => encodeURIComponent(encodeURIComponent(text)),
  json,
  "a regular expression": escapeRegExp,
  "single-quoted YAML": (text) => text.replaceAll("'", "''"),
  "json twice": (text) => json(json(text)),
  "json in a URL": (text) => encodeURIComponent(json(text)),
  "json in ASCII": (text) => everyUnit(text, (code) => `\\u${code.toString(16).padStart(4, "0")}`),
  xml: (text) =>
    text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;").replaceAll("'", "&#39;"),
  "hex entities": (text) => Array.from(text, (character) => `&#x${character.codePointAt(0)!.toString(16)};`).join(""),
  base64: (text) => Buffer.from(text).toString("base64"),
  base64url: (text) => Buffer.from(text).toString("base64url"),
  "base64 in a URL": (text) => encodeURIComponent(Buffer.from(text).toString("base64")),
};
const secrets = fc
  .array(fc.constantFrom(...Array.from("aZ09 +%&\"'<\\/=?é東🎉\n")), { minLength: 4, maxLength: 16 })
  .map((middle) => `k${middle.join("")}q`);

describe("a secret", () => {
  test.each(["raw", "component", "json", "xml", "base64"])(
    "loses its start in %s text cut before it was known",
    (name) => {
      const secret = 'Zq7Kx9&Wv4"Jm2<Yt8';
      const form = ENCODINGS[name]!(secret);
      for (let kept = 4; kept < form.length; kept++) {
        expect(knowing(secret).text(cut(`key: ${form}`, 5 + kept))).toBe(`key: [redacted]… ${form.length - kept} more`);
      }
      expect(knowing(secret).text("Zq7Kx9 and so… 5 more")).toBe("Zq7Kx9 and so… 5 more");
    },
  );

  test.each(Object.entries(ENCODINGS))("is masked as %s", (_, encode) => {
    fc.assert(
      fc.property(secrets, (secret) => {
        expect(knowing(secret).text(`«%20 ${encode(secret)} \\n»`)).toBe("«%20 [redacted] \\n»");
      }),
      seeded(100),
    );
  });

  test("is masked inside a longer base64 text, at any alignment", () => {
    fc.assert(
      fc.property(secrets, fc.string({ maxLength: 7 }), fc.string({ maxLength: 7 }), (secret, before, after) => {
        const masked = knowing(secret).text(Buffer.from(before + secret + after).toString("base64"));
        expect(masked.replace("[redacted]", "").length).toBeLessThanOrEqual(((before + after).length * 4) / 3 + 6);
      }),
      seeded(),
    );
  });

  test("is masked in any case and grouping that an input mask gives it", () => {
    const groups = fc.array(fc.stringMatching(/^[a-z]\d[a-zA-Z\d]{0,3}$/), { minLength: 4, maxLength: 6 });
    const separator = fc.constantFrom("", " ", "-", ".", "/", ") ", " - ", "\u00a0");
    fc.assert(
      fc.property(groups, separator, separator, (parts, given, shown) => {
        expect(knowing(parts.join(given)).text(`«${parts.join(shown).toUpperCase()}»`)).toBe("«[redacted]»");
      }),
      seeded(100),
    );
  });

  test("leaves no word behind in a URL that rewrites or splits it", () => {
    const word = fc.stringMatching(/^Z[a-z]{3,6}$/);
    const joint = fc.constantFrom("\\", "\t", "\n", "#", "?", "/../", "/./", "\\..\\", "/%2e/", "é\\", " #");
    const place = fc.constantFrom("/", "/a/b/", "/a/x-", "/?q=", "/#");
    fc.assert(
      fc.property(
        word,
        fc.array(fc.tuple(joint, word), { minLength: 1, maxLength: 3 }),
        place,
        (first, rest, start) => {
          const secret = first + rest.flat().join("");
          const { href, pathname, search, hash } = new URL(`http://shop.test${start}${secret}`);
          for (const shown of [href, pathname + search, pathname, search, hash])
            expect(knowing(secret).text(shown)).not.toContain("Z");
        },
      ),
      seeded(300),
    );
  });

  test("is masked as a host, and as the token of a header", () => {
    expect(knowing("TenantKey").text("http://tenantkey.shop.test/")).toBe("http://[redacted].shop.test/");
    expect(knowing("HTTPS://Hooks.test/a/../Key").text("https://hooks.test/Key")).toBe("[redacted]");
    expect(knowing("Bearer abcdefg").text("bad token abcdefg")).toBe("bad token [redacted]");
  });

  test("does not hide a page's own words", () => {
    const text = "Welcome! Wrong password at 12:34:56, see /password/reset. Prices include tax.";
    expect(knowing("Welcome#1", "wrongpassword", "123456", "Password", "include").text(text)).toBe(text);
  });

  test("is masked as a field holds it, unless that is next to nothing", () => {
    const redactor = knowing("opensesame");
    for (const held of ["OPENS", "o", "(___)"]) redactor.addHeld("opensesame", held);
    redactor.addHeld("plain words", "PLAIN WORDS");
    expect(redactor.text("OPENS o (___) PLAIN WORDS")).toBe("[redacted] o (___) PLAIN WORDS");
  });

  test("is masked as a field holds it later, unless that is another text", () => {
    const redactor = knowing("opensesame", "neverentered");
    redactor.addHeld("opensesame", "opensesame");
    for (const held of ["open-ses", "Search here", "neverent"]) redactor.addHeldLater(held);
    expect(redactor.text("open-ses, Search here, neverent")).toBe("[redacted], Search here, neverent");
  });

  test("is masked after a page collapsed its white space", () => {
    expect(knowing("open  sesame\nnow ").text("say open sesame\u00a0now.")).toBe("say [redacted].");
  });

  test("leaves no part behind when it overlaps another, or itself", () => {
    expect(knowing("abcdefgh", "efghijkl").text("-abcdefghijkl-")).toBe("-[redacted]-");
    expect(knowing("ababab").text("-abababab-")).toBe("-[redacted]-");
    expect(knowing("a".repeat(1000)).text("a".repeat(2_000_000))).toBe("[redacted]");
  });

  test("of under six characters is masked only if declared, and as a whole word", () => {
    const redactor = knowing("1234");
    expect(redactor.text("pin 1234")).toBe("pin 1234");
    redactor.add("1234", { declared: true });
    expect(redactor.text("pin 1234, order 912345, a%201234")).toBe("pin [redacted], order 912345, a%20[redacted]");
  });

  test("is not found again in its own mask", () => {
    const redactor = knowing("redacted");
    expect(redactor.text(redactor.text("a redacted b"))).toBe("a [redacted] b");
  });
});

test("URLs lose their user part and the values of secret-named parameters", () => {
  const redactor = new Redactor();
  expect(redactor.url("https://ada:p@ss@shop.test/a?page=2&access_token=xyz#apiKey=1")).toBe(
    "https://shop.test/a?page=2&access_token=[redacted]#apiKey=[redacted]",
  );
  expect(redactor.text("GET http://u:p@h/?author=ada&token=${token} failed")).toBe(
    "GET http://h/?author=ada&token=${token} failed",
  );
  expect(redactor.reveals("http://h/?token=unknown")).toBe(false);
});

test("deep values keep their keys", () => {
  expect(
    knowing("hunter22", "123456").value({ hunter22: ["hunter22", 123456, 7, null], auth: { id: "x", ok: true } }),
  ).toEqual({
    hunter22: ["[redacted]", "[redacted]", 7, null],
    auth: { id: "[redacted]", ok: true },
  });
});

test("names are secret by whole words", () => {
  const secret = [
    "password",
    "DB_PASSWORD",
    "apiKey",
    "APIKey",
    "x-api-key",
    "sessionID",
    "authToken",
    "pwd2",
    "private_key",
    ..."credentials passwords PGPASSWORD Proxy-Authorization passphrase pass_phrase apiKeys csrftoken DB_PASS".split(
      " ",
    ),
  ];
  const plain = [
    "author",
    "tokenizer",
    "key",
    "session",
    "secretary",
    "keyboard",
    "id",
    "passenger",
    "bypass",
    "pass",
    "passwordless",
    "max_tokens",
    "authorization_url",
    "OLDPWD",
  ];
  expect([...secret, ...plain].filter(isSecretName)).toEqual(secret);
});
