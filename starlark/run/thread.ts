import { Budget, type BudgetLimits, charging } from "../budget.ts";
import { fromEngine, type Place, raise, StarlarkError, withContext } from "../errors.ts";
import { UNIVERSE } from "../library/universe.ts";
import type { Script } from "../script.ts";
import { Builtin, type Caller, type Named, NO_NAMED, type Outcome, Pending, type Task } from "../values/callable.ts";
import { countBytes, freeze } from "../values/heap.ts";
import { type Slots, typeOf, type Value } from "../values/values.ts";
import { bindArguments } from "./bind-arguments.ts";
import { compileFile } from "./compile-statement.ts";
import { Closure, Frame } from "./frame.ts";

export interface Host {
  /** The host's own built-ins. They win over the language's. */
  predeclared?: ReadonlyMap<string, Value>;
  /** The script that `load(name, …)` in `from` means. Each script is run once. */
  load?(name: string, from: Script): Script | undefined;
  print?(line: string): void;
  /** Called whenever the event loop has had a turn during computation. What it throws ends the script. */
  checkInterrupt?(): void;
  budget: BudgetLimits;
}

type Exports = ReadonlyMap<string, Value>;

const TURN_MS = 5;
const MAX_CALL_DEPTH = 500;
const STEPS_PER_CALL = 24;

/** Runs one script, the files that it loads and the functions that it hands to the host, one thing at a time. */
export class Thread implements Caller {
  readonly held = new Set<Value>();
  readonly #host: Host;
  readonly #frames: Frame[] = [];
  readonly #globals: Slots[] = [];
  /** Without exports while the script is still running. */
  readonly #loaded = new Map<Script, Exports | undefined>();
  #budget: Budget;
  #turnEndsAt = 0;
  #failure: { thrown: unknown; trace: Place[] } | undefined;

  constructor(host: Host) {
    this.#host = host;
    this.#budget = new Budget(host.budget);
  }

  /** Its globals are not frozen afterwards, so that the functions it handed to the host may still change them. */
  run(script: Script): Promise<Exports> {
    return this.#drive(this.#runFile(script));
  }

  /** Calls a function after `run` has ended, however it ended, on a new budget. */
  runFunction(callee: Value): Promise<Value> {
    this.#budget = new Budget(this.#budget.limits);
    return this.callBack(callee);
  }

  /** Calls a function from a built-in for which the script is waiting. */
  callBack(callee: Value): Promise<Value> {
    return this.#drive(this.#finishCall(callee));
  }

  /** Where the script is now, then the calls that led there. */
  backtrace(): Place[] {
    return this.#frames.map(({ code, at }) => ({ ...code.source.place(at), name: code.node?.name })).reverse();
  }

  /** Where the script was when `thrown` ended it. For the host's own errors, which carry no trace. */
  traceOf(thrown: unknown): Place[] {
    if (thrown instanceof StarlarkError) return thrown.trace;
    return this.#failure && this.#failure.thrown === thrown ? this.#failure.trace : [];
  }

  print(line: string): void {
    this.#host.print?.(line);
  }

  call(callee: Value, args: Value[], named: Named = NO_NAMED): Outcome {
    if (callee instanceof Builtin) {
      try {
        return callee.run(this, args, named);
      } catch (thrown) {
        throw withContext(callee.name, thrown);
      }
    }
    if (!(callee instanceof Closure)) return raise(`invalid call of non-function (${typeOf(callee)})`);
    if (this.#frames.some(({ code }) => code === callee.code)) {
      raise(`function ${callee.name} called recursively`, { hint: "Starlark has no recursion; use a loop" });
    }
    return new Pending(this.#execute(new Frame(this, callee.code, bindArguments(callee, args, named), callee.outer)));
  }

  async #drive<T>(task: Task<T>): Promise<T> {
    let resume = (): IteratorResult<Promise<unknown>, T> => task.next();
    this.#turnEndsAt = performance.now() + TURN_MS;
    for (;;) {
      const progress = charging(this.#budget, resume);
      if (progress.done) return progress.value;
      resume = await progress.value.then(
        () => () => task.next(),
        (thrown: unknown) => () => task.throw(thrown),
      );
    }
  }

  *#finishCall(callee: Value): Task {
    const outcome = this.call(callee, []);
    return outcome instanceof Pending ? yield* outcome.task : outcome;
  }

  *#execute(frame: Frame): Task {
    const budget = this.#budget;
    const { instructions } = frame.code;
    if (this.#frames.length >= MAX_CALL_DEPTH) {
      throw new StarlarkError("budget", `calls are nested more than ${MAX_CALL_DEPTH} deep`);
    }
    budget.steps += STEPS_PER_CALL + this.#frames.push(frame);
    try {
      for (let instruction; (instruction = instructions[frame.next++]);) {
        const task = instruction.run(frame);
        if (task) frame.slots[instruction.result] = yield* task;
        if ((budget.steps += instruction.cost) >= budget.reviewAt) yield* this.#review();
      }
      return frame.returned;
    } catch (thrown) {
      const error = fromEngine(thrown);
      if (this.traceOf(error).length === 0) {
        if (error instanceof StarlarkError) error.trace = this.backtrace();
        else this.#failure = { thrown: error, trace: this.backtrace() };
      }
      throw error;
    } finally {
      while (frame.loops.length > 0) frame.endLoop();
      this.#frames.pop();
    }
  }

  *#review(): Task<void> {
    this.#budget.review(() => countBytes(this.#roots()));
    if (performance.now() < this.#turnEndsAt) return;
    yield new Promise((resolve) => setImmediate(resolve));
    this.#turnEndsAt = performance.now() + TURN_MS;
    this.#host.checkInterrupt?.();
  }

  *#roots(): Generator<Value | undefined, void> {
    yield* this.held;
    for (const slots of new Set([...this.#globals, ...this.#frames.map((frame) => frame.slots)])) yield* slots;
    for (const frame of this.#frames) yield* frame.loops.map(({ over }) => over);
  }

  *#runFile(script: Script): Task<Exports> {
    const { source, resolution, body } = script;
    const [error] = resolution.errors;
    if (error) throw error;
    const predeclared = new Map([...UNIVERSE, ...(this.#host.predeclared ?? [])]);
    const load = ({ module }: { module: string }): Task<Exports> => this.#load(module, script);
    const globals: Slots = [];
    this.#globals.push(globals);
    this.#loaded.set(script, undefined);
    yield* this.#execute(new Frame(this, compileFile({ source, resolution, predeclared, load }, body), globals, []));
    const exports = new Map<string, Value>();
    for (const [name, { slot }] of resolution.exports) {
      const value = globals[slot];
      if (value !== undefined) exports.set(name, value);
    }
    this.#loaded.set(script, exports);
    return exports;
  }

  *#load(name: string, from: Script): Task<Exports> {
    const script = this.#host.load?.(name, from) ?? raise(`cannot load ${name}`);
    if (this.#loaded.has(script))
      return this.#loaded.get(script) ?? raise(`cannot load ${name}: the loads form a cycle`);
    const exports = yield* this.#runFile(script);
    freeze(exports.values());
    return exports;
  }
}
