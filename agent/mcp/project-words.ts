// What a project's config offers, in the few words that a tool's description has room for.
import { collapseSpace, cut } from "../../base/index.ts";
import type { Verb } from "../../dsl/index.ts";
import type { Project } from "../../project/index.ts";

/** Beyond this many, the verbs are named without their summaries. */
const MOST_EXPLAINED = 25;

function signature({ name, fields, required = [] }: Verb): string {
  const names = Object.keys(fields).map((field) => (required.includes(field) ? field : `${field}?`));
  return `${name}(${names.join(", ")})`;
}

export function describeOwnVerbs({ verbs = [] }: Project): string | undefined {
  if (verbs.length === 0) return undefined;
  const isExplained = verbs.length <= MOST_EXPLAINED;
  const lines = verbs.map((verb) =>
    isExplained && verb.summary ? `${signature(verb)}: ${cut(collapseSpace(verb.summary), 160)}` : signature(verb),
  );
  return ["This project's own verbs:", ...lines].join("\n");
}

export function describeLogins({ logins = {} }: Project): string | undefined {
  const names = Object.keys(logins);
  return names.length > 0 ? `This project's logins: ${names.join(", ")}.` : undefined;
}
