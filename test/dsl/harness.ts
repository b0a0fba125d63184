import path from "node:path";
import { EnvironmentError } from "../../base/errors.ts";
import { DEFAULT_LIMITS, type Limits } from "../../base/limits.ts";
import { Deadline } from "../../base/time/deadline.ts";
import type { CallOptions } from "../../dsl/engine/call.ts";
import type { ProjectSetup } from "../../project/application.ts";
import { type AttemptOrder, attemptPlaybook } from "../../project/attempt.ts";
import { BrowserSource } from "../../project/browsers/source.ts";
import { loadPlaybookFile } from "../../dsl/playbook/load.ts";
import { defineVerb } from "../../dsl/step/verb.ts";
import { createRegistry } from "../../project/verbs.ts";
import { project } from "../support/cli.ts";

export type Files = Record<string, string | Uint8Array>;

/** What `probe` steps have received, since the last `play`. */
export const received: Record<string, unknown>[] = [];

const probe = defineVerb({
  name: "probe",
  summary: "Returns its fields.",
  fields: {
    words: { type: "string" },
    target: { kind: "target" },
    amount: { type: "integer", minimum: 1 },
    flag: { type: "boolean" },
    list: { type: "array", items: { type: "string" } },
    data: {},
    js: { type: "string", kind: "code" },
    url: { type: "string", kind: "url" },
    from: { type: "string", kind: "input-path" },
    to: { type: "string", kind: "output-path" },
    pause: { kind: "duration" },
    key: { type: "string", kind: "secret" },
  },
  run: (fields) => (received.push(fields), fields),
});
const pageText = defineVerb({
  name: "page_text",
  summary: "",
  fields: { shown: { type: "string" } },
  grant: "read",
  matchAs: "page-text",
  run: ({ shown }) => shown,
});
const hang = defineVerb({ name: "hang", summary: "", fields: {}, run: () => new Promise(() => {}) });
const twice = defineVerb({
  name: "twice",
  summary: "Runs a step two times.",
  fields: { step: { type: "object", additionalProperties: {} } },
  required: ["step"],
  grant: "read",
  run: async ({ step }, context) => [await context.step(step), await context.step(step)],
});
const crash = defineVerb({ name: "crash", summary: "", fields: {}, run: () => JSON.parse("{") });
export const verbs = createRegistry([probe, pageText, hang, twice, crash]);

/** Loads the first of `files`. */
export async function load(files: Files | string, limits: Partial<Limits> = {}) {
  const all = typeof files === "string" ? { "x.yaml": files } : files;
  const folder = project(all);
  const loaded = await loadPlaybookFile(path.join(folder, Object.keys(all)[0]!), {
    verbs,
    limits: { ...DEFAULT_LIMITS, ...limits },
  });
  return { ...loaded, folder };
}

export const settingsIn = (folder: string) => ({
  baseUrl: "http://shop.test/app/",
  outputFolder: path.join(folder, "out"),
  artifactFolder: path.join(folder, "out", "x"),
  baselines: "compare" as const,
  limits: DEFAULT_LIMITS,
});

export const noBrowser = new BrowserSource(() => Promise.reject(new EnvironmentError("no browser here")));

/** Runs the first of `files` with no browser. */
export async function play(
  files: Files | string,
  given: Partial<ProjectSetup & AttemptOrder & Omit<CallOptions, "settings">> = {},
) {
  const { parent = new Deadline(Infinity), observers, login, ...setup } = given;
  const { playbooks, errors, folder } = await load(files);
  if (errors.length > 0) throw new Error(JSON.stringify(errors));
  received.length = 0;
  // Workers get their playbooks this way.
  const playbook = structuredClone(playbooks[0]!);
  const order = { playbook, login, setup: { ...settingsIn(folder), ...setup } };
  const { attempt } = await attemptPlaybook(order, { browsers: noBrowser, verbs, parent, observers });
  return { ...attempt, attempt, playbook, folder, error: attempt.steps.find((step) => !step.ok)?.error };
}

export const steps = (...lines: string[]) => `steps:\n${lines.map((line) => `  - ${line}\n`).join("")}`;
