import { existsSync } from "node:fs";
import path from "node:path";
import { setImmediate as yieldToEvents } from "node:timers/promises";
import { type ErrorData, escapeRegExp, listOf, readText, type Warning } from "../../base/index.ts";
import {
  browserRefusals,
  type LoadedFile,
  loadPlaybookFile,
  mayLearnNames,
  type Playbook,
  playbookIn,
  type Policy,
  type VerbRegistry,
} from "../../dsl/index.ts";
import { chosenProjects, createRegistry, type Project, sideFiles, unknownLogin } from "../../project/index.ts";
import { testId, type TestInfo } from "../../reporters/index.ts";
import { discoverPlaybooks } from "./discovery.ts";
import { filterTests } from "./filters.ts";
import { readPlace } from "./place.ts";

/** A test, or with `errors` in place of a playbook, a file that could not be loaded or a test that its browser refuses. */
export interface Test {
  info: TestInfo;
  /** Absolute. */
  file: string;
  playbook?: Playbook;
  /** The config, under the test's project if it has one. */
  project: Project;
  errors: ErrorData[];
  /** The other files that it reads, its login's included. */
  dependencies: string[];
}

export const locksOf = ({ playbook }: Test): string[] => playbook?.locks ?? [];

/** The names of the logins that a playbook starts from. */
export function loginsOf(playbook: Playbook | undefined): string[] {
  return [...listOf(playbook?.login), ...Object.values(playbook?.users ?? {})];
}

/** With forward slashes, so that ids are the same on every system. */
export function relativeName(folder: string, file: string): string {
  return path.relative(folder, file).split(path.sep).join("/");
}

/** Loads playbooks with the verbs, limits and logins of one project. */
export class Loader {
  readonly #project: Project;
  readonly #verbs: VerbRegistry;
  readonly #policy: Policy | undefined;

  constructor(project: Project, policy?: Policy) {
    this.#project = project;
    this.#policy = policy;
    this.#verbs = createRegistry(project.verbs);
  }

  async file(file: string, { limits, secrets, vars, given } = this.#project): Promise<LoadedFile> {
    const [verbs, policy] = [this.#verbs, this.#policy];
    return loadPlaybookFile(file, { verbs, policy, limits, secrets, vars: { ...vars, ...given.vars } });
  }

  /** What is known to be doubtful in a playbook without running it. */
  warningsOf(playbook: Playbook): Warning[] {
    const { warnings = [], unsetSecrets = [] } = playbook;
    const isSure = unsetSecrets.length > 0 && !mayLearnNames(playbook, this.#verbs);
    return isSure ? [...warnings, ...unsetSecrets.map(({ warning }) => warning)] : warnings;
  }

  /** The config's own playbooks, such as those of logins, are not tests, wherever they lie. */
  async discover(): Promise<string[]> {
    const side = Object.values(sideFiles(this.#project))
      .flat()
      .filter((file) => !this.#project.paths.includes(file));
    return (await discoverPlaybooks(this.#project)).filter((file) => !side.includes(file));
  }

  /** Each file's tests under each project that takes it in. A file that is invalid counts once. */
  async tests(files: string[]): Promise<Test[]> {
    const projects = await Promise.all(
      chosenProjects(this.#project).map(async (project) => {
        const paths = project.scope?.paths.filter((given) => existsSync(readPlace(given).file) || /[*?{[]/.test(given));
        return { project, takes: paths && new Set(await discoverPlaybooks({ ...project, paths })) };
      }),
    );
    const tests: Test[][] = [];
    for (const file of files) {
      const ofFile: Test[] = [];
      const takers = projects.filter(({ takes }) => takes?.has(file) !== false);
      // A command may name a file that lies outside the paths of every project.
      for (const { project } of takers.length > 0
        ? takers
        : projects.filter((each) => !each.project.scope?.hasOwnPaths))
        ofFile.push(...filterTests(await this.testsOf(file, project), project.scope ?? {}));
      const invalid = ofFile.find(({ info }) => !info.hash);
      tests.push(invalid ? [invalid] : ofFile);
      // Yields to the event loop, so that the starting browser's messages and Ctrl-C are handled while files load.
      await yieldToEvents();
    }
    return tests.flat();
  }

  async testsOf(file: string, project = this.#project): Promise<Test[]> {
    const { playbooks, errors, dependencies } = await this.file(file, project);
    const shown = relativeName(project.cwd, file);
    const faults = [...errors, ...unknownLogins(playbooks, project)];
    if (faults.length > 0) {
      const info = { id: testId({ file: shown }), name: path.basename(file), file: shown, tags: [] };
      return [{ info, file, project, errors: faults, dependencies }];
    }
    return playbooks.map((loaded) => {
      const playbook = playbookIn(loaded, project);
      const { name, tags, description, source, hash, entry, row } = playbook;
      const place = {
        file: shown,
        entry: entry?.key,
        line: entry?.line,
        row: row?.index,
        project: project.projectName,
      };
      const browser = project.browser === "firefox" ? project.browser : undefined;
      const info = { id: testId(place), name, ...place, browser, tags, description, source, hash };
      const refusals = browserRefusals(playbook, project, this.#verbs);
      return {
        info,
        file,
        playbook: refusals.length > 0 ? undefined : playbook,
        project,
        errors: refusals,
        dependencies,
      };
    });
  }
}

function unknownLogins(playbooks: Playbook[], project: Project): ErrorData[] {
  return [...new Set(playbooks.flatMap(loginsOf))].flatMap((name) => {
    const [error, file = ""] = [unknownLogin(project, name), playbooks[0]?.file];
    if (!error) return [];
    const lines = readText(file, project.limits).split("\n");
    const value = `\\s*[:=]\\s*["']?${escapeRegExp(name)}(?![\\w-])`;
    // Under `login`, or else under a name in `users`.
    const keys = [new RegExp(`\\blogin"?${value}`), new RegExp(`\\w+["']?${value}`)];
    const key = keys.find((pattern) => lines.some((line) => pattern.test(line))) ?? /\b(login|users)"?\s*[:=]/;
    const at = Math.max(
      0,
      lines.findIndex((line) => key.test(line)),
    );
    return {
      ...error.toData(),
      position: { file, line: at + 1, column: Math.max(0, lines[at]?.search(key) ?? 0) + 1 },
    };
  });
}
