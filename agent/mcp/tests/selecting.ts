// What the tools that choose and run tests have in common.
import type { Fields, Policy } from "../../../dsl/index.ts";
import type { RunOptions } from "../../../project/index.ts";

export const TEXTS = { type: "array", items: { type: "string" } } as const;

export const SELECTING: Fields = {
  paths: { ...TEXTS, description: "Playbooks, folders, FILE:LINE or test ids. Default: all." },
  grep: { type: "string", description: "A regular expression for the test's name." },
  tag: TEXTS,
  project: TEXTS,
};

export function selectionIn({ paths, grep, tag, project }: Record<string, unknown>): RunOptions {
  return { paths, grep, tag, project } as RunOptions;
}

export function requireRunning(policy: Policy): void {
  for (const grant of ["drive", "host-read"] as const) policy.require(grant, "running tests");
}
