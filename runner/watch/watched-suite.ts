import path from "node:path";
import { isInside, listOf } from "../../base/index.ts";
import type { TestBed } from "../execute/test-bed.ts";
import { searchedPlace } from "../plan/place.ts";
import { loginsOf, type Test } from "../plan/suite.ts";

/** A test bed's tests, loaded once and again only when a file that they read has changed. */
export class WatchedSuite {
  readonly #bed: TestBed;
  #testsByFile = new Map<string, Test[]>();
  /** The files behind each login, and those behind the setup and teardown. */
  readonly #logins = new Map<unknown, string[]>();
  #hooks: string[] = [];

  constructor(bed: TestBed) {
    this.#bed = bed;
  }

  get tests(): Test[] {
    return [...this.#testsByFile.values()].flat();
  }

  /** Everything whose change would matter, as far as is known. */
  get places(): string[] {
    const { paths, configFiles } = this.#bed.project;
    return [...paths.map(searchedPlace), ...this.#application, ...configFiles, ...this.#inputs];
  }

  get #application(): string[] {
    const { webServer, folder } = this.#bed.project;
    return webServer.flatMap((server) => [
      ...("folder" in server ? [server.folder] : []),
      ...listOf(server.watch).map((place) => path.resolve(folder, place)),
    ]);
  }

  get #inputs(): string[] {
    return [
      ...this.tests.flatMap(({ dependencies }) => dependencies),
      ...[...this.#logins.values()].flat(),
      ...this.#hooks,
    ];
  }

  /** Takes in the changes, and returns the tests that they touch. New tests are among them. */
  async update(changed: string[]): Promise<Test[]> {
    const { loader, project } = this.#bed;
    const known = new Set([...this.#testsByFile.keys(), ...this.#inputs]);
    const isChanged = (file: string): boolean => changed.includes(file);
    const withWhatTheyRead = async (named: unknown[]): Promise<string[]> => {
      const playbooks = named.filter((file) => typeof file === "string");
      const loaded = await Promise.all(playbooks.map((file) => loader.file(file)));
      return [...playbooks, ...loaded.flatMap((file) => file.dependencies)];
    };
    for (const login of [project, ...project.named].flatMap(({ logins = {} }) => Object.values(logins)))
      this.#logins.set(login, [
        ...(await withWhatTheyRead([login.playbook, login.check])),
        ...listOf(login.storageState),
      ]);
    this.#hooks = await withWhatTheyRead([project.setup, project.teardown]);

    const current = new Map<string, Test[]>();
    const touched = new Set<Test>();
    for (const file of await loader.discover()) {
      const before = this.#testsByFile.get(file);
      const isStale = !before || isChanged(file) || before.some(({ dependencies }) => dependencies.some(isChanged));
      const tests = isStale ? await loader.tests([file]) : before;
      const usesChangedLogin = ({ playbook, project: { logins } }: Test): boolean =>
        loginsOf(playbook).some((name) => this.#logins.get(logins?.[name])?.some(isChanged));
      for (const test of tests) if (isStale || usesChangedLogin(test)) touched.add(test);
      current.set(file, tests);
      known.add(file);
    }
    this.#testsByFile = current;

    // A playbook may be inside the served folder. A change in it is still no change in the application.
    const isApplication = (file: string): boolean =>
      !known.has(file) && this.#application.some((place) => isInside(place, file));
    const touchesAll = changed.some(isApplication) || this.#hooks.some(isChanged);
    if (touchesAll || [...this.#logins.values()].flat().some(isChanged)) this.#bed.keptLogins.clear();
    return touchesAll ? this.tests : [...touched];
  }
}
