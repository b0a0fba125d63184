import { rmSync } from "node:fs";
import path from "node:path";
import { count, isInside, writeWhole } from "../../../base/index.ts";
import type { OutputFolder } from "../../../reporters/index.ts";
import { type CoverageJob, coverageJob } from "../../coverage/raw.ts";
import type { SchedulerOptions } from "../../execute/scheduler.ts";
import type { TestBed } from "../../execute/test-bed.ts";
import type { Test } from "../../plan/suite.ts";
import type { JobResult } from "../../pool/protocol.ts";
import { CodeFiles } from "../code/files.ts";
import { matcherOf } from "../globs.ts";
import { Inputs } from "../inputs.ts";
import { BASELINE, fingerprintOf, GitFailure, Repository, type Tree } from "../repository.ts";
import { type ImpactRecord, keyOf, recordText, SHARD_RECORD, storeRecord } from "../store.ts";
import { buildRecord, type Work } from "./builder.ts";
import { SeenScript } from "./seen-script.ts";

interface Messages {
  notices?: string[];
  warnings: string[];
}

const runOf = ({ info }: Test): string => `${info.id} ${info.repeat}`;

function joined(works: Work[]): Work {
  return {
    hasPassed: works.every(({ hasPassed }) => hasPassed),
    scripts: works.flatMap(({ scripts }) => scripts),
    reads: works.flatMap(({ reads }) => reads),
  };
}

/** One run's `--record-impact`. */
export class ImpactRecorder {
  readonly #bed: TestBed;
  readonly #start: { repository: Repository; tree: Tree } | GitFailure;
  readonly #scripts = new Map<string, SeenScript>();
  /** By a test's id and repeat, or by the file of a login or hook. Its `reads` are still absolute. */
  readonly #works = new Map<string, Work>();
  #ownFolder: string | undefined;

  private constructor(bed: TestBed, start: { repository: Repository; tree: Tree } | GitFailure) {
    this.#bed = bed;
    this.#start = start;
  }

  static async start(bed: TestBed): Promise<ImpactRecorder> {
    try {
      const repository = await Repository.of(bed.project);
      return new ImpactRecorder(bed, { repository, tree: await repository.tree() });
    } catch (thrown) {
      if (thrown instanceof GitFailure) return new ImpactRecorder(bed, thrown);
      throw thrown;
    }
  }

  /** What jobs are told. `coverage` is what they would be told without a record. */
  job(coverage: CoverageJob | undefined, output: OutputFolder): CoverageJob | undefined {
    if (this.#start instanceof GitFailure) return coverage;
    if (coverage) return { ...coverage, leavesFootprint: true };
    this.#ownFolder = output.claimFolder("impact-scripts");
    return { ...coverageJob(this.#ownFolder, this.#bed.application.baseUrl, false), leavesFootprint: true };
  }

  /** Runs jobs as `runJob` would, and notes what each did. */
  around(runJob: SchedulerOptions["runJob"]): SchedulerOptions["runJob"] {
    return async (job, run, test) => {
      const result = await (runJob?.(job, run, test) ?? run(job));
      this.#note(test ? runOf(test) : job.playbook.file, result);
      return result;
    };
  }

  #note(key: string, { attempt, footprint }: JobResult): void {
    const scripts = (footprint?.scripts ?? []).map((use) => {
      const script = this.#scripts.get(use.file) ?? new SeenScript(use);
      this.#scripts.set(use.file, script);
      return { script, ran: script.note(use) };
    });
    const [earlier, hasPassed] = [this.#works.get(key), attempt.ok && !attempt.resumed && footprint !== undefined];
    const work = { hasPassed, scripts, reads: footprint?.reads ?? [] };
    this.#works.set(key, earlier ? { ...joined([earlier, work]), hasPassed } : work);
  }

  /** Call while the application still serves its source maps. */
  async save(tests: Test[], output: OutputFolder): Promise<Messages> {
    const { project } = this.#bed;
    try {
      if (this.#start instanceof GitFailure) throw this.#start;
      const record = await this.#record(tests, this.#start.repository, this.#start.tree);
      if (record.tests.length === 0) return { warnings: [] };
      const text = recordText(record);
      storeRecord(text, project);
      if (project.shard) writeWhole(output.claim(SHARD_RECORD), text);
      return messagesOf(record, this.#start.repository);
    } catch (thrown) {
      if (thrown instanceof GitFailure)
        return { warnings: [`--record-impact recorded nothing, because ${thrown.message}`] };
      throw thrown;
    } finally {
      if (this.#ownFolder) rmSync(this.#ownFolder, { recursive: true, force: true });
    }
  }

  async #record(tests: Test[], repository: Repository, tree: Tree): Promise<ImpactRecord> {
    const { project, loader } = this.#bed;
    const files = await repository.files();
    const code = new CodeFiles(repository, files);
    const isIgnored = matcherOf(project.changeRules?.ignore, "");
    for (const script of this.#scripts.values()) await script.trace(code, isIgnored);

    const [inputs, works] = [new Inputs(loader), new Map<string, Work>()];
    for (const test of tests) {
      const own = this.#works.get(runOf(test));
      if (!own) continue;
      const { playbooks, files: named } = await inputs.of(test);
      const work = joined([own, ...playbooks.flatMap((file) => this.#works.get(file) ?? [])]);
      const reads = [...work.reads, ...named]
        .filter((file) => !isInside(project.output, file) || isInside(project.output, project.folder))
        // Another platform compares with another picture in the same folder.
        .flatMap((file) => repository.namesOf(BASELINE.test(file) ? path.dirname(file) : file));
      const earlier = works.get(keyOf(test));
      works.set(keyOf(test), joined([...(earlier ? [earlier] : []), { ...work, reads }]));
    }
    const record = buildRecord(works, tree, { repository, code, files: new Set(files) });
    return { ...record, dirty: await dirtyAfterRun(repository, tree) };
  }
}

/** Nobody knows which version of a file a test saw if it changed during the run, so it never counts as unchanged. */
async function dirtyAfterRun(repository: Repository, tree: Tree): Promise<Tree["dirty"]> {
  const moved = (await repository.changedSince(tree)) ?? [];
  const stateOf = (name: string): string => (BASELINE.test(name) ? fingerprintOf(repository.fileOf(name)) : "changed");
  return { ...tree.dirty, ...Object.fromEntries(moved.map((name) => [name, stateOf(name)])) };
}

function messagesOf({ tests, commit, opaque, stale }: ImpactRecord, repository: Repository): Messages {
  const [unmapped, [outdated]] = [Object.keys(opaque).sort(), Object.keys(stale)];
  const scripts = unmapped.slice(0, 3).join(", ") + (unmapped.length > 3 ? ` and ${unmapped.length - 3} more` : "");
  return {
    notices: [
      `recorded the impact of ${count(tests.length, "test")} at commit ${commit.slice(0, 7)}`,
      ...(scripts
        ? [`any change of a source file will select the tests that load what no source map explains: ${scripts}`]
        : []),
    ],
    warnings: outdated
      ? [
          `the application was built from another version of ${repository.shown(outdated)}, so --changed will always run the tests that load it: build it, and record again`,
        ]
      : [],
  };
}
