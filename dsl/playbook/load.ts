import { createHash } from "node:crypto";
import path from "node:path";
import {
  collapseSpace,
  cut,
  type ErrorData,
  isMap,
  limitError,
  Redactor,
  SnaprefError,
  type SourcePosition,
  textOf,
} from "../../base/index.ts";
import { resolvePath } from "../engine/prepare-step.ts";
import type { NameUses } from "../formats/csv-layout.ts";
import { type DataFile, extensionOf, readDataFile } from "../formats/read-data.ts";
import { withDetails } from "../formats/source-file.ts";
import { maskError, maskVariable, maskWarning } from "../results/masking.ts";
import { asWritten, isNothing } from "../schema/literal.ts";
import type { Path } from "../schema/mistake.ts";
import { holdsVariable } from "../variables/substitution.ts";
import { Variables } from "../variables/variables.ts";
import { usesInScripts, usesInSteps } from "./column-uses.ts";
import { type PlaybookSettings, readSettings } from "./keys.ts";
import { maskQuotedSecrets } from "./load-error.ts";
import type { Fragment, LoadedFile, Playbook } from "./playbook.ts";
import { readRows, type Row, rowsOf } from "./rows.ts";
import { type LoadedOverlay, type LoadedSteps, type LoadOptions, partAt, StepLoader } from "./step-loader.ts";
import { TestEntries, testEntries } from "./tests.ts";
import { unmentionedSecrets } from "./unset-secrets.ts";
import { warnOfUnusedUsers } from "./unused-users.ts";

const LONGEST_ROW_NAME = 100;
const MOST_WARNINGS = 20;

export interface PlaybookLoadOptions extends LoadOptions {
  /** The config's secret names, so that they are masked in row names and errors too. */
  secrets?: readonly string[];
  /** The variables of the config and of `--var`, which a playbook may read, or name as secrets. */
  vars?: Record<string, unknown>;
}

/** What reading one playbook collects, whatever its format. */
interface Loading {
  options: PlaybookLoadOptions;
  loader: StepLoader;
  /** Knows the secrets met so far. */
  variables: Variables;
  redactor: Redactor;
}

/** Reads a playbook with everything that it includes. Never throws: what is wrong is in `errors`, each with its place. */
export async function loadPlaybookFile(given: string, options: PlaybookLoadOptions): Promise<LoadedFile> {
  const file = path.resolve(given);
  const redactor = new Redactor();
  const loading = { options, redactor, loader: new StepLoader(options), variables: Variables.create(redactor) };
  const { loader, variables } = loading;
  variables.declareSecrets(options.secrets ?? []);
  let playbooks: Playbook[] = [];
  try {
    const load = extensionOf(file) === ".star" ? loadStarlarkPlaybook : loadDataPlaybook;
    playbooks = await load(loader.admit(file), loading);
  } catch (thrown) {
    loader.errors.push(withDetails(SnaprefError.from(thrown), { position: { file, line: 1, column: 1 } }));
  }
  const errors = loader.errors.map((error) => maskLoadError(error.toData(), loading));
  return {
    playbooks: errors.length > 0 ? [] : playbooks,
    errors,
    dependencies: [...loader.dependencies].filter((other) => other !== file),
  };
}

/** A fragment whose path became known only while running. Throws its first error. */
export function loadFragment(file: string, trace: SourcePosition[], options: LoadOptions): Fragment {
  const loader = new StepLoader(options);
  try {
    const { fragment } = loader.fragment(file, trace);
    if (loader.errors[0]) throw loader.errors[0];
    return fragment;
  } catch (thrown) {
    throw SnaprefError.fromData(maskQuotedSecrets(SnaprefError.from(thrown).toData(), options.limits));
  }
}

async function loadDataPlaybook(file: string, loading: Loading): Promise<Playbook[]> {
  const { loader, options } = loading;
  const read = readDataFile(file, options.limits, "maxSteps");
  const { data } = read;
  if (!isMap(data) && !isNothing(data)) {
    throw read.source.error(
      0,
      "a playbook is a map with the key steps",
      "put steps: above the list; for a fragment or data, start the file's name with _",
    );
  }
  const keys = isMap(data) ? data : {};
  learnSecrets(keys, loading);

  const settings = loader.attempt(read, [], [], () => readSettings(keys));
  // With a misspelt `steps`, that there are none is no news.
  if (!settings && keys.steps === undefined) return [];
  const shared = loadParts(read, [], loader, { mayHaveNoSteps: keys.tests !== undefined });
  if (keys.tests === undefined)
    return warnOfUnusedUsers(await loadTest(read, settings, [shared], loading), read, options.verbs);

  const entries = loader.attempt(read, ["tests"], [], () => testEntries(keys.tests, options.limits)) ?? [];
  const reader = new TestEntries(read, settings ?? readSettings({}));
  const sharedWarnings = [...loader.warnings];
  const playbooks: Playbook[] = [];
  for (const [index, entry] of entries.entries()) {
    const at = ["tests", index];
    loader.warnings.splice(0, Infinity, ...sharedWarnings);
    if (isMap(entry)) learnSecrets(entry, loading);
    const own = loader.attempt(read, at, [], () => reader.read(entry, index));
    if (own) playbooks.push(...(await loadTest(read, own, [shared, loadParts(read, at, loader)], loading)));
    if (playbooks.length > options.limits.maxRows)
      throw limitError("maxRows", options.limits, `with their rows, there are ${playbooks.length} tests up to here`);
  }
  return warnOfUnusedUsers(playbooks, read, options.verbs);
}

/** The steps of a file or of one of its `tests`. `at` leads to their keys. */
interface Parts {
  at: Path;
  main: LoadedSteps;
  teardown: LoadedSteps;
  overlays: LoadedOverlay[];
}

function loadParts(read: DataFile, at: Path, loader: StepLoader, { mayHaveNoSteps = false } = {}): Parts {
  return {
    at,
    main: loader.steps(read, [...at, "steps"], [], { mayBeNone: mayHaveNoSteps }),
    teardown: loader.steps(read, [...at, "teardown"], [], { mayBeNone: true }),
    overlays: loader.overlays(read, [...at, "overlays"]),
  };
}

/** `parts` are the file's, and then those of one of its `tests`, which are torn down first. */
async function loadTest(
  read: DataFile,
  settings: (PlaybookSettings & Pick<Playbook, "entry">) | undefined,
  parts: Parts[],
  loading: Loading,
): Promise<Playbook[]> {
  const [{ options }, { file }, innermostFirst] = [loading, read.source, parts.toReversed()];
  const [main, teardown] = [parts.map((part) => part.main), innermostFirst.map((part) => part.teardown)];
  const overlays = innermostFirst.flatMap((part) => part.overlays);
  const lists = [...main, ...teardown, ...overlays.map(({ loaded }) => loaded)];
  const uses = usesInSteps(lists, settings?.vars ?? {}, options.vars ?? {}, options.verbs);
  const rowsAt = innermostFirst.map(({ at }) => [...at, "each"]).find((at) => partAt(read, at) !== undefined);
  const rows = await loadRows(read, rowsAt, uses, loading);
  if (!settings) return [];

  const hash = createHash("sha256").update(
    JSON.stringify([{ ...settings, vars: undefined, entry: undefined }, ...lists.map(({ digest }) => digest)]),
  );
  const playbook: Playbook = {
    ...settings,
    file,
    source: extensionOf(file) === ".json" ? "json" : "yaml",
    name: settings.name ?? path.parse(file).name,
    hash: `sha256:${hash.digest("hex")}`,
    steps: main.flatMap(({ steps }) => steps),
    teardown: teardown.flatMap(({ steps }) => steps),
    ...(overlays.length > 0 && { overlays: overlays.map(({ overlay }) => overlay) }),
  };
  return onePerRow(withWarnings(playbook, read, rows, loading), rows, loading);
}

async function loadStarlarkPlaybook(file: string, loading: Loading): Promise<Playbook[]> {
  const { loader, variables, options } = loading;
  const { readScripts } = await import("../starlark/read-scripts.ts");
  const { header, modules } = readScripts(file, loader, variables, options);
  const keys = isMap(header.data) ? header.data : {};
  learnSecrets(keys, loading);
  const settings = loader.attempt(header, [], [], () => readSettings(keys));
  const uses = usesInScripts(Object.values(modules), settings?.vars ?? {}, options.vars ?? {});
  const rows = await loadRows(header, keys.each === undefined ? undefined : ["each"], uses, loading);
  const overlays = loader.overlays(header, ["overlays"]).map(({ overlay }) => overlay);
  if (!settings) return [];
  const hash = createHash("sha256").update(JSON.stringify(Object.values(modules)));
  const playbook: Playbook = {
    ...settings,
    file,
    source: "star",
    name: settings.name ?? path.basename(file),
    hash: `sha256:${hash.digest("hex")}`,
    steps: [],
    teardown: [],
    modules,
    ...(overlays.length > 0 && { overlays }),
  };
  const playbooks = onePerRow(withWarnings(playbook, header, rows, loading), rows, loading);
  return warnOfUnusedUsers(playbooks, header, options.verbs);
}

function withWarnings(
  playbook: Playbook,
  { source, data }: DataFile,
  rows: Row[] | undefined,
  loading: Loading,
): Playbook {
  const { loader, options, redactor } = loading;
  if (holdsVariable(playbook.skip)) {
    const message = "skip does not read variables, so this test is always skipped: use when on its steps, or a tag";
    loader.warnings.push({ message, position: source.positionOf(data, ["skip"]) });
  }
  const warnings = loader.warnings.slice(0, MOST_WARNINGS).map((warning) => maskWarning(warning, redactor));
  const { file, line, column } = source.positionOf(data, ["secrets"]);
  const unsetSecrets = unmentionedSecrets(playbook, [rows, options.vars], { file, line, column });
  return { ...playbook, ...(warnings.length > 0 && { warnings }), ...(unsetSecrets?.length && { unsetSecrets }) };
}

function learnSecrets(keys: Record<string, unknown>, { variables }: Loading): void {
  variables.declareSecrets([asWritten(keys.secrets)].flat().map(textOf));
  if (isMap(keys.vars))
    for (const [name, value] of Object.entries(keys.vars))
      if (!holdsVariable(value)) variables.learn(name, asWritten(value));
}

function onePerRow(playbook: Playbook, rows: Row[] | undefined, loading: Loading): Playbook[] {
  return (
    rows?.map((row, index) => ({
      ...playbook,
      name: `${playbook.name} [${rowName(row, loading)}]`,
      row: { index, values: row.values },
    })) ?? [playbook]
  );
}

async function loadRows(
  read: DataFile,
  at: Path | undefined,
  uses: NameUses,
  { loader, options, variables }: Loading,
): Promise<Row[] | undefined> {
  if (!at) return undefined;
  const [{ source, data }, each] = [read, partAt(read, at)];
  try {
    if (typeof each !== "string") return rowsOf(each, source, options.limits);
    const file = loader.admit(resolvePath(path.dirname(source.file), each));
    const names = { ...uses, isSecret: (name: string): boolean => variables.isSecret(name) };
    return await readRows(file, options.limits, names, (warning) => loader.warnings.push(warning));
  } catch (thrown) {
    const error = source.locate(thrown, data, at);
    const isElsewhere = error.details.position?.file !== source.file;
    loader.errors.push(isElsewhere ? withDetails(error, { trace: [source.positionOf(data, at)] }) : error);
    return undefined;
  }
}

function rowName({ values, first }: Row, { redactor, variables }: Loading): string {
  const shown = maskVariable(first, values[first], { redactor, variables, outputFolder: "" });
  return cut(collapseSpace(textOf(shown)), LONGEST_ROW_NAME);
}

function maskLoadError(error: ErrorData, { redactor, variables, options }: Loading): ErrorData {
  return maskQuotedSecrets(maskError(error, redactor), options.limits, (name) => variables.isSecret(name));
}
