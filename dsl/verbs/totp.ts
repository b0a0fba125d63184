import type { TOTP } from "otpauth";
import { parseTime, SnaprefError } from "../../base/index.ts";
import { defineVerb } from "../step/verb.ts";

/** A code with less time left than this might run out before the form is sent. */
const SHORTEST_LIFE_MS = 3000;

async function generatorFor(secret: string): Promise<TOTP> {
  const otpauth = await import("otpauth");
  try {
    // Sites show the key in groups, to make it easier to type.
    const made = secret.startsWith("otpauth:")
      ? otpauth.URI.parse(secret)
      : new otpauth.TOTP({ secret: secret.replace(/[\s-]/g, "") });
    if (made instanceof otpauth.TOTP && made.secret.bytes.length > 0) return made;
  } catch {
    // The library's own message repeats a part of the secret.
  }
  throw new SnaprefError("usage", "the secret is neither a base32 key nor an otpauth://totp/ address", {
    hint: "use the key that the site shows beside its QR code, which has only the letters A to Z and the digits 2 to 7",
  });
}

export const totp = defineVerb({
  name: "totp",
  summary: "Work out the one-time code that an authenticator app would show.",
  notes:
    "The value is the code, as a text. It goes by real time, as the server does, and not by `clock`. If the code has under 3 seconds left, the step waits for the next one.",
  fields: {
    secret: {
      type: "string",
      kind: "secret",
      description: "The base32 key, or the `otpauth://` address of the QR code.",
    },
    time: { type: "string", description: "The ISO 8601 time to give the code for. By default, now." },
    digits: { type: "integer", minimum: 6, maximum: 10, description: "6 by default." },
    period: { kind: "duration", description: "How long each code lasts. 30s by default." },
    algorithm: { type: "string", enum: ["SHA1", "SHA256", "SHA512"], description: "SHA1 by default." },
  },
  required: ["secret"],
  grant: "read",
  valueName: "code",
  validate({ time, period }) {
    if (typeof period === "number" && period < 1000) return "a code's period must be at least 1s";
    const isBad = typeof time === "string" && !(parseTime(time) >= 0);
    return isBad ? "the time must be a real one from 1970 on, written like 2031-04-05T10:00:00Z" : undefined;
  },
  examples: ['- totp: GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ\n  time: 2009-02-13T23:31:30Z\n  equals: "005924"'],
  async run({ secret, time, digits, period, algorithm }, { deadline, redactor }) {
    const generator = await generatorFor(secret.trim());
    redactor.add(generator.secret.base32);
    generator.digits = digits ?? generator.digits;
    generator.algorithm = algorithm ?? generator.algorithm;
    if (period !== undefined) generator.period = period / 1000;
    if (time !== undefined) return generator.generate({ timestamp: parseTime(time) });
    const [now, left] = [Date.now(), generator.remaining()];
    if (left >= SHORTEST_LIFE_MS) return generator.generate({ timestamp: now });
    await deadline.paused(() => deadline.sleep(left));
    return generator.generate({ timestamp: Math.max(Date.now(), now + left + 1) });
  },
});
