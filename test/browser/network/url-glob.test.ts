import fc from "fast-check";
import { expect, test } from "vitest";
import { escapeRegExp } from "../../../base/text.ts";
import { urlGlob } from "../../../browser/network/url-glob.ts";
import { seeded } from "../../support/sample.ts";

const textOf = (...parts: string[]) => fc.string({ unit: fc.constantFrom(...parts), maxLength: 6 });
const LITERALS = ["a", "b", "/", ".", "(", "+"];

test("a glob matches the paths that its regular expression matches, on any origin and with any query", () => {
  const agrees = fc.property(
    textOf(...LITERALS, "*", "*", "**"),
    fc.array(textOf(...LITERALS), { minLength: 7, maxLength: 7 }),
    fc.constantFrom("", "?a=/b", "#a/b"),
    (glob, fillings, ignored) => {
      const source = glob.replace(/\*+|[^*]+/g, (part) =>
        part === "*" ? "[^/]*" : part.startsWith("*") ? ".*" : escapeRegExp(part),
      );
      // Filling in the stars gives paths that match, and paths that only just do not.
      const filled = glob.split(/\*+/).reduce((path, part, index) => path + fillings[index] + part);
      for (const path of [filled, filled + fillings[0], fillings[0]!]) {
        expect(urlGlob(`/${glob}`)(`https://shop.example/${path}${ignored}`)).toBe(
          new RegExp(`^${source}$`).test(path),
        );
      }
    },
  );
  fc.assert(agrees, seeded(500));
});

test("any URL is matched by ** and by its own text", () => {
  const matches = fc.property(fc.webUrl({ withQueryParameters: true }), (written) => {
    const { href } = new URL(written);
    return urlGlob("**")(href) && urlGlob(href)(href);
  });
  fc.assert(matches, seeded());
});
