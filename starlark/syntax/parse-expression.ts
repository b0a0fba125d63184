import { parseArguments, parseParameters } from "./parse-signature.ts";
import type { Tokens } from "./tokens.ts";
import type { BinaryOperator, Clause, Comprehension, Entry, Expression, Target } from "./tree.ts";

/** Binary operators, from the lowest precedence to the highest. The empty level is the place of the prefix `not`. */
const LEVELS: readonly (readonly (BinaryOperator | "and" | "or")[])[] = [
  ["or"],
  ["and"],
  [],
  ["==", "!=", "<", ">", "<=", ">=", "in", "not in"],
  ["|"],
  ["^"],
  ["&"],
  ["<<", ">>"],
  ["+", "-"],
  ["*", "/", "//", "%"],
];
const NOT_LEVEL = 2;
const COMPARISON_LEVEL = 3;
const OPERATORS = new Map(
  LEVELS.flatMap((operators, level) =>
    operators.map((operator) => [operator === "not in" ? "not" : operator, { operator, level }] as const),
  ) as [string, { operator: BinaryOperator | "and" | "or"; level: number }][],
);
const SIGNS = ["+", "-", "~"] as const;

export const noneAt = (at: number): Expression => ({ kind: "literal", at, value: null });

/** One expression, or several as a tuple without brackets. */
export function parseExpressions(tokens: Tokens): Expression {
  const first = parseExpression(tokens);
  if (!tokens.sees(",")) return first;
  const items = [first];
  while (tokens.sees(",")) {
    const comma = tokens.take();
    if (tokens.sees("newline", "=", "]", ";", ":")) tokens.refuse(comma.at, "a tuple that ends in a comma needs ( )");
    items.push(parseExpression(tokens));
  }
  return { kind: "tuple", at: first.at, items };
}

/** In a comprehension's `if`, a following `if` starts the next clause, so a conditional is not allowed. */
export function parseExpression(tokens: Tokens, allowsConditional = true): Expression {
  return tokens.nested(() => {
    const { at } = tokens.current;
    if (tokens.accept("lambda")) {
      const signature = parseParameters(tokens, ":", parseExpression);
      const value = parseExpression(tokens, allowsConditional);
      return { kind: "function", at, name: "lambda", ...signature, body: [{ kind: "return", at, value }] };
    }
    const whenTrue = parseBinary(tokens, 0);
    if (!allowsConditional || !tokens.accept("if")) return whenTrue;
    const condition = parseBinary(tokens, 0);
    tokens.expect("else");
    return { kind: "conditional", at, condition, whenTrue, whenFalse: parseExpression(tokens) };
  });
}

function parseBinary(tokens: Tokens, loosest: number): Expression {
  let left: Expression;
  if (loosest <= NOT_LEVEL && tokens.sees("not")) {
    const { at } = tokens.take();
    left = { kind: "unary", at, operator: "not", operand: tokens.nested(() => parseBinary(tokens, NOT_LEVEL)) };
  } else left = parsePrimary(tokens);

  for (let previous: number | undefined; ;) {
    const next = OPERATORS.get(tokens.current.kind);
    if (!next || next.level < loosest) return left;
    const { operator, level } = next;
    const { at } = tokens.take();
    if (operator === "not in") tokens.expect("in");
    if (level === COMPARISON_LEVEL && previous === level) {
      tokens.refuse(at, "comparisons cannot be chained", { hint: "write a < b and b < c" });
    }
    const right = parseBinary(tokens, level + 1);
    left =
      operator === "and" || operator === "or"
        ? { kind: operator, at, left, right }
        : { kind: "binary", at, operator, left, right };
    previous = level;
  }
}

function parsePrimary(tokens: Tokens): Expression {
  const start = tokens.current.at;
  const sign = SIGNS.find((mark) => tokens.accept(mark));
  if (sign) return { kind: "unary", at: start, operator: sign, operand: tokens.nested(() => parsePrimary(tokens)) };

  let object = parseOperand(tokens);
  for (;;) {
    const { at } = tokens.current;
    if (tokens.accept(".")) object = { ...tokens.name(), kind: "attribute", object };
    else if (tokens.accept("[")) object = parseSubscript(tokens, object, at);
    else if (tokens.accept("(")) {
      object = { kind: "call", at: object.at, callee: object, ...parseArguments(tokens, parseExpression) };
    } else return object;
  }
}

function parseSubscript(tokens: Tokens, object: Expression, at: number): Expression {
  const start = tokens.sees(":") ? noneAt(at) : parseExpressions(tokens);
  if (tokens.accept("]")) return { kind: "index", at, object, key: start };
  if (!tokens.accept(":")) tokens.unexpected("']'");
  const end = tokens.sees(":", "]") ? noneAt(at) : parseExpression(tokens);
  const step = tokens.accept(":") && !tokens.sees("]") ? parseExpression(tokens) : noneAt(at);
  tokens.expect("]");
  return { kind: "slice", at, object, start, end, step };
}

function parseOperand(tokens: Tokens): Expression {
  const { at, value } = tokens.current;
  if (tokens.sees("name")) return tokens.name();
  if (tokens.accept("literal")) return { kind: "literal", at, value };

  const item = (): Expression => parseExpression(tokens);
  const entry = (): Entry => {
    const key = item();
    tokens.expect(":");
    return { key, value: item() };
  };
  const rest = <T>(first: T, closing: string, read: () => T): T[] => {
    if (!tokens.sees(closing) && !tokens.accept(",")) tokens.unexpected(`',' or '${closing}'`);
    return [first, ...tokens.commaList(closing, read)];
  };

  if (tokens.accept("(")) {
    if (tokens.accept(")")) return { kind: "tuple", at, items: [] };
    const first = item();
    return tokens.accept(")") ? first : { kind: "tuple", at, items: rest(first, ")", item) };
  }
  if (tokens.accept("[")) {
    if (tokens.accept("]")) return { kind: "list", at, items: [] };
    const first = item();
    if (tokens.sees("for")) return parseComprehension(tokens, "]", { at, value: first });
    return { kind: "list", at, items: rest(first, "]", item) };
  }
  if (tokens.accept("{")) {
    if (tokens.accept("}")) return { kind: "dict", at, entries: [] };
    const first = entry();
    if (tokens.sees("for")) return parseComprehension(tokens, "}", { at, ...first });
    return { kind: "dict", at, entries: rest(first, "}", entry) };
  }
  return tokens.unexpected("an expression");
}

function parseComprehension(
  tokens: Tokens,
  closing: string,
  head: Pick<Comprehension, "at" | "key" | "value">,
): Comprehension {
  const clauses: Clause[] = [];
  while (!tokens.accept(closing)) {
    const { at } = tokens.current;
    if (tokens.accept("for")) {
      clauses.push({
        kind: "for",
        at,
        target: parseLoopTarget(tokens),
        iterable: tokens.nested(() => parseBinary(tokens, 0)),
      });
    } else if (tokens.accept("if")) clauses.push({ kind: "if", at, condition: parseExpression(tokens, false) });
    else tokens.unexpected(`'${closing}', 'for' or 'if'`);
  }
  return { kind: "comprehension", ...head, clauses };
}

/** What stands between `for` and `in`, and the `in`. */
export function parseLoopTarget(tokens: Tokens): Target {
  const read = (): Target =>
    toTarget(
      tokens,
      tokens.nested(() => parsePrimary(tokens)),
    );
  const first = read();
  const targets = [first];
  while (tokens.accept(",")) targets.push(read());
  tokens.expect("in");
  return targets.length === 1 ? first : { kind: "unpack", at: first.at, targets };
}

export function toTarget(tokens: Tokens, node: Expression): Target {
  if (node.kind === "name" || node.kind === "index" || node.kind === "attribute") return node;
  if (node.kind !== "list" && node.kind !== "tuple")
    return tokens.refuse(node.at, `cannot assign to this ${node.kind} expression`);
  return { kind: "unpack", at: node.at, targets: node.items.map((item) => toTarget(tokens, item)) };
}
