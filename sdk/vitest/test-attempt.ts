// Runs a Vitest test as the program of a playbook, so that it is timed, watched and recorded as any other test is.
import { rmSync } from "node:fs";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { RunnerTestCase, TestContext } from "vitest";
import {
  Deadline,
  describeError,
  type ErrorData,
  listOf,
  Queue,
  shownPath,
  SnaprefError,
  writeWhole,
} from "../../base/index.ts";
import type { Emulation } from "../../browser/index.ts";
import {
  type AttemptResult,
  type Call,
  describeWarning,
  type Observer,
  type Outcome,
  placeOf,
  type Playbook,
  type Program,
  toReceipt,
  warningsOf,
} from "../../dsl/index.ts";
import { attemptPlaybook, type BrowserSource, registryFrom } from "../../project/index.ts";
import { circumstanceLines, colorsFor, printable } from "../../reporters/index.ts";
import { methodsOn } from "../calling.ts";
import { planOf } from "../session.ts";
import type { Prepared } from "./keeper-link.ts";
import { folderOf, nameOf } from "./test-folder.ts";

type VitestError = NonNullable<NonNullable<RunnerTestCase["result"]>["errors"]>[number];

export interface TestOrder extends Pick<TestContext, "task" | "signal" | "onTestFinished"> {
  prepared: Prepared;
  browsers: BrowserSource;
  emulate: Emulation | undefined;
  http: Playbook["http"];
  /** The test's own timeout, if it has one. */
  timeoutMs: number | undefined;
  /** Runs the test, with its hooks. What goes wrong in there is not thrown, but added to the task's errors. */
  use(session: object, vars: Record<string, unknown>): Promise<void>;
}

/** The test's code, seen as a playbook's program. */
class TestCode implements Program, Observer {
  /** Failed steps that the test has not heard of: they had `on_error: continue`, or nothing awaited them. */
  readonly unheard: number[] = [];
  #state: "waiting" | "running" | "ended" = "waiting";
  readonly #order: TestOrder;
  readonly #earlierErrors: number;

  constructor(order: TestOrder) {
    this.#order = order;
    this.#earlierErrors = order.task.result?.errors?.length ?? 0;
  }

  get hasBegun(): boolean {
    return this.#state !== "waiting";
  }

  /** Those of this try alone. Vitest keeps the errors of earlier ones too. */
  get errors(): VitestError[] {
    return this.#order.task.result?.errors?.slice(this.#earlierErrors) ?? [];
  }

  afterStep({ result, stops }: Outcome): void {
    if (!result.ok && !result.inner && (!stops || this.#state === "ended")) this.unheard.push(result.index);
  }

  async run(call: Call): Promise<void> {
    const [codeFile, queue] = [this.#order.task.file.filepath, new Queue()];
    const parent = call.parent.child(Infinity);
    const own = { ...call, parent, substitute: false, file: undefined, codeFile, folder: path.dirname(codeFile) };
    // The steps' warnings are shown at the end, with the test's others.
    const session = methodsOn(own, {}, { queue, warn: () => {} });
    this.#state = "running";
    await this.#order.use(session, call.variables.values());
    this.#state = "ended";
    await queue.idle;
    parent.abort(new SnaprefError("usage", "the test has ended", { hint: "await each call of the session" }));
    for (const error of this.errors) {
      for (const key of ["message", "stack", "diff", "actual", "expected"] as const)
        if (typeof error[key] === "string") error[key] = call.session.redactor.text(error[key]);
    }
    const other = this.errors.find(({ name }) => name !== "SnaprefError");
    if (!other) return;
    const errorClass = this.#order.signal.aborted ? "timeout" : other.name === "AssertionError" ? "assertion" : "usage";
    throw new SnaprefError(errorClass, stripVTControlCharacters(other.message));
  }

  async teardown(): Promise<void> {}
}

function playbookOf({ task, emulate, http, timeoutMs }: TestOrder): Playbook {
  const empty = { hash: "", tags: [], vars: {}, secrets: [], steps: [], teardown: [] };
  return { ...empty, file: task.file.filepath, source: "json", name: nameOf(task), emulate, http, timeoutMs };
}

/** Throws what must fail the test and Vitest does not know of. */
export async function attemptTest(order: TestOrder): Promise<void> {
  const { task, signal, browsers } = order;
  const { setup, login, users, verbsFrom } = order.prepared;
  const artifactFolder = folderOf(task, setup);
  rmSync(artifactFolder, { recursive: true, force: true });
  const [code, parent, playbook] = [new TestCode(order), new Deadline(Infinity), playbookOf(order)];
  signal.addEventListener("abort", () => parent.abort(new SnaprefError("timeout", "Vitest has ended the test")));
  const { attempt } = await attemptPlaybook(
    // A trace is for a report, and Vitest makes its own.
    { playbook, setup: { ...setup, artifactFolder, trace: false }, login, users },
    { browsers, verbs: await registryFrom(verbsFrom), parent, observers: [code], code },
  );
  const receipt = path.join(artifactFolder, "receipt.json");
  writeWhole(receipt, `${JSON.stringify(toReceipt(planOf(playbook.name, attempt.steps), attempt), undefined, 2)}\n`);
  const screenshot = attempt.failure_screenshot && path.resolve(setup.outputFolder, attempt.failure_screenshot);
  Object.assign(task.meta, { snapref: { receipt, screenshot } });

  const warnings = warningsOf(attempt).map((warning) => printable(describeWarning(warning, process.cwd())));
  const [known] = code.errors;
  const unknown = known ? undefined : errorBeside(code, attempt, setup.failOnWarning ? warnings : []);
  const failure = known ?? unknown;
  if (!failure) return warnings.forEach((warning) => console.warn(`snapref: ${warning}`));
  if (!code.hasBegun) throw failure;
  explain(failure, attempt, setup.outputFolder, receipt);
  // Vitest would list an error from the end of a fixture twice.
  if (unknown) order.onTestFinished(() => Promise.reject(unknown));
}

function errorBeside(code: TestCode, { steps }: AttemptResult, warnings: string[]): SnaprefError | undefined {
  const errors = steps.flatMap(({ index, error }) =>
    error && (!code.hasBegun || code.unheard.includes(index)) ? error : [],
  );
  if (errors.length > 0) return forVitest(errors);
  if (warnings.length === 0) return undefined;
  return forVitest([{ class: "usage", message: "the test has warnings, and the config has failOnWarning" }]);
}

/** Errors that no line of the test threw, as one whose message says it all and whose stack has none of our frames. */
export function forVitest(errors: ErrorData[]): SnaprefError {
  const described = errors.map((error) =>
    [describeError(error), ...listOf(error.position).map((at) => `in ${placeOf(process.cwd(), at)}`)].join("\n"),
  );
  const error = new SnaprefError(errors[0]?.class ?? "internal", described.join("\n\n"));
  return Object.assign(error, { stack: `${error.name}: ${error.message}` });
}

/** Vitest prints only an error, and prints errors with the same stack as one. So both get what a run would have said. */
function explain(
  error: { message: string; stack?: string },
  attempt: AttemptResult,
  output: string,
  receipt: string,
): void {
  const lines = circumstanceLines(attempt, { root: process.cwd(), output, colors: colorsFor({ isTTY: false }) });
  const message = [error.message, "", ...lines, `  receipt     ${shownPath(process.cwd(), receipt)}`, ""].join("\n");
  error.stack = error.stack?.replace(error.message, () => message);
  error.message = message;
}
