import { isMap } from "../../base/index.ts";
import { BROWSER_NAMES, type Emulation, emulationProblem } from "../../browser/index.ts";
import { coerceMap } from "../schema/coerce.ts";
import type { Fields, FieldSchema } from "../schema/fields.ts";
import { Mistake, within } from "../schema/mistake.ts";
import { parseFields } from "../step/convert.ts";
import { holdsVariable, NO_SUBSTITUTION } from "../variables/substitution.ts";
import { checkHttp, HTTP_FIELD } from "./http.ts";
import type { Playbook } from "./playbook.ts";
import { variablesOf } from "./rows.ts";

const TEXTS = { type: "array", items: { type: "string" } } as const;

export const EMULATE_FIELD = {
  type: "object",
  description: "The device, language and place that the browser pretends to be.",
  properties: {
    device: { type: "string", description: "A known device. Keys beside it override its own." },
    width: { type: "integer", minimum: 1, description: "The viewport's width in CSS pixels." },
    height: { type: "integer", minimum: 1, description: "The viewport's height in CSS pixels." },
    device_scale_factor: { type: "number", minimum: 0.1, maximum: 10 },
    mobile: { type: "boolean" },
    touch: { type: "boolean" },
    locale: { type: "string", description: "A language tag such as de-DE." },
    timezone: { type: "string", description: "An IANA time zone such as Asia/Tokyo." },
    color_scheme: {
      type: "string",
      enum: ["light", "dark", "no-preference"],
      description: "What `prefers-color-scheme` matches.",
    },
    reduced_motion: {
      type: "string",
      enum: ["reduce", "no-preference"],
      description: "What `prefers-reduced-motion` matches.",
    },
    forced_colors: { type: "string", enum: ["active", "none"], description: "Whether a high-contrast theme is on." },
    media: { type: "string", enum: ["screen", "print"], description: "Which style sheets apply." },
    user_agent: { type: "string", description: "What the browser calls itself." },
    geolocation: {
      type: "object",
      description: "Where the browser is.",
      properties: {
        latitude: { type: "number", minimum: -90, maximum: 90 },
        longitude: { type: "number", minimum: -180, maximum: 180 },
        accuracy: { type: "number", minimum: 0 },
      },
      required: ["latitude", "longitude"],
    },
    permissions: TEXTS,
  },
} as const satisfies FieldSchema;

/** `steps`, `teardown`, `each`, `tests` and `overlays` have readers of their own. */
export const PLAYBOOK_FIELDS = {
  $schema: { type: "string" },
  name: { type: "string", description: "The test's name. By default, the file's." },
  description: { type: "string", description: "What the test is for." },
  tags: { ...TEXTS, description: "Names for --tag to select." },
  skip: { type: "string", description: "Why the test is not run." },
  browsers: {
    type: "array",
    items: { type: "string", enum: BROWSER_NAMES },
    description: "The browsers that the test is for. In any other it is skipped.",
  },
  retries: { type: "integer", minimum: 0, description: "How many more times a failed test is tried." },
  timeout: { kind: "duration", description: "How long the steps may take in all. By default 120s." },
  vars: { type: "object", kind: "variables", description: "Starting variables." },
  secrets: { ...TEXTS, description: "The names of variables to mask." },
  each: { description: "One test per row: a list of maps, or the path of a CSV, JSON or YAML file." },
  login: { type: "string", description: "The login of the config to start from." },
  users: {
    type: "object",
    additionalProperties: { type: "string" },
    description: "For each `as` name, the login of the config that it starts from.",
  },
  locks: { ...TEXTS, description: "Tests that share one of these names never run at the same time." },
  overlays: { description: "Steps to run when a target shows before an action that does not aim inside it." },
  tests: { description: "Several tests, each in its own session, which run after the file's own steps." },
  session: { type: "string", description: "The named session for script run." },
  emulate: EMULATE_FIELD,
  http: HTTP_FIELD,
  page_errors: {
    type: "string",
    enum: ["warn", "fail", "ignore"],
    description: "What an uncaught error in the page does.",
  },
  screenshot_mode: {
    type: "string",
    enum: ["full-page", "viewport"],
    description: "What a screenshot step shows by default.",
  },
  wait_for_work: { type: "boolean", description: "With false, no step waits for the work that earlier steps set off." },
  steps: { description: "The steps, in order." },
  teardown: { description: "Steps that run at the end, whatever happened." },
} as const satisfies Fields;
export const PLAYBOOK_SCHEMA: FieldSchema = { type: "object", properties: PLAYBOOK_FIELDS };

export type PlaybookSettings = Omit<
  Playbook,
  "file" | "source" | "name" | "hash" | "row" | "steps" | "teardown" | "modules" | "overlays" | "entry"
> & { name?: string };

interface ParsedKeys extends Partial<
  Pick<
    Playbook,
    | "name"
    | "description"
    | "tags"
    | "skip"
    | "browsers"
    | "retries"
    | "secrets"
    | "login"
    | "session"
    | "users"
    | "locks"
    | "http"
  >
> {
  timeout?: number;
  emulate?: Emulation;
  page_errors?: Playbook["pageErrors"];
  wait_for_work?: boolean;
  screenshot_mode?: Playbook["screenshotMode"];
}

/** People also write a list of names as one text with commas. */
const namesOf = (texts: string[]): string[] => texts.flatMap((text) => text.split(",")).map((name) => name.trim());

/** Reads a playbook's keys other than its steps and rows. Throws a `usage` error. */
export function readSettings(written: Record<string, unknown>): PlaybookSettings {
  const { steps: _steps, teardown: _teardown, each: _each, tests: _tests, overlays: _overlays, ...keys } = written;
  const parsed: ParsedKeys = parseFields(PLAYBOOK_SCHEMA, coerceMap(PLAYBOOK_SCHEMA, keys), "a playbook", {
    substitution: NO_SUBSTITUTION,
    live: false,
  });
  const { name, description, tags = [], skip, retries, secrets = [], login, session, emulate, timeout } = parsed;
  if (timeout === 0)
    throw new Mistake(["timeout"], "a playbook cannot have a timeout of 0", "give it a long one, such as 1h");
  const locks = parsed.locks && namesOf(parsed.locks).filter(Boolean);
  if (holdsVariable(locks))
    throw new Mistake(
      ["locks"],
      "locks do not read variables, because they are needed before a test starts",
      "write the name out",
    );
  if (parsed.browsers?.length === 0)
    throw new Mistake(["browsers"], "browsers is empty, so the test would never run", "name one, or use skip");
  const problem = emulationProblem(emulate ?? {});
  if (problem) throw new Mistake(["emulate", problem.key], problem.message, problem.hint);
  within(["http"], () => checkHttp(parsed.http ?? {}, { variablesPending: true }));
  const isSkipped = skip !== undefined && !/^(false|no|null|)$/i.test(skip);
  return {
    name: name?.trim() ? name : undefined,
    description,
    tags: namesOf(tags),
    skip: isSkipped ? skip.replace(/^(true|yes)$/i, "no reason given") : undefined,
    browsers: parsed.browsers,
    retries,
    timeoutMs: timeout,
    session,
    login,
    users: parsed.users,
    locks,
    emulate,
    http: parsed.http,
    pageErrors: parsed.page_errors,
    screenshotMode: parsed.screenshot_mode,
    waitForWork: parsed.wait_for_work,
    vars: isMap(keys.vars) ? variablesOf(keys.vars) : {},
    secrets: namesOf(secrets),
  };
}
