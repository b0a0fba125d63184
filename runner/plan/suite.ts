import path from "node:path";
import { setImmediate as yieldToEvents } from "node:timers/promises";
import { type ErrorData, readText, type Warning } from "../../base/index.ts";
import { type LoadedFile, loadPlaybookFile, mayLearnNames, type Playbook, type VerbRegistry } from "../../dsl/index.ts";
import { createRegistry, type Project, unknownLogin } from "../../project/index.ts";
import { testId, type TestInfo } from "../../reporters/index.ts";
import { discoverPlaybooks } from "./discovery.ts";

/** A test, or a file that could not be loaded and has `errors` in place of a playbook. */
export interface Test {
  info: TestInfo;
  /** Absolute. */
  file: string;
  playbook?: Playbook;
  errors: ErrorData[];
  /** The other files that it reads, its login's included. */
  dependencies: string[];
}

/** With forward slashes, so that ids are the same on every system. */
export function relativeName(folder: string, file: string): string {
  return path.relative(folder, file).split(path.sep).join("/");
}

/** Loads playbooks with the verbs, limits and logins of one project. */
export class Loader {
  readonly #project: Project;
  readonly #verbs: VerbRegistry;

  constructor(project: Project) {
    this.#project = project;
    this.#verbs = createRegistry(project.verbs);
  }

  async file(file: string): Promise<LoadedFile> {
    const { limits, secrets, vars, given } = this.#project;
    return loadPlaybookFile(file, { verbs: this.#verbs, limits, secrets, vars: { ...vars, ...given.vars } });
  }

  /** What is known to be doubtful in a playbook without running it. */
  warningsOf(playbook: Playbook): Warning[] {
    const { warnings = [], unsetSecrets = [] } = playbook;
    const isSure = unsetSecrets.length > 0 && !mayLearnNames(playbook, this.#verbs);
    return isSure ? [...warnings, ...unsetSecrets.map(({ warning }) => warning)] : warnings;
  }

  /** The playbooks that make and check logins. They are not tests, wherever they lie. */
  loginFiles(): string[] {
    const logins = Object.values(this.#project.logins ?? {});
    return logins.flatMap(({ playbook, storageState, check }) =>
      [playbook, storageState, check].flatMap((file) => file ?? []),
    );
  }

  async discover(): Promise<string[]> {
    const { paths } = this.#project;
    const logins = this.loginFiles().filter((file) => !paths.includes(file));
    return (await discoverPlaybooks(this.#project)).filter((file) => !logins.includes(file));
  }

  async tests(files: string[]): Promise<Test[]> {
    const tests: Test[][] = [];
    for (const file of files) {
      tests.push(await this.#testsOf(file));
      // Yields to the event loop, so that the starting browser's messages and Ctrl-C are handled while files load.
      await yieldToEvents();
    }
    return tests.flat();
  }

  async #testsOf(file: string): Promise<Test[]> {
    const { playbooks, errors, dependencies } = await this.file(file);
    const shown = relativeName(this.#project.cwd, file);
    const faults = [...errors, ...this.#unknownLogin(playbooks[0])];
    if (faults.length > 0) {
      const info = { id: testId(shown), name: path.basename(file), file: shown, tags: [] };
      return [{ info, file, errors: faults, dependencies }];
    }
    return playbooks.map((playbook) => {
      const { name, tags, description, source, hash } = playbook;
      const row = playbook.row?.index;
      const info = { id: testId(shown, row), name, file: shown, row, tags, description, source, hash };
      return { info, file, playbook, errors: [], dependencies };
    });
  }

  #unknownLogin(playbook: Playbook | undefined): ErrorData[] {
    const error = playbook?.login === undefined ? undefined : unknownLogin(this.#project, playbook.login);
    if (!playbook || !error) return [];
    const lines = readText(playbook.file, this.#project.limits).split("\n");
    const key = /\blogin"?\s*[:=]/;
    const at = Math.max(
      0,
      lines.findIndex((line) => key.test(line)),
    );
    const position = { file: playbook.file, line: at + 1, column: Math.max(0, lines[at]?.search(key) ?? 0) + 1 };
    return [{ ...error.toData(), position }];
  }
}
