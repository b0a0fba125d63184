import { isMap, limitError, mapEntries, SnaprefError, textOf } from "../../base/index.ts";
import {
  asCallable,
  Builtin,
  Dict,
  freeze,
  fromPlain,
  List,
  type Place,
  positional,
  type Script,
  StarlarkError,
  Struct,
  Thread,
  toPlain,
  type Value,
  wrongType,
} from "../../starlark/index.ts";
import type { Program } from "../attempt/program.ts";
import type { Call } from "../engine/call.ts";
import { recordFailure } from "../engine/run-steps.ts";
import type { Playbook } from "../playbook/playbook.ts";
import { budgetOf, toSnaprefError } from "./errors.ts";
import { parseModule, pathFrom, type PLAYBOOK_NAMES } from "./scripts.ts";
import { signaturesOf } from "./signatures.ts";
import { type RunningScript, StepFailed, verbBuiltin, visible } from "./steps.ts";

const MOST_PRINTED_LINES = 100;

/** One attempt at a Starlark playbook. */
export class StarlarkProgram implements Program {
  readonly outputs: Record<string, unknown>[] = [];
  readonly printed: string[] = [];
  readonly #playbook: Playbook;
  #run: ScriptRun | undefined;

  constructor(playbook: Playbook) {
    this.#playbook = playbook;
  }

  run(call: Call): Promise<void> {
    this.#run = new ScriptRun(this, call);
    return this.#run.start(this.#playbook);
  }

  async teardown(call: Call): Promise<void> {
    await this.#run?.runDeferred(call);
  }
}

class ScriptRun {
  readonly #program: StarlarkProgram;
  readonly #thread: Thread;
  readonly #scripts = new Map<string, Script>();
  readonly #deferred: { callee: Value; trace: Place[] }[] = [];
  /** What the script has handed over. It is still the script's memory. */
  readonly #handedOver = new List([]);
  #call: Call;
  #outputBytes = 0;

  constructor(program: StarlarkProgram, call: Call) {
    this.#program = program;
    this.#call = call;
    this.#thread = new Thread({
      predeclared: this.#predeclared(),
      budget: budgetOf(call.settings.limits),
      load: (name, from) => this.#scripts.get(pathFrom(from, name)),
      print: (line) => this.#print(line),
      checkInterrupt: () => this.#call.parent.throwIfEnded(),
    });
    this.#thread.held.add(this.#handedOver);
  }

  start({ file, modules = {} }: Playbook): Promise<void> {
    const { session, variables, parent } = this.#call;
    return this.#explaining(() => {
      parent.throwIfEnded();
      for (const [name, text] of Object.entries(modules)) {
        this.#scripts.set(name, parseModule(name, text, session.verbs, variables));
      }
      const script = this.#scripts.get(file);
      if (!script) throw new SnaprefError("internal", `the playbook came without the source of ${file}`);
      return this.#thread.run(script);
    });
  }

  /** Last first. One that fails does not keep the others from running. */
  async runDeferred(call: Call): Promise<void> {
    this.#call = call;
    for (let next; (next = this.#deferred.pop());) {
      const { callee, trace } = next;
      await this.#explaining(() => this.#thread.runFunction(callee), trace).catch((thrown: unknown) =>
        recordFailure("teardown", thrown, call),
      );
      if (call.parent.reason) break;
    }
  }

  /** Throws the error of `work` with its place, or else `origin`. A failed step's is already on record. */
  async #explaining(work: () => Promise<unknown>, origin: Place[] = []): Promise<void> {
    try {
      await work();
    } catch (thrown) {
      if (thrown instanceof StepFailed) return;
      const trace = this.#thread.traceOf(thrown);
      throw toSnaprefError(thrown, trace.length === 0 ? origin : thrown instanceof StarlarkError ? [] : trace);
    }
  }

  async #runOn(call: Call, callee: Value): Promise<void> {
    const outer = this.#call;
    this.#call = call;
    await this.#explaining(() => this.#thread.callBack(callee)).finally(() => (this.#call = outer));
  }

  #predeclared(): Map<string, Value> {
    const { session, settings, variables, policy } = this.#call;
    const script: RunningScript = {
      call: () => this.#call,
      backtrace: () => this.#thread.backtrace(),
      runOn: (call, callee) => this.#runOn(call, callee),
    };
    const own: Record<(typeof PLAYBOOK_NAMES)[number], Value> = {
      params: fromPlain(mapEntries(variables.values(), textOf)),
      targets: fromPlain(settings.targets ?? {}),
      unique: variables.substitution(policy).text("${unique}"),
      // The header was read when the playbook was loaded.
      playbook: new Builtin("playbook", () => null),
      visible: new Builtin("visible", visible(script)),
      emit: new Builtin(
        "emit",
        positional(1, 1, (_, row) => this.#emit(row)),
      ),
      defer: new Builtin(
        "defer",
        positional(1, 1, (_, callee) => this.#defer(asCallable(callee))),
      ),
    };
    freeze(Object.values(own));
    const verbs = [...signaturesOf(session.verbs)].map(
      ([name, each]) => [name, verbBuiltin(name, each, script)] as const,
    );
    // A user's verb named `worker` is older than the name.
    return new Map([["worker", fromPlain(settings.worker ?? 0)], ...verbs, ...Object.entries(own)]);
  }

  #emit(value: Value): null {
    const [{ outputs }, { settings, variables }] = [this.#program, this.#call];
    const { limits } = settings;
    const row = value instanceof Dict || value instanceof Struct ? toPlain(value) : undefined;
    if (!isMap(row)) return wrongType(value, "dict");
    this.#outputBytes += Buffer.byteLength(textOf(row));
    if (outputs.length >= limits.maxRows) throw limitError("maxRows", limits, `this is row ${outputs.length + 1}`);
    if (this.#outputBytes > limits.maxOutputBytes) {
      throw limitError("maxOutputBytes", limits, `the emitted rows have ${this.#outputBytes} bytes`);
    }
    variables.learn("", row);
    outputs.push(row);
    return null;
  }

  #defer(callee: Value): null {
    const { limits } = this.#call.settings;
    const count = this.#deferred.length + 1;
    if (count > limits.maxSteps) throw limitError("maxSteps", limits, `this is deferred function ${count}`);
    this.#deferred.push({ callee, trace: this.#thread.backtrace().slice(0, 1) });
    this.#handedOver.items.push(callee);
    return null;
  }

  #print(line: string): void {
    const { printed } = this.#program;
    if (printed.length === MOST_PRINTED_LINES) printed.push("print: later lines are left out");
    if (printed.length > MOST_PRINTED_LINES) return;
    printed.push(`print: ${line}`);
    this.#handedOver.items.push(line);
  }
}
