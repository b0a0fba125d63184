// What one changed file means for a run, before any test is looked at.
import { existsSync } from "node:fs";
import path from "node:path";
import { listOf } from "../../../base/index.ts";
import type { Project } from "../../../project/index.ts";
import { readPlace, testsAt } from "../../plan/place.ts";
import type { Test } from "../../plan/suite.ts";
import { CodeFiles, isCode } from "../code/files.ts";
import { type Matcher, matcherOf } from "../globs.ts";
import { BASELINE, placesAbove, type Repository } from "../repository.ts";
import type { ImpactRecord } from "../store.ts";
import { MARKDOWN, OtherUse } from "./other-use.ts";
import { ServerUse } from "./server-use.ts";

const TEST_FILE = /\.(test|spec)\.\w+$/;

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
  readonly #otherUse: OtherUse;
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
    this.#otherUse = new OtherUse({
      project,
      repository,
      code: this.code,
      reads: this.#reads,
      playbooks: this.#playbooks,
      isIgnored: this.#isIgnored,
    });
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
    if (isRead || MARKDOWN.test(name) || (isCode(name) && TEST_FILE.test(name)))
      return this.#otherUse.signOf(name, isRead);
    return "the record does not say which tests it can reach (changed.ignore or changed.map can)";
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
