import { isCi } from "../../base/ci.ts";
import type { Deadline } from "../../base/time/deadline.ts";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import type { Playbook } from "../../dsl/playbook/playbook.ts";
import { allowedOrigins, type Project } from "../../project/config/project.ts";
import type { Pool } from "../pool/pool.ts";
import type { Job } from "../pool/protocol.ts";
import { redactorFor } from "../../project/logins/secrets.ts";
import { Loader } from "../plan/suite.ts";
import { startWebServers, type WebServer } from "../../project/web-server/start.ts";

/** What tests run on: the project, its application and the pool. Watch mode keeps one from run to run. */
export class Stage {
  readonly project: Project;
  readonly pool: Pool;
  readonly loader: Loader;
  #servers: WebServer[] | undefined;

  constructor(project: Project, pool: Pool) {
    this.project = project;
    this.pool = pool;
    this.loader = new Loader(project);
    pool.choose(project);
  }

  get servers(): WebServer[] {
    return this.#servers ?? [];
  }

  get baseUrl(): string | undefined {
    return this.project.baseUrl ?? this.servers[0]?.url;
  }

  /** What a reader of the results should know about the application. */
  get warnings(): string[] {
    return this.servers.flatMap(({ url, reused, crash }) =>
      reused ? `${new URL(url).origin} was already up, so the webServer command was not run` : (crash?.() ?? []),
    );
  }

  /** Starts the application, unless it is up. A missing browser is reported first, as that takes no time to see. */
  async prepare(playbooks: Playbook[], stop: Deadline): Promise<void> {
    const { project } = this;
    if (playbooks.length === 0) return;
    if (!project.connect && playbooks.some(({ source }) => source !== "star")) await resolveRuntime(project);
    await this.startApplication(stop);
  }

  async startApplication(stop: Deadline): Promise<void> {
    const { project } = this;
    const redactor = redactorFor([project.vars, project.given.vars], project.secrets ?? []);
    if (this.servers.some((server) => server.crash?.())) await this.close();
    this.#servers ??= await startWebServers(project.webServer, stop, redactor);
  }

  job(playbook: Playbook, artifactFolder: string, updateBaselines: boolean | undefined): Job {
    const { output, limits, vars, given, secrets, targets, ready, emulate, trace, verbs, configFile } = this.project;
    const baselines = updateBaselines ? "update" : isCi() ? "compare" : "write-missing";
    const settings = { baseUrl: this.baseUrl, outputFolder: output, artifactFolder, baselines, limits } as const;
    return {
      playbook,
      host: { settings, vars, overrides: given.vars, secrets, targets, ready, emulate, trace },
      allowOrigins: allowedOrigins(
        this.project,
        this.servers.map(({ url }) => url),
      ),
      video: this.project.video,
      verbsFrom: verbs?.length ? configFile : undefined,
    };
  }

  /** The stage for a config that has changed. The application keeps running unless its own settings changed. */
  async replacedBy(project: Project): Promise<Stage> {
    const next = new Stage(project, this.pool);
    if (this.project.verbs?.length || project.verbs?.length) this.pool.retireThreads();
    if (JSON.stringify(project.webServer) === JSON.stringify(this.project.webServer)) next.#servers = this.#servers;
    else await this.close();
    return next;
  }

  async close(): Promise<void> {
    await Promise.all(this.servers.map((server) => server.stop()));
    this.#servers = undefined;
  }
}
