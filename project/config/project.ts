import path from "node:path";
import { DEFAULT_LIMITS, type Limits, listOf, SnaprefError, withoutUnset } from "../../base/index.ts";
import { readHttp } from "../../dsl/index.ts";
import { browserNamedBy, withEnvironment } from "../browsers/launch.ts";
import { CONFIG_NAMES, findConfig } from "./find.ts";
import { chosenProjects, layProject } from "./projects.ts";
import type { ChangeRules, CommandServer, Config, FolderServer } from "./types.ts";
import { assertConfig, readEmulation } from "./validate.ts";

/** What a command was given. Any key of the config may be overridden. */
export interface RunOptions extends Config {
  /** The config file. By default the nearest `snapref.config.*`. */
  config?: string;
  /** Where the paths of these options start. By default the working folder. */
  cwd?: string;
  /** Interrupts the run as Ctrl-C does: running tests fail, their teardown runs, and every report is written. */
  signal?: AbortSignal;
  /** Leaves out the terminal reporter. */
  quiet?: boolean;
}

/** The config and a command's options as one, with every path absolute. */
export interface Project extends Config {
  cwd: string;
  /** The config's folder, or without a config the working folder. */
  folder: string;
  configFile: string | undefined;
  /** The config and the modules that it imports; without one, where it would be. */
  configFiles: string[];
  /** The options alone, as they were given. */
  given: RunOptions;
  paths: string[];
  output: string;
  webServer: (CommandServer | FolderServer)[];
  limits: Limits;
  changed?: boolean | string;
  changeRules?: ChangeRules;
  /** Which of the config's `projects` this is. */
  projectName?: string;
  /** Only the tests that match these run under it, whatever else the command selects. */
  scope?: Pick<Config, "grep" | "tag"> & { paths: string[]; hasOwnPaths: boolean };
  /** The config under each of its `projects`, whether or not `--project` names it. */
  named: Project[];
}

function withAbsolutePaths<C extends Config>(config: C, folder: string): C {
  const resolve = (file: string | undefined): string | undefined => file && path.resolve(folder, file);
  const paths = listOf(config.paths).map((file) => path.resolve(folder, file));
  const logins = Object.entries(config.logins ?? {}).map(([name, login]) => {
    const [playbook, storageState, check] = [login.playbook, login.storageState, login.check].map(resolve);
    return [name, { ...login, playbook, storageState, check }] as const;
  });
  // `folder: undefined` must not make a server with a command look like one that serves a folder.
  const servers = listOf(config.webServer)
    .map((server) => withoutUnset(server) as typeof server)
    .map((server) =>
      "folder" in server
        ? { ...server, folder: path.resolve(folder, server.folder) }
        : { ...server, cwd: path.resolve(folder, server.cwd ?? ".") },
    );
  return withoutUnset({
    ...config,
    paths: paths.length > 0 ? paths : undefined,
    output: resolve(config.output),
    durations: resolve(config.durations),
    logins: config.logins && Object.fromEntries(logins),
    webServer: config.webServer && servers,
    setup: typeof config.setup === "string" ? resolve(config.setup) : config.setup,
    teardown: typeof config.teardown === "string" ? resolve(config.teardown) : config.teardown,
    projects: config.projects?.map((project) => withAbsolutePaths(project, folder)),
  }) as C;
}

/** `--base-url` aimed at somewhere else, such as a staging site, needs no local server. */
function serversToStart(servers: Project["webServer"], baseUrl: string | undefined): Project["webServer"] {
  const portOf = (url: string): string => new URL(url).port;
  const isAimedAt = (server: CommandServer | FolderServer): boolean =>
    baseUrl === undefined || portOf(baseUrl) === ("folder" in server ? String(server.port) : portOf(server.url));
  return servers.some(isAimedAt) ? servers : [];
}

export async function loadProject(given: RunOptions): Promise<Project> {
  const { config: chosen, cwd: start = ".", signal: _signal, quiet: _quiet, ...overrides } = given;
  assertConfig(overrides);
  if (overrides.verbs)
    throw new SnaprefError("usage", "verbs belong in a config file, which worker threads can import");
  const cwd = path.resolve(start);
  const configFile = chosen === undefined ? findConfig(cwd) : path.resolve(cwd, chosen);
  const imported = configFile ? await (await import("./import.ts")).importConfig(configFile) : undefined;
  const folder = configFile ? path.dirname(configFile) : cwd;
  const defaults = withAbsolutePaths(imported?.config ?? {}, folder);
  const flags = withAbsolutePaths(overrides, cwd);
  const place = {
    cwd,
    folder,
    configFile,
    configFiles: imported?.files ?? CONFIG_NAMES.map((name) => path.join(cwd, name)),
    given,
  };
  const project = resolveProject(defaults, flags, place);
  const named = (project.projects ?? []).map(({ name, paths, grep, tag, ...own }): Project => {
    const scope = {
      grep,
      tag,
      paths: listOf(paths ?? defaults.paths ?? path.join(folder, "playbooks")),
      hasOwnPaths: paths !== undefined,
    };
    // A project that names its browser keeps it. `chosenProjects` leaves it out of a run that is for the other one.
    const above = own.browser ? { ...flags, browser: own.browser } : flags;
    return { ...resolveProject(layProject(defaults, own), above, place), projectName: name, scope };
  });
  const wanted = chosenProjects({ ...project, named }).flatMap(({ scope }) => scope?.paths ?? project.paths);
  return { ...project, named, paths: flags.paths ? project.paths : [...new Set(wanted)] };
}

const traceIn = ({ trace, traceOnFailure }: Config): Config["trace"] =>
  trace ?? (traceOnFailure ? "on-failure" : undefined);

function resolveProject(
  defaults: Config,
  flags: Config,
  place: Pick<Project, "cwd" | "folder" | "configFile" | "configFiles" | "given">,
): Project {
  const [merged, { folder }] = [{ ...defaults, ...flags }, place];
  const browser = withEnvironment(flags).browser ?? browserNamedBy(defaults);
  if (merged.connect && merged.allowOrigins?.length) {
    throw new SnaprefError("usage", "allowOrigins cannot be enforced in a browser that --connect names", {
      hint: "let snapref launch the browser, or limit that browser's network where it runs and remove allowOrigins",
    });
  }
  return {
    ...merged,
    ...place,
    named: [],
    browser,
    // A version is of the browser that it was written beside.
    browserVersion:
      (browser ?? "chromium") === (browserNamedBy(defaults) ?? "chromium")
        ? merged.browserVersion
        : flags.browserVersion,
    paths: listOf(merged.paths ?? path.join(folder, "playbooks")),
    output: merged.output ?? path.join(folder, "snapref-results"),
    webServer: serversToStart(listOf(merged.webServer), flags.baseUrl),
    emulate: readEmulation(merged.emulate),
    http: readHttp(merged.http),
    limits: { ...DEFAULT_LIMITS, ...withoutUnset(merged.limits ?? {}) },
    reporter: [...listOf(defaults.reporter), ...listOf(flags.reporter)],
    trace: traceIn(flags) ?? traceIn(defaults),
    changed: typeof merged.changed === "object" ? flags.changed !== undefined : merged.changed,
    changeRules: [flags.changed, defaults.changed].find((rules) => typeof rules === "object"),
    coverage: flags.coverage === true ? defaults.coverage || true : merged.coverage,
    // The config's variables and `--var` are kept apart, because a playbook's own win over the first and lose to the
    // second.
    vars: withoutUnset(defaults.vars ?? {}),
  };
}
