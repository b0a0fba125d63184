import { listOf } from "../../base/index.ts";
import type { Playbook } from "../../dsl/index.ts";
import type { Project } from "../../project/index.ts";
import { type Loader, loginsOf, type Test } from "../plan/suite.ts";

/** The playbooks that run for a test's sake, and the files that all of these name. */
export class Inputs {
  readonly #loader: Loader;
  readonly #loaded = new Map<string, ReturnType<Loader["file"]>>();

  constructor(loader: Loader) {
    this.#loader = loader;
  }

  async of({ file, playbook, dependencies, project }: Test): Promise<{ playbooks: string[]; files: string[] }> {
    const hooks = [project.setup, project.teardown].filter((hook) => typeof hook === "string");
    const hookPlaybooks = (await Promise.all(hooks.map((hook) => this.#load(hook)))).flatMap(
      ({ playbooks }) => playbooks,
    );
    const logins = [playbook, ...hookPlaybooks].flatMap((each) => loginsIn(each, project));
    const playbooks = [...hooks, ...logins.flatMap((login) => [...listOf(login.playbook), ...listOf(login.check)])];
    const named = (await Promise.all(playbooks.map((each) => this.#load(each)))).flatMap((each) => each.dependencies);
    const states = logins.flatMap(({ storageState }) => listOf(storageState));
    const config = project.configFile ? project.configFiles : [];
    return { playbooks, files: [file, ...dependencies, ...playbooks, ...named, ...states, ...config] };
  }

  #load(file: string): ReturnType<Loader["file"]> {
    const loading = this.#loaded.get(file) ?? this.#loader.file(file);
    this.#loaded.set(file, loading);
    return loading;
  }
}

function loginsIn(playbook: Playbook | undefined, { logins = {} }: Project): NonNullable<Project["logins"]>[string][] {
  return loginsOf(playbook).flatMap((name) => logins[name] ?? []);
}
