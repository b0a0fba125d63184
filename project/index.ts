// What other folders may use of project/.
export { Application, originRules, type RunningServer } from "./application.ts";
export { type Attempted, type AttemptOrder, attemptPlaybook } from "./attempt.ts";
export {
  type BrowserChoice,
  browserFromEnvironment,
  launchChosen,
  type LaunchedBrowser,
  machineChoice,
  portRefusal,
  withEnvironment,
} from "./browsers/launch.ts";
export { ANSWER_TIMEOUT_MS, type BrowserLink, BrowserSource, linkTo, linkToLaunched } from "./browsers/source.ts";
export { findConfig } from "./config/find.ts";
export { FLAGS, FLAGS_SCHEMA, grepPattern, parseShard } from "./config/flags.ts";
export { importConfig } from "./config/import.ts";
export { loadProject, type Project, type RunOptions } from "./config/project.ts";
export { chosenProjects } from "./config/projects.ts";
export {
  type ChangeRules,
  type Config,
  type CoverageOptions,
  defineConfig,
  type ProjectConfig,
  type QuarantineEntry,
  type RunFlags,
  type RunHook,
} from "./config/types.ts";
export { readEmulation } from "./config/validate.ts";
export { createSession, type SessionSetup } from "./create-session.ts";
export { initAgent } from "./init/agent.ts";
export { initProject } from "./init/project.ts";
export { type KeptLogins, Logins, unknownLogin } from "./logins/logins.ts";
export { redactorFor } from "./logins/secrets.ts";
export { type OpenProject, openProject, type ProjectRequest } from "./open-project.ts";
export { RunHooks } from "./run-hooks.ts";
export { type RunSidePlaybook, sideFiles } from "./side-playbook.ts";
export { ensureStateFolder, stateFolderOf } from "./state-folder.ts";
export { BUILT_IN_VERBS, createRegistry, registryFrom } from "./verbs.ts";
export { listenOnLoopback, LOCAL_HOST, sendFile, servedPath } from "./web-server/folder.ts";
export type { WebServer } from "./web-server/start.ts";
