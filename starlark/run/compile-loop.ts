// What `for` statements and comprehensions share: assigning to a target, and going over an iterable.
import { raise } from "../errors.ts";
import type { Comprehension, Expression, Target } from "../syntax/tree.ts";
import { setItem } from "../values/indexing.ts";
import { elementsOf, notIterable, unpack } from "../values/iteration.ts";
import { Dict } from "../values/tables.ts";
import { List, typeOf, type Value } from "../values/values.ts";
import type { Assembler, Label, Operand } from "./assembler.ts";

type Compile = (assembler: Assembler, node: Expression) => Operand;

export interface Loop {
  again: Label;
  done: Label;
}

function refuseField(owner: Value, name: string): never {
  const hint = owner instanceof Dict ? `a dict's key is written ["${name}"]` : undefined;
  return raise(`cannot assign to .${name} field of ${typeOf(owner)}`, { hint });
}

export function emitSetItem(assembler: Assembler, at: number, owner: Operand, key: Operand, value: Operand): void {
  assembler.emit((frame) => {
    const container = owner(frame);
    const index = key(frame);
    const item = value(frame);
    frame.at = at;
    setItem(container, index, item);
  });
}

/** The value is evaluated before any part of the target. */
export function compileAssignment(assembler: Assembler, target: Target, value: Operand, compile: Compile): void {
  if (target.kind === "name") {
    const slot = assembler.slotOf(target);
    assembler.emit((frame) => {
      frame.slots[slot] = value(frame);
      frame.at = target.at;
    });
  } else if (target.kind === "unpack") {
    const parts = target.targets.map((part) => ({ part, ...assembler.temporary() }));
    assembler.charge(8 + 2 * parts.length);
    assembler.emit((frame) => {
      const whole = value(frame);
      frame.at = target.at;
      const items = unpack(whole, parts.length);
      parts.forEach(({ slot }, index) => (frame.slots[slot] = items[index]));
    });
    for (const { part, read } of parts) compileAssignment(assembler, part, read, compile);
  } else {
    const item = assembler.keep(value);
    const owner = assembler.keep(compile(assembler, target.object));
    if (target.kind === "index") return emitSetItem(assembler, target.at, owner, compile(assembler, target.key), item);
    assembler.emit((frame) => {
      frame.at = target.at;
      refuseField(owner(frame), target.name);
    });
  }
}

/** Emits a loop's head. Its body follows, and then `closeLoop`. */
export function openLoop(assembler: Assembler, target: Target, iterable: Expression, compile: Compile): Loop {
  const source = compile(assembler, iterable);
  assembler.charge(12);
  assembler.emit((frame) => {
    const over = source(frame);
    frame.at = iterable.at;
    frame.startLoop(over, elementsOf(over) ?? notIterable(over));
  });
  const loop = { again: assembler.label(), done: assembler.label() };
  const element = assembler.temporary();
  const slot = target.kind === "name" ? assembler.slotOf(target) : element.slot;
  assembler.charge(2);
  assembler.emit((frame) => {
    const next = frame.loops[frame.loops.length - 1]?.iterator.next();
    if (!next || next.done) frame.next = loop.done.index;
    else frame.slots[slot] = next.value;
  });
  if (target.kind !== "name") compileAssignment(assembler, target, element.read, compile);
  return loop;
}

export function closeLoop(assembler: Assembler, { again, done }: Loop): void {
  assembler.jump(again);
  assembler.place(done);
  assembler.emit((frame) => frame.endLoop());
}

export function compileComprehension(assembler: Assembler, node: Comprehension, compile: Compile): Operand {
  const result = assembler.keep(node.key ? () => new Dict() : () => new List([]));
  const loops: Loop[] = [];
  for (const clause of node.clauses) {
    const innermost = loops.at(-1);
    if (clause.kind === "for") loops.push(openLoop(assembler, clause.target, clause.iterable, compile));
    else if (innermost) assembler.jumpIf(compile(assembler, clause.condition), false, innermost.again);
  }
  if (node.key) {
    const key = assembler.keep(compile(assembler, node.key));
    emitSetItem(assembler, node.key.at, result, key, compile(assembler, node.value));
  } else {
    const item = compile(assembler, node.value);
    assembler.emit((frame) => {
      const list = result(frame);
      if (list instanceof List) list.items.push(item(frame));
    });
  }
  for (const loop of loops.reverse()) closeLoop(assembler, loop);
  return result;
}
