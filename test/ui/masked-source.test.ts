import fc from "fast-check";
import { expect, test } from "vitest";
import { redactorForFile } from "../../base/index.ts";
import { SourceMasks } from "../../ui/server/masked-source.ts";
import { seeded } from "../support/sample.ts";

function masked(source: string, isCode = false) {
  const masks = new SourceMasks();
  const text = masks.masked(source, [redactorForFile(source, isCode, () => false)]);
  return { text, withSecrets: (edited: string) => masks.withSecrets(edited) };
}

const HOLDERS = [
  (secret: string) => `vars:\n  password: ${secret}`,
  (secret: string) => `vars: { api_token: "${secret}", size: 2 }`,
  (secret: string) => `secrets: [word]\nvars:\n  word: '${secret}'`,
  (secret: string) => `vars:\n  private_key: |\n    first line\n    ${secret}`,
  (secret: string) => `- fill: label "Password"\n  text: ${secret}`,
  (secret: string) => `- navigate: https://ada:${secret}@shop.test/`,
  (secret: string) => `- navigate: /welcome?token=${secret}`,
  (secret: string) => `{"steps":[${'{"click":"button"},'.repeat(300)}{"set":{"password":"${secret}"}}]}`,
];

test("a secret is masked wherever it is written, lines stay lines, and an unchanged text comes back whole", () => {
  const filler = fc.array(fc.oneof(fc.string(), fc.constantFrom("[redacted 1]", "[redacted 2]", "steps:")));
  fc.assert(
    fc.property(
      fc.stringMatching(/^Q\d[a-z0-9-]{8,20}z$/),
      fc.constantFrom(...HOLDERS),
      filler,
      (secret, holder, more) => {
        const text = [holder(secret), ...more].join("\n");
        const source = masked(text);
        expect(source.text).not.toContain(secret);
        expect(source.text.split("\n")).toHaveLength(text.split("\n").length);
        expect(source.withSecrets(source.text)).toBe(text);
      },
    ),
    seeded(),
  );
});

test("lines that change places keep their own secrets", () => {
  const lines = ["password: lantern-9981", "api_token: beacon-7720"];
  const source = masked(lines.join("\n"));
  expect(source.withSecrets(source.text.split("\n").reverse().join("\n"))).toBe(lines.toReversed().join("\n"));
});

test("what only names a secret is shown as it is", () => {
  const yaml =
    'secrets: [password]\nvars:\n  password: ${env.PASSWORD}\nsteps:\n  - fill: label "Password"\n    text: ${password}\n';
  const script = `fill('label "Password"', text = vars.password)\ntoken = text("#token")\n`;
  expect([masked(yaml).text, masked(script, true).text]).toEqual([yaml, script]);
});
