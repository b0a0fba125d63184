import { raise } from "../errors.ts";
import type { Layout, Resolution } from "../syntax/resolve.ts";
import type { Source } from "../syntax/source.ts";
import type { FunctionNode, Load, Name } from "../syntax/tree.ts";
import type { Task } from "../values/callable.ts";
import { isTrue, type Value } from "../values/values.ts";
import type { Code, Frame, Instruction } from "./frame.ts";

/** Computes a value at once. Whatever could make it wait has been run by the instructions before it. */
export type Operand = (frame: Frame) => Value;

/** An instruction's index, filled in when it is known. */
export interface Label {
  index: number;
}

/** What all the code of one file shares. */
export interface Unit {
  source: Source;
  resolution: Resolution;
  predeclared: ReadonlyMap<string, Value>;
  load(statement: Load): Task<ReadonlyMap<string, Value>>;
  compileFunction(node: FunctionNode): Code;
}

/** Collects the instructions of one function or file. */
export class Assembler {
  readonly unit: Unit;
  readonly layout: Layout;
  readonly instructions: Instruction[] = [];
  /** The next free slot for an intermediate result. */
  freeSlot: number;
  #cost = 0;

  constructor(unit: Unit, layout: Layout) {
    this.unit = unit;
    this.layout = layout;
    this.freeSlot = layout.slotCount;
  }

  /** Adds to the cost of the next instruction. */
  charge(steps: number): void {
    this.#cost += steps;
  }

  emit(run: Instruction["run"], result = -1): void {
    this.instructions.push({ cost: this.#cost + 1, run, result });
    this.#cost = 0;
  }

  label(): Label {
    return { index: this.instructions.length };
  }

  place(label: Label): void {
    label.index = this.instructions.length;
  }

  jump(label: Label): void {
    this.emit((frame) => {
      frame.next = label.index;
    });
  }

  jumpIf(condition: Operand, truth: boolean, label: Label): void {
    this.emit((frame) => {
      if (isTrue(condition(frame)) === truth) frame.next = label.index;
    });
  }

  /** A slot for an intermediate result, good until the end of the statement. */
  temporary(): { slot: number; read: Operand; write: (operand: Operand) => void } {
    const slot = this.freeSlot++;
    const write = (operand: Operand): void =>
      this.emit((frame) => {
        frame.slots[slot] = operand(frame);
      });
    return { slot, read: (frame) => frame.slots[slot] ?? null, write };
  }

  /** Evaluates `operand` here, and not where it is used. */
  keep(operand: Operand): Operand {
    const { read, write } = this.temporary();
    write(operand);
    return read;
  }

  variable(node: Name): Operand {
    const variable = this.unit.resolution.variables.get(node);
    if (!variable) {
      const value = this.unit.predeclared.get(node.name) ?? null;
      return () => value;
    }
    const { level, slot, isGlobal } = variable;
    const assigned = (frame: Frame, value: Value | undefined): Value => {
      if (value !== undefined) return value;
      frame.at = node.at;
      return raise(`${isGlobal ? "global" : "local"} variable ${node.name} referenced before assignment`);
    };
    if (level === this.layout.level) return (frame) => assigned(frame, frame.slots[slot]);
    return (frame) => assigned(frame, frame.outer[level]?.[slot]);
  }

  /** The slot of a name that is assigned to, which is always the function's own. */
  slotOf(node: Name): number {
    const variable = this.unit.resolution.variables.get(node);
    if (!variable) throw new Error(`${node.name} was not resolved`);
    return variable.slot;
  }
}
