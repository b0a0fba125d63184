import { raise } from "../errors.ts";
import type { Caller, Native } from "../values/callable.ts";
import { isNegative, toDouble, truncate } from "../values/floats.ts";
import { Float, isInt, isNumber, Module, type Value } from "../values/values.ts";
import { builtinsOf, positional, wrongType } from "./arguments.ts";

const asDouble = (value: Value): number => (isNumber(value) ? toDouble(value) : wrongType(value, "float or int"));

const unary = (compute: (x: number) => number): Native<Caller> =>
  positional(1, 1, (_, x) => new Float(compute(asDouble(x))));

const binary = (compute: (x: number, y: number) => number): Native<Caller> =>
  positional(2, 2, (_, x, y) => new Float(compute(asDouble(x), asDouble(y))));

const rounding = (round: (x: number) => number): Native<Caller> =>
  positional(1, 1, (_, x) => (isInt(x) ? x : truncate(round(asDouble(x)))));

const copySign = (x: number, y: number): number => (isNegative(y) ? -Math.abs(x) : Math.abs(x));

/** IEEE 754's remainder: from the nearest multiple of `y`, the even one on a tie. */
function remainder(x: number, y: number): number {
  const size = Math.abs(y);
  let rest = Math.abs(x) % (2 * size);
  if (rest > size / 2) rest -= size;
  if (rest >= size / 2 && Math.abs(x) % (2 * size) > size) rest -= size;
  return isNegative(x) ? -rest : rest;
}

const GAMMA_OVERFLOWS_AT = 172;
const STIRLING_FROM = 20;
/** B(2n) / (2n (2n - 1)), where B are the Bernoulli numbers. */
const STIRLING_TERMS = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360];

function gamma(x: number): number {
  if (x === 0) return 1 / x;
  if (Number.isNaN(x) || x === -Infinity || (x < 0 && Number.isInteger(x))) return NaN;
  if (x >= GAMMA_OVERFLOWS_AT) return Infinity;
  if (x < 0) return Math.PI / (Math.sin(Math.PI * (x % 2)) * gamma(1 - x));
  if (x === 1) return 1;
  if (x === 0.5) return Math.sqrt(Math.PI);
  if (Number.isInteger(2 * x)) return (x - 1) * gamma(x - 1);
  if (x < STIRLING_FROM) return gamma(x + 1) / x;
  const correction = STIRLING_TERMS.reduce((sum, term, index) => sum + term / x ** (2 * index + 1), 0);
  // The power is taken in two halves, because whole it overflows before the result does.
  const half = x ** (x / 2 - 0.25);
  return Math.sqrt(2 * Math.PI) * half * Math.exp(-x) * half * Math.exp(correction);
}

const AS_IN_JAVASCRIPT = [
  "acos",
  "acosh",
  "asin",
  "asinh",
  "atan",
  "atanh",
  "cos",
  "cosh",
  "exp",
  "sin",
  "sinh",
  "sqrt",
  "tan",
  "tanh",
] as const;

export const MATH = new Module("math", [
  ["e", new Float(Math.E)],
  ["pi", new Float(Math.PI)],
  ...builtinsOf({
    ...Object.fromEntries(AS_IN_JAVASCRIPT.map((name) => [name, unary((x) => Math[name](x))])),
    atan2: binary(Math.atan2),
    ceil: rounding(Math.ceil),
    copysign: binary(copySign),
    degrees: unary((x) => (360 * x) / (2 * Math.PI)),
    fabs: unary(Math.abs),
    floor: rounding(Math.floor),
    gamma: unary(gamma),
    hypot: binary(Math.hypot),
    log: positional(1, 2, (_, x, base = new Float(Math.E)) =>
      asDouble(base) === 1 ? raise("division by zero") : new Float(Math.log(asDouble(x)) / Math.log(asDouble(base))),
    ),
    mod: binary((x, y) => x % y),
    pow: binary((x, y) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y)),
    radians: unary((x) => (2 * Math.PI * x) / 360),
    remainder: binary(remainder),
    round: unary((x) => copySign(Math.round(Math.abs(x)), x)),
  }),
]);
