import { type Deadline, Queue } from "../base/index.ts";
import { accessHeaders, httpAt, learnHttpSecrets, type OriginRules } from "../browser/index.ts";
import type { KeptVariables } from "./attempt.ts";
import type { Project } from "./config/project.ts";
import type { Config } from "./config/types.ts";
import type { SessionSetup } from "./create-session.ts";
import { redactorFor } from "./logins/secrets.ts";
import { startWebServers, type WebServer } from "./web-server/start.ts";

/** A project's settings as plain data, which can be sent to a worker thread. */
export type ProjectSetup = SessionSetup & Omit<Config, MainThreadKey>;

type MainThreadKey = "verbs" | "reporter" | "quarantine" | "projects" | "setup" | "teardown";

export type RunningServer = Pick<WebServer, "url" | "folder">;

/** The application under test: the config's web servers, and what follows from where they answer. */
export class Application {
  project: Project;
  /** What the run's setup has left for its tests, and which of those variables are secret. */
  fromSetup: KeptVariables | undefined;
  #servers: WebServer[] | undefined;
  readonly #changes = new Queue();

  /** `running` are the config's servers, if someone else has started them and will stop them. */
  constructor(project: Project, running?: RunningServer[]) {
    this.project = project;
    this.#servers = running?.map((server) => ({ ...server, async stop() {} }));
  }

  get servers(): WebServer[] {
    return this.#servers ?? [];
  }

  /** Known before the servers start, unless the first is a folder on a free port. */
  get baseUrl(): string | undefined {
    return this.baseUrlOf(this.project);
  }

  baseUrlOf({ baseUrl, webServer }: Project): string | undefined {
    return baseUrl ?? this.servers[0]?.url ?? fixedUrlOf(webServer[0]);
  }

  get warnings(): string[] {
    return this.servers.flatMap(({ crash }) => crash?.() ?? []);
  }

  /** What a reader of the results should know about the application, though the config allows it. */
  get notices(): string[] {
    return this.servers
      .filter(({ reused }) => reused)
      .map(({ url }) => `${new URL(url).origin} was already up, so the webServer command was not run`);
  }

  /** Starts the servers unless they are up. With `count`, only the first ones. */
  start(deadline: Deadline, count?: number): Promise<void> {
    return this.#changes.inTurn(() => this.#start(deadline, count));
  }

  /** Takes a config that has been read again. The servers keep running unless their own settings changed. */
  async moveTo(project: Project): Promise<void> {
    if (JSON.stringify(project.webServer) !== JSON.stringify(this.project.webServer)) await this.close();
    this.project = project;
  }

  async #start(deadline: Deadline, count: number | undefined): Promise<void> {
    const { vars, given, secrets = [], webServer, timeoutScale, http = {} } = this.project;
    if (this.servers.some((server) => server.crash?.())) await this.#stop();
    const redactor = redactorFor([vars, given.vars], secrets);
    learnHttpSecrets(redactor, http);
    // A folder that is served on a free port gives the base URL only later, and no other server is at its origin.
    const access = this.baseUrl === undefined ? http : httpAt(this.baseUrl, http);
    this.#servers ??= await startWebServers(
      webServer
        .slice(0, count)
        .map((server) =>
          "url" in server ? { ...server, timeoutScale, headers: accessHeaders(access, server.url) } : server,
        ),
      deadline,
      redactor,
    );
  }

  /** Every key of the config is passed on, so a new one needs no line here. */
  setup(outputFolder: string, project = this.project, givenOrigins?: OriginRules): ProjectSetup {
    const { verbs: _verbs, reporter: _reporter, quarantine: _flakyTests, ...rest } = project;
    const { projects: _projects, named: _named, setup: _setup, teardown: _teardown, given, ...plain } = rest;
    const origins = originRules(
      project,
      this.servers.map(({ url }) => url),
      givenOrigins,
    );
    const { vars: setupVars, secrets = [] } = this.fromSetup ?? {};
    const variables = { givenVars: given.vars, setupVars, secrets: [...(plain.secrets ?? []), ...secrets] };
    return { ...plain, ...variables, baseUrl: this.baseUrlOf(project), outputFolder, origins };
  }

  close(): Promise<void> {
    return this.#changes.inTurn(() => this.#stop());
  }

  async #stop(): Promise<void> {
    await Promise.all(this.servers.map((server) => server.stop()));
    this.#servers = undefined;
  }
}

function fixedUrlOf(server: Project["webServer"][number] | undefined): string | undefined {
  if (server && "url" in server) return server.url;
  return server?.port ? `http://127.0.0.1:${server.port}` : undefined;
}

/**
 * The config's origin list, if it has one, with the project's own web servers. `served` are those on free ports.
 * A list in `given` wins over the config's, as flags do.
 */
export function originRules(project: Project, served: string[], given?: OriginRules): OriginRules | undefined {
  if (given?.allowOrigins?.length || !project.allowOrigins?.length) return given;
  const own = [...project.webServer.flatMap((server) => fixedUrlOf(server) ?? []), ...served];
  return { ...given, allowOrigins: [...new Set([...project.allowOrigins, ...own.map((url) => new URL(url).origin)])] };
}
