import { SIZE } from "../budget.ts";
import type { Layout } from "../syntax/resolve.ts";
import type { Source } from "../syntax/source.ts";
import type { FunctionNode } from "../syntax/tree.ts";
import { Callable, type Caller, type Task } from "../values/callable.ts";
import { Mutable, type Slots, type Value } from "../values/values.ts";

export interface Instruction {
  /** In steps of the budget. */
  cost: number;
  /** Returns a task when it has to wait. The task's value goes to the slot `result`. */
  run(frame: Frame): Task | void;
  result: number;
}

/** The compiled body of a function or a file. */
export interface Code {
  source: Source;
  /** Absent for a file. */
  node?: FunctionNode;
  layout: Layout;
  instructions: Instruction[];
}

/** A `def` or lambda, with the variables around it. */
export class Closure extends Callable {
  readonly name: string;
  readonly code: Code;
  readonly node: FunctionNode;
  readonly defaults: Slots;
  /** The slots of each enclosing level, the module's first. */
  readonly outer: readonly Slots[];

  constructor(code: Code, node: FunctionNode, defaults: Slots, outer: readonly Slots[]) {
    super();
    this.name = node.name;
    this.code = code;
    this.node = node;
    this.defaults = defaults;
    this.outer = outer;
  }

  get type(): string {
    return "function";
  }

  override get size(): number {
    return 4 * SIZE.object;
  }

  /** Freezing a function freezes these. */
  override contents(): Slots {
    return [...this.defaults, ...Array.from(this.code.layout.captures, ({ level, slot }) => this.outer[level]?.[slot])];
  }

  /** It keeps whole frames alive, not only the variables that it uses. */
  override retained(): Slots {
    return this.defaults.concat(...this.outer.slice(1));
  }
}

/** One running call. */
export class Frame {
  readonly caller: Caller;
  readonly code: Code;
  /** Its variables, then its intermediate results. */
  readonly slots: Slots;
  readonly outer: readonly Slots[];
  /** The `for` loops that are running, the innermost last. */
  readonly loops: { over: Value; iterator: Iterator<Value, void> }[] = [];
  /** The index of the next instruction. */
  next = 0;
  /** The source offset of the operation in progress. */
  at = 0;
  returned: Value = null;

  constructor(caller: Caller, code: Code, slots: Slots, outer: readonly Slots[]) {
    this.caller = caller;
    this.code = code;
    this.slots = slots;
    this.outer = outer;
  }

  startLoop(over: Value, elements: Iterable<Value>): void {
    if (over instanceof Mutable) over.iterations++;
    this.loops.push({ over, iterator: elements[Symbol.iterator]() });
  }

  endLoop(): void {
    const over = this.loops.pop()?.over;
    if (over instanceof Mutable) over.iterations--;
  }
}
