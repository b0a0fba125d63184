// The project whose tests one client works on. Its application stays up between calls, and sessions share it.
import path from "node:path";
import { Deadline, Queue, SnaprefError } from "../../../base/index.ts";
import { type Policy, policyFor } from "../../../dsl/index.ts";
import { Application, loadProject, type Project, type RunningServer, type RunOptions } from "../../../project/index.ts";
import { interruption, Loader, Pool, readPlace, selectTests, TestBed } from "../../../runner/index.ts";
import { type Caller, isHeld, type OpenOptions, readRecord } from "../../../sessions/index.ts";
import type { FollowedRun } from "./followed-run.ts";

export class Workbench {
  /** The last one that was started. */
  run: FollowedRun | undefined;
  readonly #caller: Caller;
  readonly #policy: Policy;
  readonly #opening: OpenOptions;
  readonly #life = new Deadline(Infinity);
  readonly #turns = new Queue();
  #application: Application | undefined;

  constructor(caller: Caller, opening: OpenOptions) {
    this.#caller = caller;
    this.#policy = policyFor(caller.grants);
    this.#opening = opening;
  }

  /** Runs share an output folder, so the calls that use it take turns. */
  inTurn<T>(parent: Deadline, work: () => Promise<T>): Promise<T> {
    return parent.race(this.#turns.inTurn(async () => (parent.throwIfEnded(), work())));
  }

  /** Reads the config again, because the agent may have changed it by other means. */
  async project(options: RunOptions = {}): Promise<Project> {
    const { config, baseUrl, browser, runtime, headful } = this.#opening;
    const paths = [options.paths ?? []].flat().map((given) => this.#insideRoot(given));
    const project = await loadProject({
      cwd: this.#caller.cwd,
      config,
      baseUrl,
      browser,
      runtime,
      headful,
      ...options,
      paths,
    });
    for (const each of [project, ...project.named]) {
      each.trace ??= "on-failure";
      // Neither the origin list nor the closed port would hold in a browser that someone else started.
      each.connect = undefined;
    }
    return project;
  }

  /** Starts the application for a session. A caller that may not drive starts nothing. */
  async servers(): Promise<RunningServer[] | undefined> {
    if (!this.#caller.grants.drive) return undefined;
    const project = await this.project();
    const application = (this.#application ??= new Application(project));
    if (!this.run?.pausedIn) await application.moveTo(project);
    await application.start(this.#life);
    return application.servers.map(({ url, folder }) => ({ url, folder }));
  }

  /** A server that a command started for an earlier call, and that may be running older code. */
  get hasOwnServer(): boolean {
    return Boolean(
      this.#application?.servers.some(({ folder, reused, crash }) => folder === undefined && !reused && !crash?.()),
    );
  }

  /** A report tells of these, but a paused run has none yet. */
  get crashes(): string[] {
    return (this.#application?.warnings ?? []).map((crash) => `warning: ${crash}\nThe next test_run starts it again.`);
  }

  async stopServers(): Promise<void> {
    await this.#application?.close();
  }

  /** Gives `work` fresh workers, which hold their playbooks to the caller's grants. */
  async withBed<T>(project: Project, work: (bed: TestBed) => Promise<T>): Promise<T> {
    const application = (this.#application ??= new Application(project));
    await application.moveTo(project);
    const pool = new Pool({ isConfined: true });
    try {
      return await work(new TestBed(project, pool, application, this.#caller.grants));
    } finally {
      await pool.close();
    }
  }

  /** The session in which a test waits, unless that has just been closed. */
  async pausedSession(): Promise<string | undefined> {
    const record = this.run?.pausedIn === undefined ? undefined : readRecord(this.run.pausedIn);
    return record && (await isHeld(record)) ? record.name : undefined;
  }

  /** Returns the session of the paused test that this ended, if there was one. */
  async endRun(): Promise<string | undefined> {
    const session = await this.pausedSession();
    await this.run?.end();
    return session;
  }

  /** As `endRun`, but a call that selects no test is refused first, so that a slip does not cost the paused one. */
  async endRunFor(project: Project): Promise<string | undefined> {
    if (this.run?.pausedIn) await selectTests({ ...project, lastFailed: false }, new Loader(project, this.#policy));
    return this.endRun();
  }

  async close(): Promise<void> {
    this.#life.abort(interruption());
    await this.endRun();
    await this.#turns.idle;
    await this.stopServers();
  }

  /** Each playbook is checked as it is read. This keeps the search itself from listing what lies outside. */
  #insideRoot(given: string): string {
    const file = path.resolve(this.#caller.cwd, given);
    if (/[{,]\.\.|\.\.[,}]/.test(given))
      throw new SnaprefError("policy", `outside root: ${given} may lead out of it`, { hint: "leave out the .." });
    this.#policy.checkPath(readPlace(file).file, "read");
    return file;
  }
}
