import type { Deadline } from "../base/index.ts";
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

/** The application under test: the config's web servers, and what follows from where they answer. */
export class Application {
  project: Project;
  /** What the run's setup has left for its tests, and which of those variables are secret. */
  fromSetup: KeptVariables | undefined;
  #servers: WebServer[] | undefined;

  constructor(project: Project) {
    this.project = project;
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
  async start(deadline: Deadline, count?: number): Promise<void> {
    const { vars, given, secrets = [], webServer, timeoutScale, http = {} } = this.project;
    if (this.servers.some((server) => server.crash?.())) await this.close();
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
  setup(outputFolder: string, project = this.project): ProjectSetup {
    const { verbs: _verbs, reporter: _reporter, quarantine: _flakyTests, ...rest } = project;
    const { projects: _projects, named: _named, setup: _setup, teardown: _teardown, given, ...plain } = rest;
    const origins = originRules(
      project,
      this.servers.map(({ url }) => url),
    );
    const { vars: setupVars, secrets = [] } = this.fromSetup ?? {};
    const variables = { givenVars: given.vars, setupVars, secrets: [...(plain.secrets ?? []), ...secrets] };
    return { ...plain, ...variables, baseUrl: this.baseUrlOf(project), outputFolder, origins };
  }

  async close(): Promise<void> {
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
