// An expression becomes a closure. Only calls and comprehensions, which may wait or run long, become instructions.
import { raise } from "../errors.ts";
import { getAttribute } from "../library/attributes.ts";
import { type Call, type Expression, type FunctionNode, operandsOf } from "../syntax/tree.ts";
import { type Named, NO_NAMED, Pending } from "../values/callable.ts";
import { getItem, getSlice } from "../values/indexing.ts";
import { BINARY, UNARY } from "../values/operators.ts";
import { repr } from "../values/repr.ts";
import { Dict } from "../values/tables.ts";
import { isTrue, List, Tuple, type Value } from "../values/values.ts";
import type { Assembler, Operand } from "./assembler.ts";
import { addKeywords, spreadArguments } from "./bind-arguments.ts";
import { compileComprehension } from "./compile-loop.ts";
import { Closure, type Frame } from "./frame.ts";

const NONE: Operand = () => null;
const needsInstructionsCache = new WeakMap<Expression, boolean>();

function needsInstructions(node: Expression): boolean {
  const needs =
    needsInstructionsCache.get(node) ??
    (node.kind === "call" || node.kind === "comprehension" || operandsOf(node).some(needsInstructions));
  needsInstructionsCache.set(node, needs);
  return needs;
}

/** Keeps the order from left to right: what stands before a call is evaluated before it. */
function compileAll(assembler: Assembler, nodes: Expression[]): Operand[] {
  const lastWithInstructions = nodes.findLastIndex(needsInstructions);
  return nodes.map((node, index) => {
    const operand = compileExpression(assembler, node);
    const isSettled = node.kind === "literal" || node.kind === "call";
    return index < lastWithInstructions && !isSettled ? assembler.keep(operand) : operand;
  });
}

const evaluateAll = (operands: Operand[], frame: Frame): Value[] => operands.map((operand) => operand(frame));

export function applying(operation: (a: Value, b: Value) => Value, at: number, left: Operand, right: Operand): Operand {
  return (frame) => {
    const a = left(frame);
    const b = right(frame);
    frame.at = at;
    return operation(a, b);
  };
}

export function compileExpression(assembler: Assembler, node: Expression): Operand {
  assembler.charge(1);
  if (node.kind === "and" || node.kind === "or")
    return compileLogical(assembler, node.left, node.right, node.kind === "or");
  if (node.kind === "conditional") return compileConditional(assembler, node.condition, node.whenTrue, node.whenFalse);

  const { at } = node;
  const operands = compileAll(assembler, operandsOf(node));
  const [first = NONE, second = NONE] = operands;
  switch (node.kind) {
    case "literal":
      return () => node.value;
    case "name":
      return assembler.variable(node);
    case "binary":
      return applying(BINARY[node.operator], at, first, second);
    case "unary":
      return applying(UNARY[node.operator], at, first, NONE);
    case "index":
      return applying(getItem, at, first, second);
    case "attribute":
      assembler.charge(4);
      return applying((value) => getAttribute(value, node.name), at, first, NONE);
    case "slice":
      assembler.charge(8);
      return (frame) => {
        const [owner = null, start = null, end = null, step = null] = evaluateAll(operands, frame);
        frame.at = at;
        return getSlice(owner, start, end, step);
      };
    case "list":
      assembler.charge(6);
      return (frame) => new List(evaluateAll(operands, frame));
    case "tuple":
      assembler.charge(6);
      return (frame) => new Tuple(evaluateAll(operands, frame));
    case "dict":
      assembler.charge(16);
      return (frame) => {
        const dict = new Dict();
        node.entries.forEach((entry, index) => {
          const key = operands[2 * index]?.(frame) ?? null;
          const value = operands[2 * index + 1]?.(frame) ?? null;
          frame.at = entry.key.at;
          dict.set(key, value);
          if (dict.length === index) raise(`duplicate key: ${repr(key)}`);
        });
        return dict;
      };
    case "function":
      return compileClosure(assembler, node, operands);
    case "call":
      return compileCall(assembler, node, operands);
    case "comprehension":
      return compileComprehension(assembler, node, compileExpression);
  }
}

/** Compiles `and` and `or`. `right` is skipped if the truth of `left` equals `decisive`, which is true for `or`. */
function compileLogical(assembler: Assembler, left: Expression, right: Expression, decisive: boolean): Operand {
  const first = compileExpression(assembler, left);
  if (!needsInstructions(right)) {
    const second = compileExpression(assembler, right);
    return (frame) => {
      const value = first(frame);
      return isTrue(value) === decisive ? value : second(frame);
    };
  }
  const [result, end] = [assembler.temporary(), assembler.label()];
  result.write(first);
  assembler.jumpIf(result.read, decisive, end);
  result.write(compileExpression(assembler, right));
  assembler.place(end);
  return result.read;
}

function compileConditional(
  assembler: Assembler,
  condition: Expression,
  whenTrue: Expression,
  whenFalse: Expression,
): Operand {
  const test = compileExpression(assembler, condition);
  if (!needsInstructions(whenTrue) && !needsInstructions(whenFalse)) {
    const [yes, no] = [compileExpression(assembler, whenTrue), compileExpression(assembler, whenFalse)];
    return (frame) => (isTrue(test(frame)) ? yes(frame) : no(frame));
  }
  const [result, otherwise, end] = [assembler.temporary(), assembler.label(), assembler.label()];
  assembler.jumpIf(test, false, otherwise);
  result.write(compileExpression(assembler, whenTrue));
  assembler.jump(end);
  assembler.place(otherwise);
  result.write(compileExpression(assembler, whenFalse));
  assembler.place(end);
  return result.read;
}

function compileClosure(assembler: Assembler, node: FunctionNode, givenDefaults: Operand[]): Operand {
  const code = assembler.unit.compileFunction(node);
  const defaults = node.parameters.map((parameter) => parameter.default && givenDefaults.shift());
  assembler.charge(16 + defaults.length);
  return (frame) =>
    new Closure(
      code,
      node,
      defaults.map((operand) => operand?.(frame)),
      [...frame.outer, frame.slots],
    );
}

function compileCall(assembler: Assembler, node: Call, [callee = NONE, ...rest]: Operand[]): Operand {
  const positional = rest.splice(0, node.positional.length);
  const named = node.named.map(({ name }) => ({ name, operand: rest.shift() ?? NONE }));
  const star = node.star && rest.shift();
  const starStar = node.starStar && rest.shift();
  const evaluateNamed = (frame: Frame): Named =>
    named.length === 0 ? NO_NAMED : new Map(named.map(({ name, operand }) => [name, operand(frame)]));

  const { slot, read } = assembler.temporary();
  assembler.charge(8 + 16 * named.length);
  assembler.emit((frame) => {
    const target = callee(frame);
    let args = evaluateAll(positional, frame);
    let keywords = evaluateNamed(frame);
    const moreArgs = star?.(frame);
    const moreKeywords = starStar?.(frame);
    frame.at = node.at;
    if (moreArgs !== undefined) args = spreadArguments(args, moreArgs);
    if (moreKeywords !== undefined) keywords = addKeywords(keywords, moreKeywords);
    const outcome = frame.caller.call(target, args, keywords);
    if (outcome instanceof Pending) return outcome.task;
    frame.slots[slot] = outcome;
    return undefined;
  }, slot);
  return read;
}
