import { raise } from "../errors.ts";
import type { Layout } from "../syntax/resolve.ts";
import type { FunctionNode, Load, Statement } from "../syntax/tree.ts";
import type { Task } from "../values/callable.ts";
import { getItem } from "../values/indexing.ts";
import { UPDATE } from "../values/operators.ts";
import { Assembler, type Operand, type Unit } from "./assembler.ts";
import { applying, compileExpression } from "./compile-expression.ts";
import { closeLoop, compileAssignment, emitSetItem, type Loop, openLoop } from "./compile-loop.ts";
import type { Code, Frame } from "./frame.ts";

export function compileFile(file: Omit<Unit, "compileFunction">, body: Statement[]): Code {
  const compileBody = (statements: Statement[], layout: Layout, node?: FunctionNode): Code => {
    const assembler = new Assembler(unit, layout);
    compileBlock(assembler, statements);
    return { source: unit.source, node, layout, instructions: assembler.instructions };
  };
  const unit: Unit = {
    ...file,
    compileFunction(node) {
      const layout = file.resolution.layouts.get(node);
      if (!layout) throw new Error(`${node.name} was not resolved`);
      return compileBody(node.body, layout, node);
    },
  };
  return compileBody(body, file.resolution.module);
}

function compileBlock(assembler: Assembler, statements: Statement[], loop?: Loop): void {
  const { freeSlot } = assembler;
  for (const statement of statements) {
    compileStatement(assembler, statement, loop);
    assembler.freeSlot = freeSlot;
  }
}

function compileStatement(assembler: Assembler, node: Statement, loop: Loop | undefined): void {
  switch (node.kind) {
    case "expression": {
      const operand = compileExpression(assembler, node.expression);
      if (node.expression.kind !== "call") assembler.keep(operand);
      return;
    }
    case "assign":
      return compileAssignment(assembler, node.target, compileExpression(assembler, node.value), compileExpression);
    case "update":
      return compileUpdate(assembler, node);
    case "if": {
      const end = assembler.label();
      for (const { condition, body } of node.branches) {
        const otherwise = assembler.label();
        assembler.jumpIf(compileExpression(assembler, condition), false, otherwise);
        compileBlock(assembler, body, loop);
        assembler.jump(end);
        assembler.place(otherwise);
      }
      compileBlock(assembler, node.otherwise, loop);
      return assembler.place(end);
    }
    case "for": {
      const inner = openLoop(assembler, node.target, node.iterable, compileExpression);
      compileBlock(assembler, node.body, inner);
      return closeLoop(assembler, inner);
    }
    case "while": {
      const inner = { again: assembler.label(), done: assembler.label() };
      const condition = compileExpression(assembler, node.condition);
      // An endless loop is reported at its own line.
      const test: Operand = (frame) => {
        frame.at = node.at;
        return condition(frame);
      };
      assembler.jumpIf(test, false, inner.done);
      compileBlock(assembler, node.body, inner);
      assembler.jump(inner.again);
      return assembler.place(inner.done);
    }
    case "break":
    case "continue":
      return loop && assembler.jump(node.kind === "break" ? loop.done : loop.again);
    case "return": {
      const value = compileExpression(assembler, node.value);
      return assembler.emit((frame) => {
        frame.returned = value(frame);
        frame.next = frame.code.instructions.length;
      });
    }
    case "load":
      return compileLoad(assembler, node);
    case "pass":
  }
}

/** The target's parts are evaluated once, and before the value. */
function compileUpdate(assembler: Assembler, { at, target, operator, value }: Statement & { kind: "update" }): void {
  const updated = (current: Operand): Operand =>
    applying(UPDATE[operator], at, assembler.keep(current), compileExpression(assembler, value));
  if (target.kind !== "index") {
    return compileAssignment(assembler, target, updated(compileExpression(assembler, target)), compileExpression);
  }
  const owner = assembler.keep(compileExpression(assembler, target.object));
  const key = assembler.keep(compileExpression(assembler, target.key));
  emitSetItem(assembler, target.at, owner, key, updated(applying(getItem, target.at, owner, key)));
}

function compileLoad(assembler: Assembler, node: Load): void {
  function* load(frame: Frame): Task {
    frame.at = node.at;
    const exports = yield* assembler.unit.load(node);
    for (const { local, exported } of node.names) {
      frame.at = local.at;
      if (!exports.has(exported)) raise(`${node.module} did not define ${exported}`);
      frame.slots[assembler.slotOf(local)] = exports.get(exported);
    }
    return null;
  }
  assembler.emit(load, assembler.temporary().slot);
}
