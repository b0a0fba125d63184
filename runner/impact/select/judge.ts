// What one changed file means for a run, before any test is looked at.
import { existsSync } from "node:fs";
import path from "node:path";
import { isInside, listOf } from "../../../base/index.ts";
import type { Project } from "../../../project/index.ts";
import { readPlace, testsAt } from "../../plan/place.ts";
import type { Test } from "../../plan/suite.ts";
import { CodeFiles, isCode } from "../code/files.ts";
import { type Matcher, matcherOf } from "../globs.ts";
import { BASELINE, placesAbove, type Repository } from "../repository.ts";
import type { ImpactRecord } from "../store.ts";
import { ServerUse } from "./server-use.ts";

const MARKDOWN = /\.(md|markdown)$/i;
/** Folders whose name says that they are for tests. */
const FOR_TESTS = /(^|\/)(_[^/]*|(playbooks|tests?|specs?|e2e|fixtures?|mocks?|test-?data|fragments)\/)|\.(har|star)$/;

/** It is thrown where it turns out that no test can be left out. Its message says why. */
export class RunEverything extends Error {}

export interface Meaning {
  /** Its functions are to be compared. */
  isSource: boolean;
  /** The tests that the config's `changed.map` gives it. */
  mapped: Set<Test>;
}

export interface Knowledge {
  project: Project;
  repository: Repository;
  records: ImpactRecord[];
  /** All that were loaded, before any filter. */
  tests: Test[];
  /** The files that those name. */
  inputs: string[];
}

export class Judge {
  readonly code: CodeFiles;
  readonly #known: Knowledge;
  readonly #folder: string;
  readonly #isIgnored: Matcher;
  readonly #sources: Set<string>;
  readonly #reads: Set<string>;
  readonly #playbooks: Set<string>;
  readonly #config: Set<string>;
  readonly #meanings = new Map<string, Promise<Meaning>>();
  #serverUse: ServerUse | undefined;

  constructor(known: Knowledge, files: string[]) {
    const { project, repository, records, tests, inputs } = (this.#known = known);
    const namesOf = (all: string[]): Set<string> => new Set(all.flatMap((file) => repository.namesOf(file)));
    this.code = new CodeFiles(repository, files);
    this.#folder = repository.nameOf(project.folder);
    this.#isIgnored = matcherOf(project.changeRules?.ignore, this.#folder);
    this.#sources = new Set(
      records.flatMap(({ sources }) => Object.keys(sources).filter((name) => sources[name]?.seen)),
    );
    this.#reads = new Set([...records.flatMap(({ reads }) => Object.keys(reads)), ...namesOf([...new Set(inputs)])]);
    this.#playbooks = namesOf([...new Set(tests.map(({ file }) => file))]);
    this.#config = namesOf(project.configFiles);
  }

  /** Rejects with RunEverything if the file may reach tests of which nothing says so. */
  meaningOf(name: string): Promise<Meaning> {
    const meaning = this.#meanings.get(name) ?? this.#judge(name);
    this.#meanings.set(name, meaning);
    return meaning;
  }

  async #judge(name: string): Promise<Meaning> {
    const { project, repository } = this.#known;
    const rules = Object.entries(project.changeRules?.map ?? {}).filter(([glob]) =>
      matcherOf(glob, this.#folder)(name),
    );
    const mapped = new Set(rules.flatMap(([, selectors]) => listOf(selectors).flatMap((each) => this.#testsOf(each))));
    const isIgnored = rules.length === 0 && this.#isIgnored(name);
    const doubt = this.#config.has(name)
      ? "it is a part of the config"
      : rules.length > 0 || isIgnored
        ? undefined
        : await this.#doubtAbout(name);
    if (doubt) throw new RunEverything(`${repository.shown(name)} changed, and ${doubt}`);
    return { isSource: this.#sources.has(name) && !isIgnored, mapped };
  }

  async #doubtAbout(name: string): Promise<string | undefined> {
    const { project, repository } = this.#known;
    if (this.#sources.has(name)) {
      if (matcherOf(project.changeRules?.browserOnly, this.#folder)(name)) return undefined;
      this.#serverUse ??= new ServerUse(repository, this.code, this.#sources, this.#isIgnored, project);
      return this.#serverUse.signOf(name);
    }
    if (this.#playbooks.has(name) || BASELINE.test(name)) return undefined;
    const isRead = placesAbove(name).some((place) => this.#reads.has(place));
    if (!isRead && !MARKDOWN.test(name)) return "the record does not say which tests it can reach";
    const isForTests = this.#isForTests(name);
    if (this.#isServed(name, isForTests || !isRead) || (isRead && !isForTests && !/\.ya?ml$/.test(name)))
      return "the application may read it";
    const user = await this.#userOf(name, isRead);
    return user && `${repository.shown(user)} names it`;
  }

  #isForTests(name: string): boolean {
    const folder = path.posix.dirname(name);
    const besideTests = (playbook: string): boolean =>
      path.posix.dirname(playbook) !== (this.#folder || ".") &&
      placesAbove(folder).includes(path.posix.dirname(playbook));
    return FOR_TESTS.test(path.posix.relative(this.#folder, name)) || [...this.#playbooks].some(besideTests);
  }

  /** With `onlyApart`, a folder that holds the whole project does not count. */
  #isServed(name: string, onlyApart: boolean): boolean {
    const { project, repository } = this.#known;
    return project.webServer
      .flatMap((server) => [...("folder" in server ? [server.folder] : []), ...listOf(server.watch)])
      .map((place) => path.resolve(project.folder, place))
      .filter((place) => !onlyApart || !isInside(place, project.folder))
      .some((place) => isInside(repository.fileOf(repository.nameOf(place)), repository.fileOf(name)));
  }

  /** A file of the application that has this one's name in it, as a server that seeds itself from a test's table does. */
  async #userOf(name: string, isRead: boolean): Promise<string | undefined> {
    const base = path.posix.basename(name);
    const holders = await this.#known.repository.holding(['"', "'", "`", "?"].map((end) => base + end));
    return holders.find((other) => {
      if (this.#isIgnored(other) || this.#reads.has(other) || this.#playbooks.has(other)) return false;
      const isProgram = isCode(other) || /\.(html?|py|rb|php|go|java|cs|rs|sh)$/.test(other);
      return isProgram || (isRead && path.posix.basename(other) === "package.json");
    });
  }

  #testsOf(selector: string): Test[] {
    const { project, repository, tests } = this.#known;
    const place = readPlace(path.resolve(project.folder, selector));
    const matches = matcherOf(selector, this.#folder);
    const found = selector.startsWith("tag:")
      ? tests.filter(({ info }) => info.tags.includes(selector.slice("tag:".length).trim()))
      : [...testsAt(place, tests), ...tests.filter(({ file }) => matches(repository.nameOf(file)))];
    const isLeftOut = listOf(project.given.paths).length > 0 && existsSync(place.file);
    if (found.length === 0 && !isLeftOut) throw new RunEverything(`${selector} in changed.map matches no test`);
    return found;
  }
}
