// A function's parameters and a call's arguments, with the rules on their order.
import type { Tokens } from "./tokens.ts";
import type { Call, Expression, FunctionNode, Name } from "./tree.ts";

type Signature = Pick<FunctionNode, "parameters" | "positionalCount" | "star" | "starStar">;
type Arguments = Pick<Call, "positional" | "named" | "star" | "starStar">;
type ReadExpression = (tokens: Tokens) => Expression;

const MAX_ARGUMENTS = 255;

export function parseParameters(tokens: Tokens, closing: string, readExpression: ReadExpression): Signature {
  const signature: Signature = { parameters: [], positionalCount: 0 };
  const seen = new Set<string>();
  let starAt: number | undefined;
  const newName = (): Name => {
    const name = tokens.name();
    if (seen.has(name.name)) tokens.refuse(name.at, `duplicate parameter: ${name.name}`);
    seen.add(name.name);
    return name;
  };

  tokens.commaList(closing, () => {
    const { at } = tokens.current;
    if (signature.starStar) tokens.refuse(at, `no parameter may follow **${signature.starStar.name}`);
    if (tokens.accept("**")) signature.starStar = newName();
    else if (tokens.accept("*")) {
      if (starAt !== undefined) tokens.refuse(at, "multiple * parameters are not allowed");
      starAt = at;
      if (tokens.sees("name")) signature.star = newName();
    } else {
      const parameter = { name: newName(), default: tokens.accept("=") ? readExpression(tokens) : undefined };
      if (starAt === undefined) {
        if (!parameter.default && signature.parameters.at(-1)?.default) {
          tokens.refuse(at, "a required parameter may not follow an optional one");
        }
        signature.positionalCount++;
      }
      signature.parameters.push(parameter);
    }
  });
  if (starAt !== undefined && !signature.star && signature.parameters.length === signature.positionalCount) {
    tokens.refuse(starAt, "a bare * must be followed by keyword-only parameters");
  }
  return signature;
}

export function parseArguments(tokens: Tokens, readExpression: ReadExpression): Arguments {
  const call: Arguments = { positional: [], named: [] };
  tokens.commaList(")", () => {
    const { at } = tokens.current;
    if (call.starStar) tokens.refuse(at, "no argument may follow **kwargs");
    if (tokens.accept("**")) {
      call.starStar = readExpression(tokens);
      return;
    }
    if (call.star) tokens.refuse(at, "only **kwargs may follow *args");
    if (tokens.accept("*")) {
      call.star = readExpression(tokens);
      return;
    }
    const first = readExpression(tokens);
    if (!tokens.accept("=")) {
      if (call.named.length > 0) tokens.refuse(at, "a positional argument may not follow a named one");
      call.positional.push(first);
    } else if (first.kind !== "name") tokens.refuse(at, "a keyword argument must have the form name = value");
    else if (call.named.some(({ name }) => name === first.name)) {
      tokens.refuse(at, `keyword argument ${first.name} is given more than once`);
    } else call.named.push({ name: first.name, at, value: readExpression(tokens) });

    if (Math.max(call.positional.length, call.named.length) > MAX_ARGUMENTS) {
      tokens.refuse(at, `a call may list at most ${MAX_ARGUMENTS} arguments`, { hint: "pass a list with *" });
    }
  });
  return call;
}
