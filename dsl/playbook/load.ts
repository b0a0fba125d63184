import { createHash } from "node:crypto";
import path from "node:path";
import {
  collapseSpace,
  cut,
  type ErrorData,
  isMap,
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
import { holdsVariable } from "../variables/substitution.ts";
import { Variables } from "../variables/variables.ts";
import { usesInScripts, usesInSteps } from "./column-uses.ts";
import { readSettings } from "./keys.ts";
import { maskQuotedSecrets } from "./load-error.ts";
import type { Fragment, LoadedFile, Playbook } from "./playbook.ts";
import { readRows, type Row, rowsOf } from "./rows.ts";
import { type LoadOptions, StepLoader } from "./step-loader.ts";
import { unmentionedSecrets } from "./unset-secrets.ts";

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
  const [main, teardown] = [loader.steps(read, "steps", []), loader.steps(read, "teardown", [])];
  const uses = usesInSteps([main, teardown], settings?.vars ?? {}, options.vars ?? {}, options.verbs);
  const rows = await loadRows(read, keys.each, uses, loading);
  if (!settings) return [];

  const hash = createHash("sha256").update(
    JSON.stringify([{ ...settings, vars: undefined }, main.digest, teardown.digest]),
  );
  const playbook: Playbook = {
    ...settings,
    file,
    source: extensionOf(file) === ".json" ? "json" : "yaml",
    name: settings.name ?? path.parse(file).name,
    hash: `sha256:${hash.digest("hex")}`,
    steps: main.steps,
    teardown: teardown.steps,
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
  const rows = await loadRows(header, keys.each, uses, loading);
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
  };
  return onePerRow(withWarnings(playbook, header, rows, loading), rows, loading);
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
  each: unknown,
  uses: NameUses,
  { loader, options, variables }: Loading,
): Promise<Row[] | undefined> {
  if (each === undefined) return undefined;
  const { source, data } = read;
  try {
    if (typeof each !== "string") return rowsOf(each, source, options.limits);
    const file = loader.admit(resolvePath(path.dirname(source.file), each));
    const names = { ...uses, isSecret: (name: string): boolean => variables.isSecret(name) };
    return await readRows(file, options.limits, names, (warning) => loader.warnings.push(warning));
  } catch (thrown) {
    const error = source.locate(thrown, data, ["each"]);
    const isElsewhere = error.details.position?.file !== source.file;
    loader.errors.push(isElsewhere ? withDetails(error, { trace: [source.positionOf(data, ["each"])] }) : error);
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
