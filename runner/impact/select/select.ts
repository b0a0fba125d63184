import { count, hashOf, quote, SnaprefError } from "../../../base/index.ts";
import type { Project } from "../../../project/index.ts";
import { testId } from "../../../reporters/index.ts";
import { knownFailures } from "../../plan/history.ts";
import type { Loader, Test } from "../../plan/suite.ts";
import { Inputs } from "../inputs.ts";
import { commitOf, GitFailure, Repository } from "../repository.ts";
import { keyOf, readRecords, type StoredRecords } from "../store.ts";
import { compareWith, type Revision } from "./compare.ts";
import { Judge, RunEverything } from "./judge.ts";

export interface Reached {
  tests: Test[];
  reasons: Map<Test, string>;
  notices: string[];
}

async function revisionOf({ changed }: Project, repository: Repository): Promise<Revision | undefined> {
  if (typeof changed !== "string") return undefined;
  const commit = await commitOf(repository.top, changed);
  if (commit) return { commit, changed: await repository.differingFrom(commit) };
  throw new SnaprefError("usage", `--changed: git knows no commit ${quote(changed)}`, {
    hint: "name a branch, a tag or a commit; in CI, fetch it first",
  });
}

function unusable({ damaged, later }: StoredRecords): string | undefined {
  if (damaged.length > 0) return "a record in .snapref/impact is damaged";
  return later.length > 0 ? "a record in .snapref/impact was written by a newer snapref" : undefined;
}

async function reasonsFor(tests: Test[], all: Test[], project: Project, loader: Loader): Promise<Map<Test, string>> {
  const repository = await Repository.of(project);
  const [revision, stored] = [await revisionOf(project, repository), readRecords(project)];
  const records = stored.usable.map(({ record }) => record);
  if (records.length === 0)
    throw new RunEverything(`${unusable(stored) ?? "there is no record yet"}: make one with --record-impact`);
  const reader = new Inputs(loader);
  const inputs = (await Promise.all(all.map((test) => reader.of(test)))).flatMap(({ files }) => files);
  const judge = new Judge({ project, repository, records, tests: all, inputs }, await repository.files());

  // The records of shards share one tree.
  const compared = new Map<string, ReturnType<Repository["changedSince"]>>();
  const changedSince: Repository["changedSince"] = (tree) => {
    const key = hashOf([tree.commit, tree.dirty]);
    const changed = compared.get(key) ?? repository.changedSince(tree);
    compared.set(key, changed);
    return changed;
  };

  const reasons = new Map<Test, string>();
  const doubts: RunEverything[] = [];
  const unrecorded = new Map(
    tests.filter(({ playbook }) => playbook?.skip === undefined).map((test) => [keyOf(test), test]),
  );
  for (const record of records) {
    const held = new Map<Test, number>();
    record.tests.forEach((key, index) => {
      const test = unrecorded.get(key);
      if (test?.playbook && unrecorded.delete(key)) held.set(test, index);
    });
    if (held.size === 0) continue;
    const found = await compareWith(record, held, { repository, judge, revision, changedSince }).catch(
      (thrown: unknown) => {
        // What changed since an older record says nothing about the tests of a newer one.
        if (!(thrown instanceof RunEverything)) throw thrown;
        doubts.push(thrown);
        return new Map([...held.keys()].map((test) => [test, thrown.message]));
      },
    );
    for (const [test, reason] of found) reasons.set(test, reason);
  }
  for (const test of unrecorded.values()) reasons.set(test, unusable(stored) ?? "is new, or was not recorded");
  const failures = new Set((await knownFailures(project)).map(testId));
  for (const test of tests) {
    const hasFailed = failures.has(testId({ ...test.info, file: test.file })) || failures.has(test.file);
    if (hasFailed && !reasons.has(test)) reasons.set(test, "failed or was cut off in the last run");
  }
  if (doubts[0] && tests.every((test) => reasons.has(test) || test.playbook?.skip !== undefined)) throw doubts[0];
  return reasons;
}

/** `--changed`: those of `tests` that a change can reach. `all` are the tests that were loaded, before any filter. */
export async function reachedTests(tests: Test[], all: Test[], project: Project, loader: Loader): Promise<Reached> {
  const everything = (why: string): Reached => ({
    tests,
    reasons: new Map(tests.map((test) => [test, why])),
    notices: [`--changed runs every test, because ${why}`],
  });
  try {
    const reasons = await reasonsFor(tests, all, project, loader);
    const reached = tests.filter((test) => reasons.has(test));
    const summary = `--changed selected ${reached.length} of ${count(tests.length, "test")}${project.shard ? ` in shard ${project.shard}` : ""}, and left out ${tests.length - reached.length}`;
    const [only, ...others] = new Set(reasons.values());
    return {
      tests: reached,
      reasons,
      notices: [only && others.length === 0 ? `${summary} (reason: ${only})` : summary],
    };
  } catch (thrown) {
    if (thrown instanceof RunEverything || thrown instanceof GitFailure) return everything(thrown.message);
    throw thrown;
  }
}
