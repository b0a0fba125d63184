// What a model's steps may name and do.
import { SnaprefError } from "../../base/index.ts";
import { describeQuery, INNER_KEYS, originError, type Query } from "../../browser/index.ts";
import { confinedPath, type Effect, type Policy, type Verb } from "../../dsl/index.ts";
import type { HostNetwork } from "./network.ts";
import type { HostOptions } from "./options.ts";

/** A mock's body may hold a script, and the other network steps reach past what the page shows. */
const NOT_STRICT: readonly Effect[] = ["code", "network"];
const KINDS_NOT_STRICT = { css: "CSS", xpath: "XPath", placeholder: "placeholder targets" } as const;

const refusal = (message: string, hint?: string): SnaprefError => new SnaprefError("policy", message, { hint });

/** `hidden` is the folder where downloads wait for release. No step may read or write there, even inside a root. */
export function hostPolicy(options: HostOptions, network: HostNetwork, hidden: string): Policy {
  return {
    // A host decides step by step, in `beforeSideEffect`.
    require() {},
    checkUrl(url) {
      const why = network.refuseDocument(url);
      if (why !== undefined) throw originError(why);
    },
    checkPath(file, access) {
      const option = access === "read" ? "uploadRoot" : "outputRoot";
      const root = options[option];
      if (root === undefined) throw refusal(`host ${access} disabled: the host has set no ${option}`);
      return confinedPath(file, access, { root, hidden: [hidden] });
    },
    checkTarget: options.strict ? checkStrictTarget : undefined,
    readEnv(name) {
      throw refusal(`host read disabled for \${env.${name}}`);
    },
  };
}

function checkStrictTarget(target: Query): void {
  for (const [key, kind] of Object.entries(KINDS_NOT_STRICT)) {
    if (!(key in target)) continue;
    throw refusal(
      `the strict profile does not allow ${kind}: ${describeQuery(target)}`,
      'use a ref from browser_snapshot, or a target such as button "Save", label "Email", testid "row" or text "Saved"',
    );
  }
  for (const inner of INNER_KEYS.flatMap((key) => target[key] ?? [])) checkStrictTarget(inner);
}

export function checkStrictEffect(effect: Effect, verb: Verb): void {
  if (!NOT_STRICT.includes(effect)) return;
  throw refusal(`the strict profile does not allow ${effect === "code" ? "page code" : verb.name}`);
}

/** Whether the strict profile allows any step of a verb. */
export function isStrictVerb({ effect, required = [], fields }: Verb): boolean {
  const needsCode = required.some((name) => fields[name]?.kind === "code" || fields[name]?.kind === "xpath");
  return !needsCode && !NOT_STRICT.some((refused) => refused === effect);
}
