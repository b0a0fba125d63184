import type { Query } from "../../browser/index.ts";

export type Grant = "drive" | "host-read" | "host-write";

/** What a caller may do. Each method returns, or throws a `policy` error. */
export interface Policy {
  /** `what` names the thing that needs the grant, for the refusal. */
  require(grant: Grant, what: string): void;
  /** Checks an absolute URL that a step is about to open or request. */
  checkUrl(url: string): void;
  /** Checks an absolute, caller-chosen path, with the grant for it. Returns the path to use. */
  checkPath(file: string, access: "read" | "write"): string;
  /** Checks how a step names an element, where not every way is allowed. */
  checkTarget?(target: Query): void;
  /** The value of `${env.NAME}`. */
  readEnv(name: string): string | undefined;
}

/** The runner's policy: a person's own playbooks need no grants. */
export const ALLOW_ALL: Policy = {
  require() {},
  checkUrl() {},
  checkPath: (file) => file,
  readEnv: (name) => process.env[name],
};

/** A setting from the caller's environment where the caller shares it, as a command line does; otherwise our own. */
export function callerEnv(policy: Policy, name: string): string | undefined {
  try {
    return policy.readEnv(name);
  } catch {
    return process.env[name];
  }
}
