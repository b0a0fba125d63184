import { count, type Deadline, EXIT, shownPath, SnaprefError } from "../../base/index.ts";
import { colorsFor, formatErrors, printable, withOutputLock } from "../../reporters/index.ts";
import { hasFailed } from "../plan/history.ts";
import { runTests } from "../execute/run-tests.ts";
import { filterTests } from "../plan/filters.ts";
import { nothingMatched, selectTests } from "../plan/selection.ts";
import type { TestBed } from "../execute/test-bed.ts";
import type { Test } from "../plan/suite.ts";
import { interruption } from "../warm-start.ts";
import { type Keyboard, listenToKeys } from "./keys.ts";
import { WatchedProject } from "./watched-project.ts";

const colors = colorsFor(process.stdout);
const say = (text: string): void => void process.stdout.write(`${text}\n`);

/** Watch mode. Changes and key presses wait in one queue, so none is lost and no two runs overlap. */
class Watch {
  readonly #stop: Deadline;
  readonly #watched: WatchedProject;
  readonly #keyboard: Keyboard | undefined;
  /** Ids of the tests whose latest run failed. */
  readonly #failed = new Set<string>();
  #filters: { grep?: string; file?: string } = {};
  #lastRun = new Set<string>();
  #queue = Promise.resolve();
  #running: Deadline | undefined;

  readonly #keys: Record<string, [help: string, act: () => Promise<void> | void]> = {
    a: ["run all tests, without the filters below", () => this.#filter({ grep: undefined, file: undefined })],
    r: ["run the last tests again", () => this.#run(this.#among(this.#lastRun))],
    f: ["run the failed tests", () => this.#run(this.#among(this.#failed))],
    u: ["update the baselines of the failed tests", () => this.#run(this.#among(this.#failed), true)],
    t: ["filter by test name", () => this.#askFor("grep", "Test name (regular expression): ")],
    p: ["filter by file name", () => this.#askFor("file", "Part of a file's path: ")],
    h: ["show this help", () => this.#showHelp()],
  };

  constructor(bed: TestBed, stop: Deadline) {
    this.#stop = stop;
    this.#watched = new WatchedProject(
      bed,
      () => this.#enqueue(() => this.#takeChanges()),
      (error) => this.#showError(error),
    );
    this.#keyboard = listenToKeys((name) => this.#press(name));
  }

  /** Resolves, with whether any test is failing, once it is told to quit. */
  async untilQuit(): Promise<boolean> {
    this.#enqueue(async () => {
      await this.#watched.load();
      const { project, loader } = this.#watched.bed;
      if (project.lastFailed || project.shard || project.changed)
        return this.#run((await selectTests(project, loader)).tests);
      return this.#filter({});
    });
    await new Promise((resolve) => this.#stop.onEnd(resolve));
    this.#keyboard?.close();
    await Promise.all([this.#queue, this.#watched.close()]);
    await this.#watched.bed.application.close();
    return this.#among(this.#failed).length > 0;
  }

  #enqueue(task: () => Promise<void> | void): void {
    this.#queue = this.#queue.then(async () => {
      try {
        if (!this.#stop.reason) await task();
      } catch (error) {
        this.#showError(error);
        this.#showWaiting();
      }
    });
  }

  #press(name: string): void {
    const key = this.#keys[name === "return" ? "a" : name];
    if (name === "q") this.#stop.abort(interruption());
    if (name === "c" || (key && name !== "h")) this.#running?.abort(interruption());
    if (key) this.#enqueue(key[1]);
  }

  async #takeChanges(): Promise<void> {
    const { changed, touched } = await this.#watched.takeChanges();
    const [{ project }, tests] = [this.#watched.bed, this.#matching(touched)];
    if (tests.length === 0) return;
    const more = changed.length > 1 ? ` and ${count(changed.length - 1, "more file")}` : "";
    this.#clearScreen();
    say(colors.dim(`Changed: ${printable(shownPath(project.cwd, changed[0] ?? ""))}${more}`));
    await this.#run(tests);
  }

  #matching(tests: Test[], { grep, file = "" } = this.#filters): Test[] {
    const { project } = this.#watched.bed;
    const named = tests.filter(({ info }) => info.file.toLowerCase().includes(file.toLowerCase()));
    return filterTests(named, { ...project, grep: grep ?? project.grep });
  }

  #among(ids: Set<string>): Test[] {
    return this.#watched.tests.filter(({ info }) => ids.has(info.id));
  }

  async #askFor(name: "grep" | "file", prompt: string): Promise<void> {
    const answer = await this.#keyboard?.ask(prompt);
    if (answer !== undefined) await this.#filter({ [name]: answer || undefined });
  }

  async #filter(change: { grep?: string; file?: string }): Promise<void> {
    const filters = { ...this.#filters, ...change };
    const tests = this.#matching(this.#watched.tests, filters);
    this.#filters = filters;
    if (tests.length === 0 && !filters.grep && !filters.file)
      throw nothingMatched(this.#watched.tests, this.#watched.bed.project);
    await this.#run(tests);
  }

  async #run(tests: Test[], updateBaselines?: boolean): Promise<void> {
    if (tests.length === 0) {
      say("\nNo tests to run.");
      return this.#showWaiting();
    }
    this.#lastRun = new Set(tests.map(({ info }) => info.id));
    const running = (this.#running = this.#stop.child(Infinity));
    try {
      const { report } = await runTests(this.#watched.bed, { tests }, running, { updateBaselines });
      for (const { id } of report.tests) this.#failed.delete(id);
      for (const { id } of report.tests.filter(hasFailed)) this.#failed.add(id);
    } finally {
      running.dispose();
    }
    this.#showWaiting();
  }

  /** Scrolls the last run out of sight, and leaves it in the terminal's history. */
  #clearScreen(): void {
    if (this.#keyboard && process.stdout.isTTY) process.stdout.write(`${"\n".repeat(process.stdout.rows)}\x1b[H`);
  }

  #showError(error: unknown): void {
    say(`\n${formatErrors([SnaprefError.from(error).toData()], this.#watched.bed.project.cwd)}`);
  }

  #showWaiting(): void {
    if (this.#stop.reason) return;
    const failing = this.#among(this.#failed).length;
    const state = failing > 0 ? colors.red(`${count(failing, "test")} failing. `) : "";
    const filters = Object.values(this.#filters).filter(Boolean).join(", ");
    const keys = this.#keyboard ? colors.dim(" Press h for help, q to quit.") : "";
    say(`${state}Waiting for changes${filters && ` (filter: ${printable(filters)})`}.${keys}`);
  }

  #showHelp(): void {
    const keys = [
      ...Object.entries(this.#keys).map(([key, [help]]) => [key, help]),
      ["c", "cancel the run"],
      ["q", "quit"],
    ];
    say(`\n${keys.map(([key, help]) => `  ${colors.bold(key)}  ${help}`).join("\n")}\n`);
  }
}

/** Runs until `q` or an interrupt, and returns the exit code. */
export async function watchTests(bed: TestBed, interrupted: Deadline): Promise<number> {
  // The folder is held only during each run, but a watcher that could not even begin ends at once.
  await withOutputLock(bed.project.output, () => Promise.resolve());
  const isFailing = await new Watch(bed, interrupted.child(Infinity)).untilQuit();
  if (interrupted.reason) return EXIT.interrupted;
  return isFailing ? EXIT.failed : EXIT.ok;
}
