// What a named session, or an agent's throwaway one, takes from the project's config. Without a config, the defaults.
import path from "node:path";
import { type Deadline, SnaprefError } from "../base/index.ts";
import type { HttpSettings, OriginRules, StorageState } from "../browser/index.ts";
import { layKey, type VerbRegistry } from "../dsl/index.ts";
import { Application, type RunningServer } from "./application.ts";
import { attemptPlaybook } from "./attempt.ts";
import { type BrowserChoice, machineChoice, portRefusal } from "./browsers/launch.ts";
import { BrowserSource } from "./browsers/source.ts";
import { loadProject } from "./config/project.ts";
import type { SessionSetup } from "./create-session.ts";
import { createRegistry } from "./verbs.ts";

export interface ProjectRequest extends Pick<BrowserChoice, "browser" | "runtime" | "headful"> {
  /** The config file; by default the nearest one, if there is any. */
  config?: string;
  baseUrl?: string;
  /** A login of the config to start from. */
  login?: string;
  /** Holds its network to these rules. Where they list no origin, the config's `allowOrigins` applies. */
  origins?: OriginRules;
  /** A playbook's own, which is laid over the config's. */
  http?: HttpSettings;
  /** The config's servers, if the caller keeps them running. */
  servers?: RunningServer[];
}

export interface OpenProject {
  setup: SessionSetup;
  verbs: VerbRegistry;
  storage?: StorageState;
  choice: BrowserChoice;
  /** The addresses of the servers that were started for it. */
  served: string[];
  /** Stops those servers. */
  close(): Promise<void>;
}

/** `files` takes the screenshots and downloads that are given no path. */
export async function openProject(request: ProjectRequest, files: string, deadline: Deadline): Promise<OpenProject> {
  const { config, baseUrl, browser, runtime, headful, login, origins, servers } = request;
  const project = await deadline.race(loadProject({ config, baseUrl, browser, runtime }));
  if (project.browser === "firefox") throw portRefusal();
  const [application, verbs] = [new Application(project, servers), createRegistry(project.verbs)];
  try {
    const storage = login === undefined ? undefined : await signIn(application, login, origins, files, deadline);
    // Opening a session must not start the application's command or take a fixed port, so only a folder on a free port
    // is served.
    if (application.baseUrl === undefined) await application.start(deadline, 1);
    const served = application.servers.map(({ url }) => url);
    const http = layKey("http", project.http, request.http) as HttpSettings | undefined;
    // Traces are for a report, and a session writes none.
    const setup = { ...application.setup(files, project, origins), http, trace: false };
    const choice = { ...machineChoice(project), runtime, headful };
    return { setup, verbs, storage, choice, served, close: () => application.close() };
  } catch (error) {
    await application.close();
    throw error;
  }
}

const NO_SETUP =
  "the config's setup runs only before tests: for a session, give the variable a value in the config's vars";

/** Makes or reuses a login exactly as a run does. The application stays up for as long as the session. */
async function signIn(
  application: Application,
  name: string,
  origins: OriginRules | undefined,
  files: string,
  parent: Deadline,
): Promise<StorageState> {
  const { Logins, unknownLogin } = await import("./logins/logins.ts");
  const { project } = application;
  const unknown = unknownLogin(project, name);
  if (unknown) throw unknown;
  await application.start(parent);
  const setup = { ...application.setup(project.output, project, origins), artifactFolder: path.join(files, "login") };
  const parts = {
    parent,
    verbs: createRegistry(project.verbs),
    // Someone else's browser has an open port, and is not held to the rules as a whole.
    browsers: BrowserSource.of(origins ? { ...project, connect: undefined } : project, { origins: setup.origins }),
  };
  try {
    const made = await new Logins(application).get(name, {
      run: (playbook, extras) => attemptPlaybook({ playbook, setup, ...extras }, parts),
    });
    if (!("error" in made)) return made.state;
    const lacksSetup = project.setup !== undefined && made.error.message.includes("unknown variable");
    throw SnaprefError.fromData(lacksSetup ? { ...made.error, hint: NO_SETUP } : made.error);
  } finally {
    await parts.browsers.close();
  }
}
