import { isMap, SnaprefError } from "../../base/index.ts";
import {
  refuseMatcherWithoutValue,
  refuseWordsInAbsenceCheck,
  refuseWordsInCondition,
} from "../checks/written-step.ts";
import { readMatchers } from "../matchers/read-matchers.ts";
import type { Fragment, Step } from "../playbook/playbook.ts";
import { coerceMap } from "../schema/coerce.ts";
import { asWritten, EMPTY, isNothing } from "../schema/literal.ts";
import { Mistake, unknownKey, within } from "../schema/mistake.ts";
import type { TargetReading } from "../targets/parse-text.ts";
import { holdsVariable, NO_SUBSTITUTION } from "../variables/substitution.ts";
import { checkRules, parseFields, parseVerbFields, PENDING } from "./convert.ts";
import { findVerb } from "./find-verb.ts";
import type { VerbRegistry } from "./registry.ts";
import { entriesOf, type Entry, readShortForm } from "./short-form.ts";
import {
  CONDITION_FIELDS,
  CONDITION_SCHEMA,
  fieldNames,
  MATCHER_GROUPS,
  MATCHER_NAMES,
  OPTION_FIELDS,
  OPTIONS_SCHEMA,
  stepKeys,
  writtenFieldsSchema,
} from "./step-keys.ts";
import type { Verb } from "./verb.ts";

type Group = Map<string, Entry>;

/**
 * Reads a step, in either form and from any front end, into its normal form, or throws a `usage` error.
 * With `substitute`, a value that holds `${…}` is checked when the step runs.
 */
export function readStep(written: unknown, verbs: VerbRegistry, options: { substitute?: boolean } = {}): Step {
  const map = typeof written === "string" ? { [written]: EMPTY } : written;
  if (!isMap(map)) throw new Mistake([], "a step must be a verb or a map", 'write it like: - click: button "Save"');
  const verb = findVerb(map, verbs);
  const reading: TargetReading = { substitution: options.substitute ? PENDING : NO_SUBSTITUTION, live: false };
  const step: Step = { verb: verb.name, fields: {} };

  const entries = entriesOf(map, [])
    .filter(({ key }) => key !== "verb")
    .flatMap((entry) => {
      if (entry.key !== verb.name || ("verb" in map && Object.hasOwn(verb.fields, entry.key))) return [entry];
      const readsText = verb.short === "fields" || typeof verb.short === "function";
      if (!readsText || !options.substitute || typeof entry.value !== "string" || !holdsVariable(entry.value))
        return readShortForm(verb, entry.value);
      step.short = entry.value;
      return [];
    });
  const { fields, matchers, settings, when } = sortEntries(verb, entries);

  if (verb.groups !== undefined) step.fragment = takeGroup(verb, fields, (item) => readStep(item, verbs, options));

  let parsed: Record<string, unknown> = {};
  readGroup(fields, (values) => {
    step.fields = coerceMap(writtenFieldsSchema(verb), values);
    if (step.short !== undefined) return;
    parsed = parseVerbFields(verb, step.fields, reading);
    if (!options.substitute || !holdsVariable(step.fields)) checkRules(verb, parsed);
  });
  readGroup(settings, (values) => {
    const coerced = coerceMap(OPTIONS_SCHEMA, values);
    parseFields(OPTIONS_SCHEMA, coerced, verb.name, reading);
    Object.assign(step, coerced);
  });
  if (matchers.size > 0)
    step.matchers = readGroup(matchers, (values) => readMatchers(values, reading.substitution, verb.matchAs));
  else if (verb.needsMatcher)
    throw new Mistake(
      [],
      `${verb.name} has no matcher, so it checks nothing`,
      `add one of ${MATCHER_NAMES.join(", ")}`,
    );
  readGroup(matchers, () => refuseMatcherWithoutValue(verb, step.fields, step.matchers ?? {}));
  readGroup(fields, () => refuseWordsInAbsenceCheck(verb, parsed, step.matchers));
  if (when) step.when = within(when.path, () => readCondition(when.value, reading));
  return step;
}

/** Reads the steps that a step groups. They leave its fields, because they take their variables only as they run. */
function takeGroup({ name, groups = "" }: Verb, fields: Group, read: (item: unknown) => Step): Fragment {
  const { value, path = [] } = fields.get(groups) ?? {};
  fields.delete(groups);
  if (!Array.isArray(value) || value.length === 0)
    throw new Mistake(path, `${name} takes a list of steps`, `write ${name}: and under it a line such as "- reload"`);
  return { vars: {}, secrets: [], steps: value.map((item, index) => within([...path, index], () => read(item))) };
}

function sortEntries(verb: Verb, entries: Entry[]): { fields: Group; matchers: Group; settings: Group; when?: Entry } {
  const [fields, matchers, settings]: [Group, Group, Group] = [new Map(), new Map(), new Map()];
  const names = fieldNames(verb);
  let when: Entry | undefined;
  const add = (group: Group, entry: Entry): void => {
    const earlier = group.get(entry.key);
    if (earlier) {
      const { path } = earlier.path.at(-1) === entry.key ? earlier : entry;
      throw new Mistake(path, `${entry.key} is given twice in this ${verb.name} step`, "keep one of them", true);
    }
    group.set(entry.key, entry);
  };
  for (const entry of entries) {
    const { key, value, path } = entry;
    if (names.includes(key)) add(fields, entry);
    else if (MATCHER_NAMES.includes(key)) add(matchers, entry);
    else if (Object.hasOwn(OPTION_FIELDS, key)) add(settings, entry);
    else if (key === "when") when = entry;
    else if (!MATCHER_GROUPS.includes(key)) throw unknownKey(path, `field of ${verb.name}`, stepKeys(verb));
    else if (isMap(value)) for (const matcher of entriesOf(value, path)) add(matchers, matcher);
    else throw new Mistake(path, `${key} takes a map of matchers`, `write ${key}: { equals: … }`);
  }
  return { fields, matchers, settings, when };
}

/** Runs `read` on a group's values, and points its mistakes at where each was written. */
function readGroup<T>(group: Group, read: (values: Record<string, unknown>) => T): T {
  try {
    return read(Object.fromEntries([...group].map(([key, { value }]) => [key, value])));
  } catch (error) {
    if (error instanceof Mistake && error.path.length > 0) {
      const [key, ...rest] = error.path;
      const entry = group.get(String(key)) ?? group.get("selector");
      error.path = entry ? [...entry.path, ...rest] : [];
    }
    throw error;
  }
}

function readCondition(written: unknown, reading: TargetReading): Record<string, unknown> {
  const usage = 'write when: { visible: TARGET }, { hidden: TARGET } or { value: "${name}", equals: … }';
  if (!isMap(written)) throw new Mistake([], "when takes a map", usage);
  const known = [...Object.keys(CONDITION_FIELDS), ...MATCHER_NAMES];
  const stray = Object.keys(written).find((key) => !known.includes(key));
  if (stray !== undefined) throw unknownKey([stray], "key of when", known);
  const { visible, hidden, value, ...matchers } = written;
  const hasMatchers = Object.keys(matchers).length > 0;
  if (hasMatchers !== (value !== undefined) || (!hasMatchers && isNothing(visible) && isNothing(hidden))) {
    throw new Mistake([], "when needs a target, or a value with a matcher", usage);
  }
  const targets = coerceMap(CONDITION_SCHEMA, { visible, hidden });
  refuseWordsInCondition(parseFields(CONDITION_SCHEMA, targets, "when", reading));
  return hasMatchers
    ? { ...targets, value: asWritten(value), ...readMatchers(matchers, reading.substitution) }
    : targets;
}

/** Reads all of a caller's steps before any runs, so that a slip in a late one leaves the page untouched. */
export function readSteps(written: readonly unknown[], verbs: VerbRegistry, options: { substitute?: boolean }): Step[] {
  return written.map((step, index) => {
    try {
      return readStep(step, verbs, options);
    } catch (thrown) {
      if (written.length === 1) throw thrown;
      const { errorClass, message, details } = SnaprefError.from(thrown);
      throw new SnaprefError(errorClass, `step ${index + 1}: ${message}; no step was run`, details);
    }
  });
}

/** A step of a verb that groups steps, given a function in their place. `written` has its other keys. */
export function functionStep(verb: Verb, written: object, body: Step["body"], verbs: VerbRegistry): Step {
  const { fragment: _standIn, ...step } = readStep(
    { ...written, verb: verb.name, [verb.groups ?? ""]: ["reload"] },
    verbs,
  );
  return { ...step, body };
}
