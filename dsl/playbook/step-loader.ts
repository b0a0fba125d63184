import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import path from "node:path";
import {
  isMap,
  limitError,
  type Limits,
  nearestName,
  SnaprefError,
  type SourcePosition,
  textOf,
  type Warning,
} from "../../base/index.ts";
import { conditionWarnings, stepWarnings } from "../checks/written-step.ts";
import { resolvePath } from "../engine/prepare-step.ts";
import { type DataFile, extensionOf, readDataFile } from "../formats/read-data.ts";
import { withDetails } from "../formats/source-file.ts";
import type { Policy } from "../policy/policy.ts";
import { isNothing } from "../schema/literal.ts";
import { Mistake, type Path } from "../schema/mistake.ts";
import { convertKinds } from "../step/convert.ts";
import { readStep } from "../step/read-step.ts";
import type { VerbRegistry } from "../step/registry.ts";
import { fieldsSchema, variablesGiven } from "../step/step-keys.ts";
import { holdsVariable, rootOf, variablesIn } from "../variables/substitution.ts";
import { readSettings } from "./keys.ts";
import { OVERLAY_USAGE, overlayTarget } from "./overlays.ts";
import type { Fragment, Overlay, Step } from "./playbook.ts";

const MOST_ERRORS = 20;
export const ANY_VARIABLE = "*";
/** Keys that could not take effect in the middle of another playbook. */
const NOT_IN_FRAGMENTS = ["teardown", "each", "login", "emulate", "http", "tests", "users", "locks", "overlays"];

export interface LoadOptions {
  verbs: VerbRegistry;
  limits: Limits;
  /** Asked before each file is read. Everything is allowed by default. */
  policy?: Policy;
}

export interface LoadedSteps {
  steps: Step[];
  /** With includes expanded. */
  count: number;
  /** Of the steps and what they include, whatever their layout. */
  digest: string;
  /** The variables that the steps read. `ANY_VARIABLE` stands for those that cannot be known at load. */
  reads: Set<string>;
}

export interface LoadedOverlay {
  overlay: Overlay;
  loaded: LoadedSteps;
}

/** Reads the steps of one playbook and of the files that it includes, each once, and collects their errors. */
export class StepLoader {
  readonly errors: SnaprefError[] = [];
  readonly warnings: Warning[] = [];
  readonly dependencies = new Set<string>();
  readonly #options: LoadOptions;
  readonly #fragments = new Map<string, LoadedSteps & { fragment: Fragment }>();

  constructor(options: LoadOptions) {
    this.#options = options;
  }

  /** The path to read for a file that the playbook depends on. */
  admit(file: string): string {
    this.dependencies.add(file);
    return this.#options.policy?.checkPath(file, "read") ?? file;
  }

  /** Runs `read`. What it throws is kept, placed at `at` in the file, with the includes that led there. */
  attempt<T>({ source, data }: DataFile, at: Path, trace: SourcePosition[], read: () => T): T | undefined {
    try {
      return read();
    } catch (thrown) {
      const error = source.locate(thrown, data, at);
      if (this.errors.length < MOST_ERRORS) this.errors.push(trace.length > 0 ? withDetails(error, { trace }) : error);
      return undefined;
    }
  }

  /** The list of steps that `at` leads to. With `mayBeNone`, it may be empty or missing. */
  steps(file: DataFile, at: Path, trace: SourcePosition[], { mayBeNone = false } = {}): LoadedSteps {
    const written = this.attempt(file, at, trace, () => checkedList(partAt(file, at), at, mayBeNone)) ?? [];
    const { limits } = this.#options;
    const hash = createHash("sha256");
    const steps: Step[] = [];
    const reads = new Set<string>();
    let count = 0;
    for (const [index, item] of written.entries()) {
      if (count > limits.maxSteps || this.errors.length >= MOST_ERRORS) break;
      this.attempt(file, [...at, index], trace, () => {
        const step = readStep(item, this.#options.verbs, { substitute: true });
        hash.update(JSON.stringify(step));
        const position = file.source.positionOf(file.data, [...at, index]);
        const included = this.#group(step, file, [...at, index], trace) ?? this.#follow(step, position, trace);
        hash.update(included?.digest ?? "");
        steps.push({ ...step, position, ...(included && { fragment: included.fragment }) });
        for (const name of [...this.#readBy(step, included), ...(included?.reads ?? [])]) reads.add(name);
        this.warnings.push(...this.#warningsOf(step, included).map((message) => ({ message, position })));
        count += included?.count ?? 1;
        if (count > limits.maxSteps && this.errors.length === 0)
          throw limitError("maxSteps", limits, `there are ${count} steps up to here`);
      });
    }
    return { steps, count, reads, digest: hash.digest("hex") };
  }

  overlays(file: DataFile, at: Path): LoadedOverlay[] {
    const written = partAt(file, at);
    if (isNothing(written)) return [];
    const list = this.attempt(file, at, [], () => {
      if (Array.isArray(written)) return written as unknown[];
      throw new Mistake([], "overlays must be a list", OVERLAY_USAGE);
    });
    return (list ?? []).flatMap((item, index) => {
      const when = this.attempt(file, [...at, index], [], () => overlayTarget(item));
      if (when === undefined) return [];
      const loaded = this.steps(file, [...at, index, "steps"], []);
      for (const name of namesIn(when)) loaded.reads.add(name);
      const position = file.source.positionOf(file.data, [...at, index]);
      return { loaded, overlay: { when, steps: loaded.steps, file: position.file, position } };
    });
  }

  /** `trace` holds the includes that led to `file`, innermost first. */
  fragment(file: string, trace: SourcePosition[]): LoadedSteps & { fragment: Fragment } {
    const known = this.#fragments.get(file);
    if (known) return known;
    const { limits } = this.#options;
    const chain = trace.map((place) => place.file).reverse();
    const start = chain.findIndex((other) => realPath(other) === realPath(file));
    if (start >= 0) {
      const cycle = [...chain.slice(start), file].map((name) => path.basename(name)).join(" → ");
      throw new SnaprefError("usage", `these includes form a cycle: ${cycle}`, {
        hint: "move the steps that both need to a third file",
      });
    }
    if (trace.length > limits.maxIncludeDepth)
      throw limitError("maxIncludeDepth", limits, `includes are nested ${trace.length} deep`);
    if (extensionOf(file) === ".star")
      throw new SnaprefError("usage", "include takes a YAML or JSON file", {
        hint: "use load() from a Starlark playbook",
      });

    let read: DataFile;
    try {
      read = readDataFile(this.admit(file), limits, "maxSteps");
    } catch (error) {
      throw error instanceof SnaprefError && error.details.position ? withDetails(error, { trace }) : error;
    }
    const { data } = read;
    const settings = isMap(data) ? this.attempt(read, [], trace, () => fragmentSettings(data)) : undefined;
    const loaded = this.steps(read, isMap(data) ? ["steps"] : [], trace);
    for (const name of namesIn(settings?.vars)) loaded.reads.add(name);
    const result = {
      ...loaded,
      fragment: { vars: settings?.vars ?? {}, secrets: settings?.secrets ?? [], steps: loaded.steps },
    };
    this.#fragments.set(file, result);
    return result;
  }

  /** Reads the steps that a step groups again, now with their places and what they include. */
  #group(
    step: Step,
    file: DataFile,
    at: Path,
    trace: SourcePosition[],
  ): (LoadedSteps & { fragment: Fragment }) | undefined {
    const { groups } = this.#options.verbs.get(step.verb) ?? {};
    if (groups === undefined) return undefined;
    const key = Array.isArray(partAt(file, [...at, groups])) ? groups : step.verb;
    const loaded = this.steps(file, [...at, key], trace);
    return { ...loaded, fragment: { vars: {}, secrets: [], steps: loaded.steps } };
  }

  #readBy(step: Step, included: LoadedSteps | undefined): string[] {
    const { isUsers, includes } = this.#options.verbs.get(step.verb) ?? {};
    return isUsers || (includes && !included) ? [ANY_VARIABLE] : namesIn(step);
  }

  #warningsOf({ verb: name, fields, matchers, when }: Step, included: LoadedSteps | undefined): string[] {
    const verb = this.#options.verbs.get(name);
    if (!verb) return [];
    const reads = included?.reads.has(ANY_VARIABLE) === false ? included.reads : undefined;
    const unused = variablesGiven(verb, fields).flatMap((key) => {
      if (!reads || reads.has(key) || holdsVariable(key)) return [];
      const nearest = nearestName(key, reads);
      return `the included file never uses \${${key}}${nearest ? `: did you mean ${nearest}?` : ""}`;
    });
    return [...stepWarnings(verb, fields, matchers), ...conditionWarnings(when), ...unused];
  }

  /** Notes the files that a step reads, and loads the one that it includes. */
  #follow(
    step: Step,
    position: SourcePosition,
    trace: SourcePosition[],
  ): (LoadedSteps & { fragment: Fragment }) | undefined {
    const verb = this.#options.verbs.get(step.verb);
    if (!verb) return undefined;
    const resolve = (written: unknown): string => resolvePath(path.dirname(position.file), textOf(written));
    convertKinds(fieldsSchema(verb), step.fields, {
      "input-path": (written) => holdsVariable(written) || this.dependencies.add(resolve(written)),
    });
    const included = verb.includes === undefined ? undefined : step.fields[verb.includes];
    return included === undefined || holdsVariable(included)
      ? undefined
      : this.fragment(resolve(included), [position, ...trace]);
  }
}

/** The variables that written data names, in its keys too. `${unit.price}` may mean `unit`, or a variable of that name. */
export function namesIn(written: unknown): string[] {
  return variablesIn(JSON.stringify(written)).flatMap((name) => [name, rootOf(name)]);
}

export function partAt({ data }: DataFile, at: Path): unknown {
  return at.reduce<unknown>((part, key) => (part instanceof Object ? Reflect.get(part, key) : undefined), data);
}

function checkedList(list: unknown, at: Path, mayBeNone: boolean): unknown[] {
  if (Array.isArray(list) && (list.length > 0 || mayBeNone)) return list;
  if (isNothing(list) && mayBeNone) return [];
  const key = at.at(-1) ?? "steps";
  const example = `write ${key}: and under it a line such as "- navigate: /"`;
  throw isNothing(list) || Array.isArray(list)
    ? new Mistake([], "there are no steps", example)
    : new Mistake([], `${key} must be a list`, example);
}

function fragmentSettings(data: Record<string, unknown>): Pick<Fragment, "vars" | "secrets"> {
  const key = NOT_IN_FRAGMENTS.find((name) => !isNothing(data[name]));
  if (key)
    throw new Mistake(
      [key],
      `an included file cannot have ${key}`,
      "move it to the playbook that includes this file",
      true,
    );
  return readSettings(data);
}

function realPath(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    return file;
  }
}
