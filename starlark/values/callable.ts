import { StarObject, type Value } from "./values.ts";

export type Named = ReadonlyMap<string, Value>;
export const NO_NAMED: Named = new Map();

/** Computation that may have to wait: it yields each promise, and is resumed when that has settled. */
export type Task<T = Value> = Generator<Promise<unknown>, T, void>;

/** What a call returns when its value is not at hand yet. */
export class Pending {
  readonly task: Task;

  constructor(task: Task) {
    this.task = task;
  }

  /** Suspends the script until `promise` settles. `convert` runs as part of the script, on its budget. */
  static on<T>(promise: Promise<T>, convert: (result: T) => Value): Pending {
    return new Pending(
      (function* (): Task {
        const results: T[] = [];
        yield promise.then((result) => results.push(result));
        return results.map(convert)[0] ?? null;
      })(),
    );
  }
}

export type Outcome = Value | Pending;

/** What a built-in may ask of the thread that calls it. */
export interface Caller {
  call(callee: Value, args: Value[], named?: Named): Outcome;
  print(line: string): void;
  /** Values that only a built-in or the host refers to. They count as the script's memory. */
  readonly held: Set<Value>;
}

export abstract class Callable extends StarObject {
  abstract readonly name: string;
}

/** A built-in's code. `self` is a method's receiver, or a function's caller. */
export type Native<Self> = (self: Self, args: Value[], named: Named) => Outcome;

export class Builtin extends Callable {
  readonly name: string;
  readonly run: Native<Caller>;
  /** The value that it is a method of. */
  readonly receiver: Value | undefined;

  constructor(name: string, run: Native<Caller>, receiver?: Value) {
    super();
    this.name = name;
    this.run = run;
    this.receiver = receiver;
  }

  get type(): string {
    return "builtin_function_or_method";
  }

  override contents(): (Value | undefined)[] {
    return [this.receiver];
  }
}
