// From a step as written to what its verb receives: variables, validation, grants, URLs and paths.
import path from "node:path";
import { quote, SnaprefError, textOf } from "../../base/index.ts";
import type { Query } from "../../browser/index.ts";
import type { Step } from "../playbook/playbook.ts";
import { coerceMap } from "../schema/coerce.ts";
import { checkRules, convertKinds, parseFields, parseVerbFields } from "../step/convert.ts";
import { readShortForm } from "../step/short-form.ts";
import { fieldsSchema, OPTION_FIELDS, OPTIONS_SCHEMA, writtenFieldsSchema } from "../step/step-keys.ts";
import type { Verb } from "../step/verb.ts";
import type { TargetReading } from "../targets/parse-text.ts";
import type { Call } from "./call.ts";

export interface StepOptions {
  label?: string;
  timeout?: number;
  on_error?: string;
  capture?: string;
  pick?: string;
  as?: string;
  wait_for_work?: boolean;
}

const OPTION_NAMES = Object.keys(OPTION_FIELDS) as (keyof StepOptions)[];

export function resolveOptions(step: Step, reading: TargetReading): StepOptions {
  if (OPTION_NAMES.every((name) => step[name] === undefined)) return {};
  const written = Object.fromEntries(OPTION_NAMES.map((name) => [name, step[name]]));
  const options = coerceMap(OPTIONS_SCHEMA, written, reading.substitution);
  return parseFields(OPTIONS_SCHEMA, options, step.verb, reading);
}

export function resolveFields(verb: Verb, step: Step, reading: TargetReading): Record<string, unknown> {
  const schema = writtenFieldsSchema(verb);
  const short = step.short === undefined ? [] : readShortForm(verb, reading.substitution.value(step.short));
  const fields = parseVerbFields(
    verb,
    {
      ...coerceMap(schema, Object.fromEntries(short.map(({ key, value }) => [key, value]))),
      ...coerceMap(schema, step.fields, reading.substitution),
    },
    reading,
  );
  checkRules(verb, fields);
  return fields;
}

export function folderOf({ file, folder }: Call): string {
  return file === undefined ? folder : path.dirname(file);
}

/** A path from a playbook, which may have been written on Windows. */
export function resolvePath(folder: string, written: string): string {
  return path.resolve(folder, path.isAbsolute(written) ? written : written.replaceAll("\\", "/"));
}

/** Asks the policy for everything that the step needs. Returns its fields with URLs and paths made absolute. */
export function authorise(
  verb: Verb,
  fields: Record<string, unknown>,
  call: Call,
): { grant: "read" | "drive"; fields: Record<string, unknown> } {
  const { policy, settings, session } = call;
  const folder = folderOf(call);
  const writesTo = call.file === undefined ? settings.outputFolder : folder;
  const schema = fieldsSchema(verb);
  convertKinds(schema, fields, { secret: (value) => session.redactor.add(textOf(value), { declared: true }) });
  convertKinds(schema, fields, {
    target: (value) => policy.checkTarget?.(value as Query),
    xpath: (value) => policy.checkTarget?.({ xpath: textOf(value) }),
  });
  const grant = typeof verb.grant === "function" ? verb.grant(fields as never) : (verb.grant ?? "drive");
  if (grant === "drive") policy.require(grant, verb.name);
  return {
    grant,
    fields: convertKinds(schema, fields, {
      url(value) {
        const url = resolveUrl(textOf(value), settings.baseUrl);
        session.redactor.add(url.password);
        policy.checkUrl(url.href);
        return url.href;
      },
      "input-path": (value) => policy.checkPath(resolvePath(folder, textOf(value)), "read"),
      "output-path": (value) => policy.checkPath(resolvePath(writesTo, textOf(value)), "write"),
    }),
  };
}

function resolveUrl(written: string, baseUrl: string | undefined): URL {
  const refuse = (problem: string, hint: string): never => {
    throw new SnaprefError("usage", `${quote(written)} ${problem}`, { hint });
  };
  if (/^(localhost|[\w-]+(\.[\w-]+)+):\d+(\/|$)/i.test(written)) refuse("has no scheme", `write http://${written}`);
  if (URL.canParse(written, baseUrl)) return new URL(written, baseUrl);
  if (baseUrl !== undefined || written.includes("://")) refuse("is not a valid URL", "check its host and port");
  return refuse(
    "is relative, and there is no base URL",
    "pass --base-url, set webServer in snapref.config.ts, or write the whole URL",
  );
}
