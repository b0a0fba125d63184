import { mapEntries, REDACTED } from "../../../base/index.ts";
import type { CodeFiles } from "../code/files.ts";
import { fingerprintOf, type Repository, type Tree } from "../repository.ts";
import { type Group, type ImpactRecord, type RecordedSource, TestSet } from "../store.ts";
import { ReachFinder } from "./reach.ts";
import type { SeenScript } from "./seen-script.ts";
import type { Span } from "./trace.ts";

/** What a test, or a playbook that ran for it, has done. */
export interface Work {
  hasPassed: boolean;
  scripts: { script: SeenScript; ran: Span[] | undefined }[];
  /** Names in the repository. */
  reads: string[];
}

/** For each file that a script holds, the parts whose code was found in one. */
function locatedIn(works: Work[]): Map<string, Set<number>> {
  const found = new Map<string, Set<number>>();
  for (const script of new Set(works.flatMap(({ scripts }) => scripts.map((each) => each.script))))
    for (const { names, located } of script.runOf(undefined).script.sources)
      for (const name of names) found.set(name, new Set([...(found.get(name) ?? []), ...located]));
  return found;
}

/** Turns what each test did into who did each thing, which is far smaller, as most things are done by the same tests. */
export function buildRecord(
  tests: Map<string, Work>,
  tree: Tree,
  { repository, code, files }: { repository: Repository; code: CodeFiles; files: Set<string> },
): ImpactRecord {
  const table = (): Map<string, TestSet> => new Map();
  const [reads, opaque, stale, failed] = [table(), table(), table(), new TestSet(tests.size)];
  const [parts, finder] = [new Map<string, TestSet[]>(), new ReachFinder(code)];
  const located = locatedIn([...tests.values()]);
  [...tests.values()].forEach((work, index) => {
    const addIn = (sets: Map<string, TestSet>, name: string): void => {
      if (!sets.has(name)) sets.set(name, new TestSet(tests.size));
      sets.get(name)?.add(index);
    };
    if (!work.hasPassed) failed.add(index);
    for (const name of work.reads) addIn(reads, name);
    for (const { origins, shown } of work.scripts.map(({ script }) => script)) {
      if (origins.isOpaque) addIn(opaque, shown);
      if (origins.stale) addIn(stale, origins.stale);
    }
    for (const [name, indexes] of finder.reachOf(work.scripts.map(({ script, ran }) => script.runOf(ran)))) {
      const sets =
        parts.get(name) ?? Array.from({ length: code.outline(name)?.parts.length ?? 1 }, () => new TestSet(tests.size));
      for (const part of indexes) sets[part]?.add(index);
      parts.set(name, sets);
    }
  });

  const groups = new Map<string, Group>();
  const groupOf = (set: TestSet): Group => {
    if (!groups.has(String(set))) groups.set(String(set), groups.size);
    return groups.get(String(set)) ?? 0;
  };
  const sourceOf = (sets: TestSet[], name: string): RecordedSource => {
    const outline = code.outline(name);
    return {
      seen: located.has(name),
      parents: outline?.parts.map(({ parent }) => parent) ?? [-1],
      hashes: outline?.parts.map(({ hash }) => hash) ?? [],
      ran: sets.map(groupOf),
      untraced: [...sets.keys()].filter((part) => !located.get(name)?.has(part)),
      styles: outline?.styles,
    };
  };
  return {
    recorded_at: new Date().toISOString(),
    ...tree,
    tests: [...tests.keys()],
    failed: groupOf(failed),
    sources: mapEntries(Object.fromEntries(parts), sourceOf),
    reads: mapEntries(Object.fromEntries(reads), (set, name) => ({
      by: groupOf(set),
      // A masked name cannot be looked up again, so its file never counts as unchanged.
      fingerprint: name.includes(REDACTED)
        ? "masked"
        : files.has(name)
          ? undefined
          : fingerprintOf(repository.fileOf(name)),
    })),
    opaque: mapEntries(Object.fromEntries(opaque), groupOf),
    stale: mapEntries(Object.fromEntries(stale), groupOf),
    groups: [...groups.keys()],
  };
}
