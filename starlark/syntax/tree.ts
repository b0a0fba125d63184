// The syntax tree. `at` is the offset in the source that an error about the node points to.
import type { Value } from "../values/values.ts";

export type ArithmeticOperator = "+" | "-" | "*" | "/" | "//" | "%" | "&" | "|" | "^" | "<<" | ">>";
export type BinaryOperator = ArithmeticOperator | "==" | "!=" | "<" | ">" | "<=" | ">=" | "in" | "not in";
export type UnaryOperator = "+" | "-" | "~" | "not";

type Node<Kind extends string, Fields = unknown> = { kind: Kind; at: number } & Fields;

export type Name = Node<"name", { name: string }>;
export type Index = Node<"index", { object: Expression; key: Expression }>;
export type Attribute = Node<"attribute", { object: Expression; name: string }>;
export type Entry = { key: Expression; value: Expression };

export type Call = Node<
  "call",
  {
    callee: Expression;
    positional: Expression[];
    named: { name: string; at: number; value: Expression }[];
    star?: Expression;
    starStar?: Expression;
  }
>;

export type Clause = Node<"for", { target: Target; iterable: Expression }> | Node<"if", { condition: Expression }>;

/** With a `key` it makes a dict. */
export type Comprehension = Node<"comprehension", { key?: Expression; value: Expression; clauses: Clause[] }>;

/** A `def`'s function, or a lambda. */
export type FunctionNode = Node<
  "function",
  {
    name: string;
    parameters: { name: Name; default?: Expression }[];
    /** How many of `parameters` may be given by position. */
    positionalCount: number;
    star?: Name;
    starStar?: Name;
    body: Statement[];
  }
>;

export type Expression =
  | Name
  | Index
  | Attribute
  | Call
  | Comprehension
  | FunctionNode
  | Node<"literal", { value: Value }>
  | Node<"list" | "tuple", { items: Expression[] }>
  | Node<"dict", { entries: Entry[] }>
  | Node<"slice", { object: Expression; start: Expression; end: Expression; step: Expression }>
  | Node<"unary", { operator: UnaryOperator; operand: Expression }>
  | Node<"binary", { operator: BinaryOperator; left: Expression; right: Expression }>
  | Node<"and" | "or", { left: Expression; right: Expression }>
  | Node<"conditional", { condition: Expression; whenTrue: Expression; whenFalse: Expression }>;

export type Target = Name | Index | Attribute | Node<"unpack", { targets: Target[] }>;

export type Load = Node<"load", { module: string; names: { local: Name; exported: string }[] }>;

export type Statement =
  | Load
  | Node<"expression", { expression: Expression }>
  | Node<"assign", { target: Target; value: Expression }>
  | Node<"update", { target: Name | Index | Attribute; operator: ArithmeticOperator; value: Expression }>
  | Node<"if", { branches: { condition: Expression; body: Statement[] }[]; otherwise: Statement[] }>
  | Node<"for", { target: Target; iterable: Expression; body: Statement[] }>
  | Node<"while", { condition: Expression; body: Statement[] }>
  | Node<"return", { value: Expression }>
  | Node<"break" | "continue" | "pass">;

/** The parts of `node` that are evaluated in its own scope, in the order of evaluation. */
export function operandsOf(node: Expression): Expression[] {
  switch (node.kind) {
    case "name":
    case "literal":
    case "comprehension":
      return [];
    case "index":
      return [node.object, node.key];
    case "attribute":
      return [node.object];
    case "call":
      return [
        node.callee,
        ...node.positional,
        ...node.named.map(({ value }) => value),
        node.star,
        node.starStar,
      ].filter((part) => part !== undefined);
    case "function":
      return node.parameters.flatMap((parameter) => parameter.default ?? []);
    case "list":
    case "tuple":
      return node.items;
    case "dict":
      return node.entries.flatMap(({ key, value }) => [key, value]);
    case "slice":
      return [node.object, node.start, node.end, node.step];
    case "unary":
      return [node.operand];
    case "binary":
    case "and":
    case "or":
      return [node.left, node.right];
    case "conditional":
      return [node.condition, node.whenTrue, node.whenFalse];
  }
}

/** A function's own names, in the order of their slots. */
export function parameterNames(node: FunctionNode): Name[] {
  return [...node.parameters.map(({ name }) => name), node.star, node.starStar].filter((name) => name !== undefined);
}
