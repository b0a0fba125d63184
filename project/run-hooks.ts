// The config's `setup` and `teardown`, which run once around all the tests.
import { Deadline, isMap, messageOf, SnaprefError, someLeaf } from "../base/index.ts";
import { maskError, shownValue, testTimeout, variablesReadBy } from "../dsl/index.ts";
import type { Application } from "./application.ts";
import type { RunHook } from "./config/types.ts";
import { Logins } from "./logins/logins.ts";
import { redactorFor } from "./logins/secrets.ts";
import { failureOf, loadSidePlaybook, type RunSidePlaybook, runWarningsOf } from "./side-playbook.ts";

type Stage = "setup" | "teardown";

/** How to run the playbook of a stage, and those of its logins, until `stop` ends. */
type RunStage = (stop: Deadline) => RunSidePlaybook;

export class RunHooks {
  readonly warnings: string[] = [];
  readonly errors: SnaprefError[] = [];
  readonly #application: Application;
  readonly #run: RunStage;
  #isSetUp = false;

  constructor(application: Application, run: RunStage) {
    this.#application = application;
    this.#run = run;
  }

  /** Whether the tests may run. What it had set before a failure is still there for teardown. */
  async setUp(stop: Deadline): Promise<boolean> {
    this.#application.fromSetup = undefined;
    this.#isSetUp = await this.#runStage("setup", stop);
    return this.#isSetUp;
  }

  /** Ctrl-C does not end it. */
  async tearDown(): Promise<void> {
    await this.#runStage("teardown", new Deadline(Infinity));
  }

  async #runStage(stage: Stage, stop: Deadline): Promise<boolean> {
    const hook = this.#application.project[stage];
    try {
      if (typeof hook === "string") await this.#runPlaybook(stage, hook, stop);
      else if (hook) await this.#runFunction(stage, hook, stop);
      return true;
    } catch (thrown) {
      const { errorClass, message, details } = SnaprefError.from(thrown);
      if (!stop.reason)
        this.errors.push(new SnaprefError(errorClass, `the config's ${stage} failed: ${message}`, details));
      return false;
    }
  }

  async #runPlaybook(stage: Stage, file: string, stop: Deadline): Promise<void> {
    const { project } = this.#application;
    const playbook = await loadSidePlaybook(file, project, `${stage} runs once`);
    if (playbook.skip !== undefined) return;
    const awaitedVariables = this.#isSetUp ? undefined : variablesReadBy(playbook.steps);
    const extras = stage === "setup" ? { keepVariables: true } : { awaitedVariables };
    // The config's `retries` are for tests: a second setup would make its things twice.
    for (let left = playbook.retries ?? 0; ; left--) {
      const run = this.#run(stop);
      // A login that Ctrl-C cut short, or that was made before the setup had finished, is of no use here.
      const logins = await new Logins(this.#application).of(playbook, { run });
      const { attempt, variables } = await run(playbook, { ...logins, ...extras }, project);
      if (variables) this.#application.fromSetup = variables;
      if (attempt.ok) return void this.warnings.push(...runWarningsOf(attempt, project, `in ${stage}`));
      if (left === 0 || stop.reason) throw failureOf(attempt, project);
    }
  }

  async #runFunction(stage: Stage, hook: RunHook, stop: Deadline): Promise<void> {
    const { project, baseUrl, fromSetup } = this.#application;
    const vars = { ...project.vars, ...fromSetup?.vars, ...project.given.vars };
    const deadline = stop.child(testTimeout(undefined, project), "it");
    try {
      const called = (async () => hook({ vars: structuredClone(vars), baseUrl, signal: deadline.signal }))();
      const returned = await deadline.race(
        called.catch((thrown: unknown) => Promise.reject(thrownBy(thrown, project.configFile))),
      );
      if (stage === "setup") this.#application.fromSetup = { vars: variablesIn(returned), secrets: [] };
    } catch (thrown) {
      const redactor = redactorFor([vars], [...(project.secrets ?? []), ...(fromSetup?.secrets ?? [])]);
      throw SnaprefError.fromData(maskError(SnaprefError.from(thrown).toData(), redactor));
    } finally {
      deadline.dispose();
    }
  }
}

/** What the user's function threw, with its cause, as `fetch` gives one, and its place in the config. */
function thrownBy(thrown: unknown, configFile: string | undefined): SnaprefError {
  const { cause, stack = "" } = thrown instanceof Error ? thrown : {};
  const [, line, column] = (configFile && /^:(\d+):(\d+)/.exec(stack.split(configFile)[1] ?? "")) || [];
  const position = configFile && line ? { file: configFile, line: Number(line), column: Number(column) } : undefined;
  return new SnaprefError("product", [thrown, cause ?? []].flat().map(messageOf).join(": "), { position });
}

function variablesIn(returned: unknown): Record<string, unknown> {
  if (returned === undefined || returned === null) return {};
  const isPlain = (part: unknown): boolean =>
    isMap(part) && [Object.prototype, null].includes(Object.getPrototypeOf(part) as never);
  const isOdd = (leaf: unknown): boolean => ["function", "symbol", "bigint"].includes(typeof leaf);
  if (isPlain(returned) && !someLeaf(returned, isOdd))
    return JSON.parse(JSON.stringify(returned)) as Record<string, unknown>;
  throw new SnaprefError(
    "usage",
    `it returned ${typeof returned === "object" ? "something" : typeof returned === "string" ? "a text" : shownValue(returned)} that is not a map of variables`,
    {
      hint: "return nothing, or a map of texts, numbers, lists and maps; clean up in the config's teardown",
    },
  );
}
