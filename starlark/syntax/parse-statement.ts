import { noneAt, parseExpression, parseExpressions, parseLoopTarget, toTarget } from "./parse-expression.ts";
import { parseParameters } from "./parse-signature.ts";
import type { Source } from "./source.ts";
import { Tokens } from "./tokens.ts";
import type { ArithmeticOperator, Load, Statement } from "./tree.ts";

const UPDATES = new Map(
  (["+", "-", "*", "/", "//", "%", "&", "|", "^", "<<", ">>"] satisfies ArithmeticOperator[]).map((operator) => [
    `${operator}=`,
    operator,
  ]),
);
const ONE_WORD_STATEMENTS = ["break", "continue", "pass"] as const;

export function parseFile(source: Source): Statement[] {
  return parseStatements(new Tokens(source), "end of file");
}

function parseStatements(tokens: Tokens, closing: string): Statement[] {
  const lines: (Statement | Statement[])[] = [];
  while (!tokens.accept(closing)) lines.push(parseCompound(tokens) ?? parseLine(tokens));
  return lines.flat();
}

function parseBlock(tokens: Tokens): Statement[] {
  tokens.expect(":");
  if (!tokens.accept("newline")) return parseLine(tokens);
  if (!tokens.accept("indent")) tokens.unexpected("an indented block");
  return tokens.nested(() => parseStatements(tokens, "outdent"));
}

function parseCompound(tokens: Tokens): Statement | undefined {
  const { at } = tokens.current;
  if (tokens.accept("def")) {
    const target = tokens.name();
    tokens.expect("(");
    const signature = parseParameters(tokens, ")", parseExpression);
    const body = parseBlock(tokens);
    return { kind: "assign", at, target, value: { kind: "function", at, name: target.name, ...signature, body } };
  }
  if (tokens.accept("if")) {
    const branches = [];
    do branches.push({ condition: parseExpression(tokens), body: parseBlock(tokens) });
    while (tokens.accept("elif"));
    return { kind: "if", at, branches, otherwise: tokens.accept("else") ? parseBlock(tokens) : [] };
  }
  if (tokens.accept("for")) {
    const target = parseLoopTarget(tokens);
    return { kind: "for", at, target, iterable: parseExpressions(tokens), body: parseBlock(tokens) };
  }
  if (tokens.accept("while")) {
    return { kind: "while", at, condition: parseExpression(tokens), body: parseBlock(tokens) };
  }
  return undefined;
}

function parseLine(tokens: Tokens): Statement[] {
  const statements = [parseSimple(tokens)];
  while (tokens.accept(";") && !tokens.sees("newline")) statements.push(parseSimple(tokens));
  tokens.expect("newline");
  return statements;
}

function parseSimple(tokens: Tokens): Statement {
  const { at } = tokens.current;
  const word = ONE_WORD_STATEMENTS.find((kind) => tokens.accept(kind));
  if (word) return { kind: word, at };
  if (tokens.accept("load")) return parseLoad(tokens, at);
  if (tokens.accept("return")) {
    return { kind: "return", at, value: tokens.sees("newline", ";") ? noneAt(at) : parseExpressions(tokens) };
  }

  const expression = parseExpressions(tokens);
  const operator = UPDATES.get(tokens.current.kind);
  if (!operator && !tokens.sees("=")) return { kind: "expression", at, expression };
  const target = toTarget(tokens, expression);
  const sign = tokens.take();
  if (!operator) return { kind: "assign", at, target, value: parseExpressions(tokens) };
  if (target.kind === "unpack") return tokens.refuse(at, `${sign.kind} needs a single target`);
  return { kind: "update", at: sign.at, target, operator, value: parseExpressions(tokens) };
}

function parseLoad(tokens: Tokens, at: number): Load {
  const quoted = (what: string): string => {
    const { value } = tokens.current;
    if (!tokens.sees("literal") || typeof value !== "string") return tokens.unexpected(`${what} in quotes`);
    tokens.take();
    return value;
  };
  tokens.expect("(");
  const module = quoted("the file's name");
  if (!tokens.sees(")")) tokens.expect(",");
  const names = tokens.commaList(")", (): Load["names"][number] => {
    const nameAt = tokens.current.at;
    const alias = tokens.sees("name") ? tokens.name() : undefined;
    if (alias && !tokens.accept("=")) tokens.refuse(nameAt, `a loaded name needs quotes: "${alias.name}"`);
    const exported = quoted("a name");
    if (exported === "") tokens.refuse(nameAt, "cannot load an empty name");
    if (exported.startsWith("_"))
      tokens.refuse(nameAt, `cannot load ${exported}: a name that starts with _ is private`);
    return { local: alias ?? { kind: "name", at: nameAt, name: exported }, exported };
  });
  if (names.length === 0) tokens.refuse(at, "load needs at least one name", { hint: 'load("file.star", "name")' });
  return { kind: "load", at, module, names };
}
