// Finds the variable behind each name, and the errors that need no run.
import type { StarlarkError } from "../errors.ts";
import type { Source } from "./source.ts";
import {
  type Call,
  type Comprehension,
  type Expression,
  type FunctionNode,
  type Name,
  operandsOf,
  parameterNames,
  type Statement,
  type Target,
} from "./tree.ts";

/** Slot number `slot` of the function nested `level` deep. The module is level 0. */
export interface Variable {
  level: number;
  slot: number;
  isGlobal: boolean;
}

/** The variables of the module or of one function, its comprehensions' included. */
export interface Layout {
  level: number;
  slotCount: number;
  /** The enclosing functions' variables that it uses. */
  captures: Set<Variable>;
  outer?: Layout;
}

export interface Resolution {
  /** A name that is not here is predeclared. */
  variables: Map<Name, Variable>;
  layouts: Map<FunctionNode, Layout>;
  module: Layout;
  /** What other files may load: the globals that were not themselves loaded. */
  exports: Map<string, Variable>;
  /** The calls of predeclared names, for a host that wants to look at them before running. */
  builtinCalls: { name: string; call: Call }[];
  errors: StarlarkError[];
}

interface Scope {
  names: Map<string, Variable>;
  layout: Layout;
  outer?: Scope;
}

/** Where a statement stands. */
type Within = "file" | "block" | "loop";

/** Later passes recurse over the tree too. A long chain such as `a + b + …` is deep without any bracket. */
const MAX_TREE_DEPTH = 1000;
const MAX_ERRORS = 20;

export function resolve(source: Source, body: Statement[], predeclared: ReadonlySet<string>): Resolution {
  const module: Layout = { level: 0, slotCount: 0, captures: new Set() };
  const result: Resolution = {
    variables: new Map(),
    layouts: new Map(),
    module,
    exports: new Map(),
    builtinCalls: [],
    errors: [],
  };
  const globals: Scope = { names: new Map(), layout: module };
  const assignedSoFar = new Set<Variable>();
  let scope = globals;
  let depth = 0;

  const report = (...error: Parameters<Source["error"]>): void => {
    if (result.errors.length < MAX_ERRORS) result.errors.push(source.error(...error));
  };

  function declare(node: Name): void {
    const { names, layout } = scope;
    const variable = names.get(node.name) ?? {
      level: layout.level,
      slot: layout.slotCount++,
      isGlobal: scope === globals,
    };
    names.set(node.name, variable);
    result.variables.set(node, variable);
  }

  function use(node: Name): void {
    const scopes: Scope[] = [];
    for (let each: Scope | undefined = scope; each; each = each.outer) scopes.push(each);
    const variable = scopes.find(({ names }) => names.has(node.name))?.names.get(node.name);
    if (!variable) {
      if (predeclared.has(node.name) || result.errors.length === MAX_ERRORS) return;
      const known = [...scopes.flatMap(({ names }) => [...names.keys()]), ...predeclared];
      return report(node.at, `undefined: ${node.name}`, { misspelt: { name: node.name, known } });
    }
    // At the top level a built-in is itself until the line that rebinds it, so `text = text("h1")` works.
    const isAtTopLevel = variable.isGlobal && scope.layout === module;
    if (isAtTopLevel && !assignedSoFar.has(variable) && predeclared.has(node.name)) return;
    result.variables.set(node, variable);
    if (variable.isGlobal) return;
    for (let user: Layout | undefined = scope.layout; user && user.level > variable.level; user = user.outer) {
      user.captures.add(variable);
    }
  }

  function assign(target: Target): void {
    if (target.kind === "unpack") return target.targets.forEach(assign);
    if (target.kind !== "name") return expression(target);
    const variable = result.variables.get(target);
    if (!variable?.isGlobal) return;
    assignedSoFar.add(variable);
    result.exports.set(target.name, variable);
  }

  function inScope(layout: Layout, names: Name[], visit: () => void): void {
    const outer = scope;
    scope = { names: new Map(), layout, outer };
    names.forEach(declare);
    visit();
    scope = outer;
  }

  function expression(node: Expression): void {
    if (++depth > MAX_TREE_DEPTH) {
      throw source.error(node.at, `this expression is more than ${MAX_TREE_DEPTH} operations deep`, {
        hint: "split it into several statements",
      });
    }
    for (const operand of operandsOf(node)) expression(operand);
    if (node.kind === "name") use(node);
    else if (node.kind === "call" && node.callee.kind === "name" && !result.variables.has(node.callee)) {
      result.builtinCalls.push({ name: node.callee.name, call: node });
    } else if (node.kind === "comprehension") comprehension(node);
    else if (node.kind === "function") {
      const layout: Layout = { level: scope.layout.level + 1, slotCount: 0, captures: new Set(), outer: scope.layout };
      result.layouts.set(node, layout);
      inScope(layout, [...parameterNames(node), ...namesBoundIn(node.body)], () => statements(node.body, "block"));
    }
    depth--;
  }

  function comprehension({ clauses, key, value }: Comprehension): void {
    const [first] = clauses;
    if (first?.kind === "for") expression(first.iterable);
    const names = clauses.flatMap((clause) => (clause.kind === "for" ? namesIn(clause.target) : []));
    inScope(scope.layout, names, () => {
      for (const clause of clauses) {
        if (clause.kind === "if") expression(clause.condition);
        else {
          if (clause !== first) expression(clause.iterable);
          assign(clause.target);
        }
      }
      if (key) expression(key);
      expression(value);
    });
  }

  function statements(list: Statement[], within: Within): void {
    for (const node of list) statement(node, within);
  }

  function statement(node: Statement, within: Within): void {
    switch (node.kind) {
      case "expression":
        return expression(node.expression);
      case "assign":
        expression(node.value);
        return assign(node.target);
      case "update":
        expression(node.value);
        return assign(node.target);
      case "if":
        for (const branch of node.branches) {
          expression(branch.condition);
          statements(branch.body, within === "file" ? "block" : within);
        }
        return statements(node.otherwise, within === "file" ? "block" : within);
      case "for":
        expression(node.iterable);
        assign(node.target);
        return statements(node.body, "loop");
      case "while":
        expression(node.condition);
        return statements(node.body, "loop");
      case "return":
        if (scope.layout === module) report(node.at, "return is not within a function");
        return expression(node.value);
      case "break":
      case "continue":
        if (within !== "loop") report(node.at, `${node.kind} is not within a loop`);
        return;
      case "load":
        if (within !== "file") report(node.at, "load must be at the top level, outside any function, loop or if");
        for (const { local } of node.names) {
          const variable = result.variables.get(local);
          if (variable) assignedSoFar.add(variable);
        }
    }
  }

  namesBoundIn(body).forEach(declare);
  statements(body, "file");
  return result;
}

function namesIn(target: Target): Name[] {
  if (target.kind === "unpack") return target.targets.flatMap(namesIn);
  return target.kind === "name" ? [target] : [];
}

function namesBoundIn(body: Statement[]): Name[] {
  return body.flatMap((node) => [
    ...("target" in node ? namesIn(node.target) : []),
    ...("body" in node ? namesBoundIn(node.body) : []),
    ...(node.kind === "if" ? namesBoundIn([...node.branches.flatMap((branch) => branch.body), ...node.otherwise]) : []),
    ...(node.kind === "load" ? node.names.map(({ local }) => local) : []),
  ]);
}
