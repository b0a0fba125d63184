import type { Deadline } from "../../base/index.ts";
import { resolveRuntime } from "../../browser/index.ts";
import { type Grants, type Playbook, policyFor } from "../../dsl/index.ts";
import { Application, type KeptLogins, type Project } from "../../project/index.ts";
import { refuseWhatFirefoxLacks } from "../plan/browser-limits.ts";
import { Loader, type Test } from "../plan/suite.ts";
import type { Pool } from "../pool/pool.ts";
import type { Job } from "../pool/protocol.ts";
import { memoryOrder } from "../repair/memory.ts";

/** What tests run on: the project, its application and the pool. Watch mode keeps one from run to run. */
export class TestBed {
  readonly project: Project;
  readonly application: Application;
  readonly pool: Pool;
  readonly loader: Loader;
  readonly keptLogins: KeptLogins = new Map();
  /** An agent's, which then are all that its tests have. */
  readonly grants: Grants | undefined;

  constructor(project: Project, pool: Pool, application = new Application(project), grants?: Grants) {
    this.project = project;
    this.application = application;
    this.pool = pool;
    this.grants = grants;
    this.loader = new Loader(project, grants && policyFor(grants));
    pool.choose(project);
  }

  /** Starts the application, unless it is up. A missing browser is reported first, as that takes no time to see. */
  async prepare(tests: Test[], stop: Deadline): Promise<void> {
    if (tests.length === 0) return;
    refuseWhatFirefoxLacks(tests, this.grants !== undefined);
    const needBrowser = tests.filter(({ playbook, project }) => playbook?.source !== "star" && !project.connect);
    for (const project of new Set(needBrowser.map((test) => test.project))) await resolveRuntime(project);
    await this.application.start(stop);
  }

  job(playbook: Playbook, project: Project, own: Pick<Job["setup"], "artifactFolder" | "baselines" | "worker">): Job {
    const { output, verbs, configFile } = this.project;
    const setup = { ...this.application.setup(output, project, this.grants?.confinement?.origins), ...own };
    return {
      playbook,
      setup,
      grants: this.grants,
      verbsFrom: verbs?.length ? configFile : undefined,
      memory: memoryOrder(playbook, project),
    };
  }

  /** The test bed for a config that has changed. The application keeps running unless its own settings changed. */
  async replacedBy(project: Project): Promise<TestBed> {
    if (this.project.verbs?.length || project.verbs?.length) this.pool.retireLanes();
    await this.application.moveTo(project);
    return new TestBed(project, this.pool, this.application, this.grants);
  }
}
