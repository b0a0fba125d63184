// The project behind the page: its tests as the files now have them, and the run that is going on.
import { existsSync, readFileSync, statSync } from "node:fs";
import { type ErrorData, hashOf, listOf, Queue, Redactor, SnaprefError } from "../../base/index.ts";
import type { Project } from "../../project/index.ts";
import { filterTests, relativeName, type Test, type TestBed, WatchedProject } from "../../runner/index.ts";
import type { Activity, Suite } from "../protocol.ts";
import { Board } from "./board.ts";
import { playbookFolders } from "./places.ts";
import { RunFolders } from "./run-folders.ts";
import { Run } from "./run.ts";

const contentOf = (file: string): string | undefined =>
  existsSync(file) ? hashOf(readFileSync(file, "latin1")) : undefined;

export class Workspace {
  readonly board: Board;
  readonly folders: RunFolders = new RunFolders();
  readonly #watched: WatchedProject;
  readonly #reading = new Queue();
  readonly #starting = new Queue();
  /** What was last written to each file from the page. */
  readonly #ownWrites = new Map<string, string | undefined>();
  /** When each file had last changed, as of the last run that used it. */
  readonly #changedAt = new Map<string, number>();
  /** The tests that watching will run next. */
  readonly #touched = new Set<string>();
  #problem: ErrorData | undefined;
  #run: Run | undefined;
  #lastRun: Run | undefined;
  #isWatching = false;
  #isClosed = false;

  constructor(bed: TestBed) {
    this.board = new Board(bed.project.cwd);
    this.#watched = new WatchedProject(
      bed,
      (files) => void this.#changedOnDisk(files).catch((error: unknown) => this.#publishSuite(error)),
      (error) => this.#publishSuite(error),
    );
  }

  get bed(): TestBed {
    return this.#watched.bed;
  }

  get project(): Project {
    return this.bed.project;
  }

  get run(): Run | undefined {
    return this.#run;
  }

  get tests(): Test[] {
    return filterTests(this.#watched.tests, this.project);
  }

  get suite(): Suite {
    const [{ cwd, logins = {} }, { baseUrl }, { tests }] = [this.project, this.bed.application, this];
    // A paused test stays in sight while its file is half edited.
    const waiting =
      this.#run?.paused && this.#run.tests.filter(({ info }) => !tests.some((t) => t.info.id === info.id));
    return {
      root: cwd,
      tests: [...tests, ...(waiting ?? [])].map(({ info, playbook, errors }) => ({
        ...info,
        skip: playbook?.skip,
        errors: playbook ? undefined : errors,
      })),
      problem: this.#problem,
      folder: relativeName(cwd, playbookFolders(this.project)[0] ?? cwd),
      isOnMac: process.platform === "darwin",
      logins: Object.keys(logins),
      baseUrl: baseUrl && new Redactor().url(baseUrl),
    };
  }

  get activity(): Activity {
    const { errors = [], warnings = [] } = this.#lastRun ?? {};
    return { run: this.#run?.progress, watching: this.#isWatching, errors, warnings };
  }

  load(): Promise<void> {
    return this.#reading.inTurn(() => this.#watched.load().catch((error: unknown) => this.#publishSuite(error)));
  }

  testWith(id: string): Test {
    const test = this.tests.find(({ info }) => info.id === id);
    if (test) return test;
    throw new SnaprefError("usage", `there is no test ${id}`, { hint: "it may have been renamed, moved or deleted" });
  }

  /** Ends the run that is going on, and starts these tests. */
  start(ids: string[], { records = false } = {}): Promise<void> {
    return this.#starting.inTurn(async () => {
      await this.#run?.stop();
      await this.#takeChanges();
      const wanted = new Set(ids);
      const chosen = (): Test[] => this.tests.filter(({ info }) => wanted.has(info.id));
      await this.#readAgain(chosen());
      const tests = chosen();
      if (tests.length === 0) this.testWith(ids[0] ?? "among none");
      if (!this.#isClosed) this.#begin(tests, records);
    });
  }

  stop(): Promise<void> {
    if (!this.#run?.records) this.#touched.clear();
    return this.#starting.inTurn(async () => this.#run?.stop());
  }

  watch(isOn: boolean): void {
    this.#isWatching = isOn;
    this.#touched.clear();
    this.#publishActivity();
  }

  /** Takes in a file that was written from the page, without waiting for the watcher to see it. */
  async wrote(file: string): Promise<void> {
    this.#ownWrites.set(file, contentOf(file));
    this.#watched.note([file]);
    await this.#takeChanges();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.stop();
    await Promise.all([this.#watched.close(), this.#reading.idle]);
    await this.bed.application.close();
    this.folders.remove();
  }

  #begin(tests: Test[], records: boolean): void {
    const number = this.folders.next();
    const order = { bed: this.bed, tests, records, number, output: this.folders.folderOf(number) };
    for (const { info } of tests) this.#touched.delete(info.id);
    const run = (this.#run = this.#lastRun = new Run(order, this.board, () => this.#publishActivity()));
    this.#publishActivity();
    void run.ended.then(async () => {
      this.#run = undefined;
      this.folders.keepOnly(new Set([...this.board.entries.values()].map(({ last }) => last?.run)));
      this.#publishActivity();
      // A config that changed meanwhile is read now.
      this.#runTouched(await this.#takeChanges());
    });
  }

  /** The watcher tells of a change a moment later, and in a folder that is shared with a container maybe never. */
  async #readAgain(tests: Test[]): Promise<void> {
    for (const file of new Set(tests.flatMap((test) => [test.file, ...test.dependencies]))) {
      const changedAt = statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? Infinity;
      if (changedAt > performance.timeOrigin && changedAt !== this.#changedAt.get(file)) this.#watched.note([file]);
      this.#changedAt.set(file, changedAt);
    }
    await this.#takeChanges({ isKnown: true });
  }

  async #changedOnDisk(files: string[]): Promise<void> {
    const isOwn = files.every((file) => this.#ownWrites.has(file) && this.#ownWrites.get(file) === contentOf(file));
    const touched = await this.#takeChanges({ isKnown: isOwn });
    // Someone who mends the test here goes on with Resume. Someone who saves in an editor expects a new run.
    this.#runTouched(touched, { endsPause: !isOwn && touched.length > 0 });
  }

  #runTouched(touched: Test[], { endsPause = false } = {}): void {
    if (!this.#isWatching || this.#isClosed) return;
    for (const { info } of touched) this.#touched.add(info.id);
    const mayStart = (): boolean => !this.#run || (endsPause && !this.#run.records && this.#run.paused !== undefined);
    void this.#starting.inTurn(async () => {
      if (!mayStart()) return;
      await this.#run?.stop();
      const tests = this.tests.filter(({ info }) => this.#touched.has(info.id));
      if (tests.length > 0 && !this.#isClosed) this.#begin(tests, false);
    });
  }

  /** Never rejects. Returns the tests that the changes touch. */
  #takeChanges({ isKnown = false } = {}): Promise<Test[]> {
    return this.#reading.inTurn(async () => {
      if (this.#isClosed) return [];
      try {
        const { changed, touched } = await this.#watched.takeChanges({ isRunning: this.#run !== undefined });
        if (changed.length === 0) return [];
        for (const { info } of isKnown ? [] : touched)
          if (this.board.entries.has(info.id)) this.board.update(info.id, { outdated: true });
        this.#publishSuite();
        this.board.tell({ type: "changed", files: changed.map((file) => relativeName(this.project.cwd, file)) });
        return touched;
      } catch (thrown) {
        this.#publishSuite(thrown);
        return [];
      }
    });
  }

  #publishSuite(thrown?: unknown): void {
    const { given, paths } = this.project;
    const error = thrown === undefined ? undefined : SnaprefError.from(thrown).toData();
    // A new project has no folder of playbooks yet, which is no fault.
    const isNew = listOf(given.paths).length === 0 && !paths.some(existsSync) && !this.#watched.isConfigStale;
    this.#problem = isNew ? undefined : error;
    this.board.tell({ type: "suite", suite: this.suite });
  }

  #publishActivity(): void {
    this.board.tell({ type: "activity", activity: this.activity });
  }
}
