// A misspelt name in `users` or in `as` leaves the user signed out, and a check of what that user must not see passes.
import { nearestName, type Warning } from "../../base/index.ts";
import type { DataFile } from "../formats/read-data.ts";
import type { VerbRegistry } from "../step/registry.ts";
import { holdsVariable } from "../variables/substitution.ts";
import { type Playbook, stepsOf } from "./playbook.ts";
import { partAt } from "./step-loader.ts";

/** Whether a step may run as `name`, as far as the playbook's text shows. */
function mayUse(playbook: Playbook, name: string, verbs: VerbRegistry): boolean {
  // One mention is the header's own.
  if (playbook.modules) return Object.values(playbook.modules).join().split(name).length > 2;
  return stepsOf(playbook).some(({ verb, as, fragment }) => {
    const { includes, isUsers } = verbs.get(verb) ?? {};
    return as === name || holdsVariable(as) || isUsers || (includes && !fragment);
  });
}

/** `playbooks` are all of one file. A name that its `tests` share needs to be used by only one of them. */
export function warnOfUnusedUsers(playbooks: Playbook[], read: DataFile, verbs: VerbRegistry): Playbook[] {
  const tests = playbooks.filter(({ users, row }) => users && !row?.index);
  const warnings = new Map<string, Warning>();
  for (const name of new Set(tests.flatMap(({ users = {} }) => Object.keys(users)))) {
    const naming = tests.filter(({ users = {} }) => Object.hasOwn(users, name));
    if (naming.some((test) => mayUse(test, name, verbs))) continue;
    const signedOut = naming.flatMap((test) => stepsOf(test).flatMap(({ as }) => (as && !test.users?.[as] ? as : [])));
    const meant = nearestName(name, signedOut);
    const entries = [partAt(read, ["tests"])].flat().map((_, index) => ["tests", index, "users", name]);
    const at = [["users", name], ...entries].find((path) => partAt(read, path) !== undefined) ?? [];
    const { file, line, column } = read.source.positionOf(read.data, at);
    warnings.set(name, {
      message: `users names ${name}, but no step runs as ${name}${meant ? `, and ${meant} starts signed out` : ""}`,
      position: { file, line, column },
    });
  }
  return playbooks.map((playbook) => {
    const own = Object.keys(playbook.users ?? {}).flatMap((name) => warnings.get(name) ?? []);
    return own.length > 0 ? { ...playbook, warnings: [...(playbook.warnings ?? []), ...own] } : playbook;
  });
}
