// The browser has one spelling for a computed colour or length. Any other is never equal to it, whatever the page shows.
import { quote, SnaprefError, textOf } from "../../base/index.ts";

const COMPUTED_COLOUR = /^rgba?\(\d+, \d+, \d+(, [\d.]+)?\)$/;
const COMPUTED_LENGTH = /^-?[\d.]+px$/;
/** A name, a hex code or a whole function. The words left out are values of `fill` and the like, or parts of `rgba(…)`. */
const ANY_COLOUR = /^((?!(none|auto|rgba?)$)[a-z]+|#[\da-f]+|(rgb|hsl|hwb)a?\(.*\))$/i;
const OTHER_LENGTH = /^-?[\d.]+(r?em|pt|vw|vh)?$/;

/** Refuses a negative matcher that rules out a value which the property could never have. */
export function refuseUncomputed(property: string, actual: string, matchers: Record<string, unknown> = {}): void {
  // A custom property stays as it was written.
  if (property.startsWith("--")) return;
  for (const mode of ["not_equals", "not_contains"].filter((name) => matchers[name] !== undefined)) {
    const written = textOf(matchers[mode]);
    const isColour = COMPUTED_COLOUR.test(actual) && ANY_COLOUR.test(written) && !COMPUTED_COLOUR.test(written);
    const isLength = mode === "not_equals" && COMPUTED_LENGTH.test(actual) && OTHER_LENGTH.test(written);
    if (!isColour && !isLength) continue;
    throw new SnaprefError(
      "usage",
      `the browser never writes ${property} as ${quote(written)}, so ${mode} could not fail`,
      {
        hint: `write it in the form of the present value, which is ${actual}`,
      },
    );
  }
}
