// One step that passed, written so that it can run again in another session.
import path from "node:path";
import { formatDuration, mapEntries, someLeaf, withoutUnset } from "../../base/index.ts";
import { holdsRef, type Query } from "../../browser/index.ts";
import {
  convertKinds,
  type FieldKind,
  fieldsSchema,
  NO_SUBSTITUTION,
  type Outcome,
  type ReadyStep,
  variablesIn,
  type Verb,
} from "../../dsl/index.ts";
import type { RecordedStep } from "./journal.ts";
import { basisOf, isActedOn, type Proof, targetsOf } from "./proof.ts";
import type { SecretVariables } from "./secrets.ts";
import { KeptTarget, templateOf } from "./template.ts";

/** Not yet masked. */
export interface Entry {
  verb: Verb;
  fields: Record<string, unknown>;
  /** Matchers, and the keys that every step takes. */
  others: Record<string, unknown>;
  /** It only read, so it belongs in a test only if a later step uses what it captured. */
  onlyRead: boolean;
  /** It can fail because of what the application shows or answers, and is there to do so. */
  asserts: boolean;
  /** The absolute paths that it reads. */
  inputs: string[];
  /** The live variables that it uses. */
  uses: Set<string>;
  /** The name of the element that it acted on. */
  subject?: string;
  /** What a reader of the export should know about it. */
  note?: string;
}

export interface EntryOptions {
  proofs: Map<Query, Proof>;
  baseUrl: string | undefined;
  /** It ran page code, and the browser saw to it that the code changed nothing. */
  changedNothing: boolean;
  /** Whether a replay can work the variable out by itself. */
  isLive: (variable: string) => boolean;
}

const NOTES = {
  position: "Found by position: only that tells it from its twins. Give it a name or a test id.",
  generated: "This id or class looks generated, and may change. Give the element a name or a test id.",
  numbered: "Found by a number. Check that it belongs to this element, and not to its place in a list.",
};

/** What a reader should know about a target that snapref chose. */
export const noteOn = ({ positional, numbered }: Proof): string | undefined =>
  positional ? NOTES.position : numbered ? NOTES.numbered : undefined;

const hasKind = ({ verb, fields }: ReadyStep, kind: FieldKind): boolean =>
  Object.keys(fields).some((name) => verb.fields[name]?.kind === kind);

const asserts = ({ step, verb, fields }: ReadyStep): boolean =>
  step.matchers !== undefined || verb.isCheck === true || fields.poll === true;

/** Whether a step only reads, so that an export can leave it out. Checks, waits and steps that write a file do more. */
function onlyReads(ready: ReadyStep, value: unknown): boolean {
  if ((ready.grant === "drive" && !ready.verb.onlyLooks) || ready.step.matchers || ready.verb.isCheck) return false;
  return hasKind(ready, "variables") || (value !== undefined && !hasKind(ready, "output-path"));
}

export function relativeUrl(url: string, baseUrl: string | undefined): string {
  const origin = baseUrl && new URL(baseUrl).origin;
  return origin && url.startsWith(`${origin}/`) && !url.startsWith(`${origin}//`) ? url.slice(origin.length) : url;
}

export function journalEntry({ result, value, user }: Outcome, ready: ReadyStep, options: EntryOptions): Entry {
  const { step, verb, substitution } = ready;
  const uses = new Set<string>();
  const isLive = (variable: string): boolean => substitution !== NO_SUBSTITUTION && options.isLive(variable);
  const template = (written: unknown, isCode = false): unknown => {
    for (const variable of variablesIn(written).filter(isLive)) uses.add(variable);
    return templateOf(written, substitution, isLive, isCode);
  };
  let note: string | undefined;
  const target = (query: Query): unknown => {
    const proof = options.proofs.get(query);
    const isProven = proof && (proof.ifActedOn === undefined || proof.ifActedOn === result.element?.ref);
    if (isProven || !holdsRef(query)) {
      const kept = isProven ? proof.query : query;
      const basis = basisOf(kept);
      if ((isProven && proof.positional) || (basis === "position" && isActedOn(ready, query))) note = NOTES.position;
      else if (basis === "generated") note ??= NOTES.generated;
      else if (isProven && proof.numbered) note ??= NOTES.numbered;
      return new KeptTarget(kept.firstMatch ? { ...kept, nth: 0 } : kept);
    }
    note = "The page was changing, so this target could not be proven unique.";
    return result.element ? new KeptTarget({ role: result.element.role, name: result.element.name }) : "generic";
  };
  const inputs: string[] = [];
  const settled = convertKinds(fieldsSchema(verb), ready.fields, {
    target: (query) => target(query as Query),
    duration: (ms) => formatDuration(Number(ms)),
    url: (url) => relativeUrl(String(url), options.baseUrl),
    "input-path": (file) => (inputs.push(String(file)), file),
    "output-path": (file) => path.basename(String(file)),
  });
  const usesRef = targetsOf(ready).some(holdsRef);
  const fields = mapEntries(settled, (done, name) => {
    const [written, { kind, items } = {}] = [step.fields[name], verb.fields[name]];
    if (!variablesIn(written).some(isLive) || (usesRef && (kind ?? items?.kind) === "target")) return done;
    return template(written, kind === "code");
  });
  const first = targetsOf(ready).find((query) => query.firstMatch && query === ready.fields.target);
  // Unlike any target, `selector` counts hidden matches too.
  const kept = fields.target instanceof KeptTarget ? fields.target.query : undefined;
  if (first && kept && kept.css === first.css && kept.nth === 0) {
    fields.selector = first.css;
    delete fields.target;
  }

  const { matchers, label, timeout, capture, pick, wait_for_work } = step;
  const when = template(step.when);
  const namesRef = (leaf: unknown): boolean => /sr-[0-9a-f]{12}:e\d/.test(String(leaf));
  const others = {
    ...mapEntries(
      { pick, ...matchers, capture, label, timeout, ...(wait_for_work !== undefined && { wait_for_work }) },
      (written) => template(written),
    ),
    when: someLeaf(when, namesRef) ? undefined : when,
    as: user,
  };
  return {
    verb,
    fields,
    others,
    onlyRead: options.changedNothing || onlyReads(ready, value),
    asserts: asserts(ready),
    inputs,
    uses,
    subject: result.element?.name,
    note,
  };
}

/** As a playbook writes it. With `hidesText`, what it types is a secret whatever it is. */
export function recordedStep(
  { verb, fields, others, subject, note, asserts, inputs }: Omit<Entry, "onlyRead" | "uses">,
  variables: SecretVariables,
  hidesText = false,
): RecordedStep {
  const written = mapEntries({ ...fields, ...others }, (value, name) => {
    const kind = verb.fields[name]?.kind;
    const typed = kind === "typed";
    // A list of one target is written as that target.
    const isOneTarget = Array.isArray(value) && value.length === 1 && value[0] instanceof KeptTarget;
    return variables.write(isOneTarget ? value[0] : value, (typed && subject) || "secret", {
      typed,
      secret: kind === "secret" || (typed && hidesText),
    });
  });
  const short = verb.short === undefined ? Object.keys(verb.fields)[0] : undefined;
  return { verb: verb.name, short, keys: withoutUnset(written), note, asserts, inputs };
}
