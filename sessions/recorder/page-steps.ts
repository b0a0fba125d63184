// Turns what a document tells of a person's step into a step of a playbook.
import { existsSync } from "node:fs";
import path from "node:path";
import { escapePath, globSync } from "tinyglobby";
import { mapEntries, SnaprefError } from "../../base/index.ts";
import { type DurableTarget, type PageStep, parseChord } from "../../browser/index.ts";
import type { VerbRegistry } from "../../dsl/index.ts";
import { noteOn } from "../export/entry.ts";
import { KeptTarget } from "../export/template.ts";
import type { Written } from "./step-list.ts";

/** Up to this many characters outside any field are taken for shortcuts, as `g` and then `i` is. */
const LONGEST_SHORTCUT = 3;
const DEEPEST_SEARCH = 4;
const UNKNOWN_PATH = "The browser did not say where this file is. Put it beside the playbook.";

/** `keys` has the step's fields, and may have matchers. */
export function written(verbs: VerbRegistry, name: string, keys: Record<string, unknown> = {}): Written {
  const verb = verbs.get(name);
  if (!verb) throw new SnaprefError("internal", `the recorder has no verb ${name}`);
  return { verb, fields: keys, others: {}, asserts: verb.isCheck === true, inputs: [] };
}

export interface Findings {
  /** By the name of the field. */
  targets: Record<string, DurableTarget>;
  /** Of the step's files. */
  paths: (string | undefined)[];
  isSecret: boolean;
}

/** A browser on another machine knows no path of ours, but the file may be the project's only one of its name. */
function fileInProject(name: string): string | undefined {
  const options = { absolute: true, deep: DEEPEST_SEARCH, ignore: ["**/node_modules"], expandDirectories: false };
  const [only, other] = globSync(`**/${escapePath(name)}`, options);
  return only && !other ? path.resolve(only) : undefined;
}

function isKnownKey(key: unknown): boolean {
  try {
    return Boolean(parseChord(String(key)));
  } catch {
    return false;
  }
}

/** Characters that were typed with no field in focus. */
function asPresses(verbs: VerbRegistry, text: string, target: unknown): Written[] | undefined {
  const runs = text.match(/(.)\1*/gsu) ?? [];
  if (runs.length > LONGEST_SHORTCUT) return undefined;
  return runs.map((run, index) => {
    const [key, ...more] = run;
    const times = more.length > 0 ? more.length + 1 : undefined;
    return written(verbs, "press", { key, target: index === 0 ? target : undefined, times });
  });
}

export function entriesOf(step: PageStep, findings: Findings, verbs: VerbRegistry): Written[] {
  const { targets, isSecret } = findings;
  const upToFolder = step.folder?.split("/").slice(1).fill("..") ?? [];
  const paths = findings.paths.map((file, index) =>
    file !== undefined && existsSync(file) ? path.join(file, ...upToFolder) : fileInProject(step.files?.[index] ?? ""),
  );
  const kept = mapEntries(targets, ({ query }) => new KeptTarget(query));
  if (step.verb === "press" && !isKnownKey(step.fields.key)) return [];
  if (step.verb === "keys") {
    const presses = isSecret ? undefined : asPresses(verbs, String(step.fields.text), kept.target);
    const focus = kept.target ? [written(verbs, "focus", kept)] : [];
    return presses ?? [...focus, { ...written(verbs, "type", step.fields), hidesText: step.isSecret }];
  }
  const files = step.files?.map((name, index) => paths[index] ?? name);
  const fields = { ...kept, ...step.fields, ...(files && { files: files.length === 1 ? files[0] : files }) };
  const notes = [step.note, paths.includes(undefined) && UNKNOWN_PATH, ...Object.values(targets).map(noteOn)];
  return [
    {
      ...written(verbs, step.verb, fields),
      inputs: paths.filter((file) => file !== undefined),
      subject: step.targets.target?.name,
      note: notes.find((note) => typeof note === "string"),
      hidesText: step.isSecret,
    },
  ];
}
