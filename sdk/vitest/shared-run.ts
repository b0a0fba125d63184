// What the tests of one run of Vitest share: the application, the config's setup and teardown, and the logins.
import path from "node:path";
import { Deadline, SnaprefError } from "../../base/index.ts";
import {
  Application,
  attemptPlaybook,
  BrowserSource,
  chosenProjects,
  createRegistry,
  loadProject,
  Logins,
  RunHooks,
  type RunSidePlaybook,
  unknownLogin,
} from "../../project/index.ts";
import type { Prepared, TestNeeds } from "./keeper-link.ts";

const UNAWAITED_TEARDOWN =
  "Vitest will end without waiting for the config's teardown, or showing its failure: " +
  'add globalSetup: "snapref/vitest/teardown" to the Vitest config';

interface Begun {
  application: Application;
  logins: Logins;
}

export class SharedRun {
  readonly #folder: string;
  readonly #beforeStart: (stop: Deadline) => Promise<unknown>;
  readonly #stop = new Deadline(Infinity);
  readonly #told = new Set<string>();
  #application: Application | undefined;
  #hooks: RunHooks | undefined;
  #begun: Promise<Begun> | undefined;
  #ended: Promise<string[]> | undefined;
  #sideRuns = 0;

  constructor(folder: string, beforeStart: (stop: Deadline) => Promise<unknown>) {
    this.#folder = folder;
    this.#beforeStart = beforeStart;
  }

  async prepare({ project: name, worker, ...needs }: TestNeeds): Promise<Prepared> {
    const { application, logins } = await (this.#begun ??= this.#begin());
    const config = application.project;
    const [project = config] = name === undefined ? [] : chosenProjects({ ...config, project: name });
    for (const login of [needs.login ?? [], Object.values(needs.users)].flat()) {
      const unknown = unknownLogin(project, login);
      if (unknown) throw unknown;
    }
    const run = this.#sidePlaybooks(application, this.#stop, worker);
    return {
      ...(await logins.of(needs, { run, project, worker })),
      setup: { ...application.setup(config.output, project), worker },
      verbsFrom: config.verbs?.length ? config.configFile : undefined,
      warnings: this.#untold([
        ...application.warnings,
        ...logins.warnings,
        ...(config.teardown && !process.env.SNAPREF_VITEST_TEARDOWN ? [UNAWAITED_TEARDOWN] : []),
      ]),
    };
  }

  /** Runs the teardown, if the setup had begun, and stops the application. Returns the warnings that no test got. */
  end(): Promise<string[]> {
    return (this.#ended ??= this.#end());
  }

  async #begin(): Promise<Begun> {
    await this.#beforeStart(this.#stop);
    const application = (this.#application = new Application(await loadProject({ cwd: this.#folder })));
    await application.start(this.#stop);
    const hooks = (this.#hooks = new RunHooks(application, (stop) => this.#sidePlaybooks(application, stop, 0)));
    if (!(await hooks.setUp(this.#stop))) throw hooks.errors.shift() ?? this.#stop.reason;
    return { application, logins: new Logins(application) };
  }

  async #end(): Promise<string[]> {
    this.#stop.abort(new SnaprefError("timeout", "Vitest has ended"));
    await this.#begun?.catch(() => {});
    await this.#hooks?.tearDown();
    await this.#application?.close();
    const [error] = this.#hooks?.errors ?? [];
    if (error) throw error;
    return this.#untold([]);
  }

  #untold(warnings: string[]): string[] {
    const fresh = [...warnings, ...(this.#hooks?.warnings ?? [])].filter((warning) => !this.#told.has(warning));
    for (const warning of fresh) this.#told.add(warning);
    return fresh;
  }

  /** There are few of these playbooks, so each gets a browser, and none stays open beside the tests' own. */
  #sidePlaybooks(application: Application, parent: Deadline, worker: number): RunSidePlaybook {
    return async (playbook, extras, project) => {
      const name = `${path.parse(playbook.file).name}-${++this.#sideRuns}`;
      const artifactFolder = path.join(project.output, "vitest", "_shared", name);
      const setup = { ...application.setup(project.output, project), artifactFolder, worker, trace: false };
      const browsers = BrowserSource.of(project, { origins: setup.origins, isForTests: true });
      const parts = { parent, browsers, verbs: createRegistry(project.verbs) };
      return attemptPlaybook({ playbook, setup, ...extras }, parts).finally(() => browsers.close());
    };
  }
}
