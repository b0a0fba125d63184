import type { Deadline } from "../../base/index.ts";
import { resolveRuntime } from "../../browser/index.ts";
import type { Playbook } from "../../dsl/index.ts";
import { Application, type Project } from "../../project/index.ts";
import { Loader } from "../plan/suite.ts";
import type { Pool } from "../pool/pool.ts";
import type { Job } from "../pool/protocol.ts";

/** What tests run on: the project, its application and the pool. Watch mode keeps one from run to run. */
export class TestBed {
  readonly project: Project;
  readonly application: Application;
  readonly pool: Pool;
  readonly loader: Loader;

  constructor(project: Project, pool: Pool, application = new Application(project)) {
    this.project = project;
    this.application = application;
    this.pool = pool;
    this.loader = new Loader(project);
    pool.choose(project);
  }

  /** Starts the application, unless it is up. A missing browser is reported first, as that takes no time to see. */
  async prepare(playbooks: Playbook[], stop: Deadline): Promise<void> {
    const { project } = this;
    if (playbooks.length === 0) return;
    if (!project.connect && playbooks.some(({ source }) => source !== "star")) await resolveRuntime(project);
    await this.application.start(stop);
  }

  job(playbook: Playbook, artifactFolder: string, updateBaselines: boolean | undefined): Job {
    const { output, verbs, configFile } = this.project;
    const baselines = updateBaselines ? ("update" as const) : undefined;
    const setup = { ...this.application.setup(output), artifactFolder, baselines };
    return { playbook, setup, verbsFrom: verbs?.length ? configFile : undefined };
  }

  /** The test bed for a config that has changed. The application keeps running unless its own settings changed. */
  async replacedBy(project: Project): Promise<TestBed> {
    if (this.project.verbs?.length || project.verbs?.length) this.pool.retireThreads();
    if (JSON.stringify(project.webServer) !== JSON.stringify(this.project.webServer)) await this.application.close();
    this.application.project = project;
    return new TestBed(project, this.pool, this.application);
  }
}
