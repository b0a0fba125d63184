// Parsers for the values of options, in the form that commander takes.
import { InvalidArgumentError } from "commander";

export function wholeNumber(minimum: number): (text: string) => number {
  return (text) => {
    const number = /^\d+$/.test(text) ? Number(text) : Number.NaN;
    if (Number.isSafeInteger(number) && number >= minimum) return number;
    throw new InvalidArgumentError(`Give a whole number from ${minimum} up.`);
  };
}

/** For an option that may be given several times. */
export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** `--var NAME=VALUE`, which may be given several times. */
export function variable(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const equals = text.indexOf("=");
  if (equals < 1) throw new InvalidArgumentError("Write it as NAME=VALUE.");
  return { ...earlier, [text.slice(0, equals)]: text.slice(equals + 1) };
}
