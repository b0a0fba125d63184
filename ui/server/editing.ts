// Everything that the page writes: playbooks, their targets and their baselines.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { diffLines } from "diff";
import { stringify } from "yaml";
import {
  hashOf,
  limitError,
  mapLeaves,
  readText,
  REDACTED,
  type Redactor,
  redactorForFile,
  shownPath,
  SnaprefError,
  type TextEdit,
  withPlainLineEnds,
  writeWhole,
} from "../../base/index.ts";
import { requireAbility } from "../../browser/index.ts";
import { holdsVariable, parseTarget, readPastedTarget, variablesIn } from "../../dsl/index.ts";
import { type Project, redactorFor, unknownLogin } from "../../project/index.ts";
import { type FailedStep, relativeName, targetEdit, type Test, Uneditable, writeChanges } from "../../runner/index.ts";
import { RecordedFile } from "../../sessions/index.ts";
import type { RequestOf, Source } from "../protocol.ts";
import { SourceMasks } from "./masked-source.ts";
import { movedLine } from "./moved-line.ts";
import { knownPlaybook, newPlaybookPlace, requireWritable, whyReadOnly } from "./places.ts";
import type { Workspace } from "./workspace.ts";

type FailedTarget = NonNullable<FailedStep["target"]>;

/** A page gets this in place of the text's hash, from which a short secret could be guessed. */
const VERSION_KEY = crypto.randomUUID();
const versionOf = (text: string): string => hashOf([VERSION_KEY, text]);

function redactorsFor(file: string, text: string, { vars, given, secrets = [] }: Project): Redactor[] {
  const own = redactorForFile(text, /\.star$/i.test(file), (name) => secrets.includes(name));
  return [own, redactorFor([vars, given.vars], secrets)];
}

/** Only the lines that differ, so that the others keep their own line ends. */
function editsBetween(before: string, after: string): TextEdit[] {
  const edits: TextEdit[] = [];
  let offset = 0;
  const whole = [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  for (const { value, added, removed } of diffLines(before, after, { maxEditLength: 1000 }) ?? whole) {
    const end = added ? offset : offset + value.length;
    const last = edits.at(-1);
    if (added && last?.end === offset) last.text += value;
    else if (added || removed) edits.push({ start: offset, end, text: added ? value : "" });
    offset = end;
  }
  return edits;
}

export class Editing {
  readonly #workspace: Workspace;
  readonly #masks = new SourceMasks();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  read(given: string): Source {
    const { project } = this.#workspace;
    const file = this.#known(given);
    const text = readText(file, project.limits);
    return {
      file: relativeName(project.cwd, file),
      text: this.#masks.masked(text, redactorsFor(file, text, project)),
      version: versionOf(text),
      readOnly: whyReadOnly(file, project),
    };
  }

  async save({ file: given, text, version }: RequestOf<"save">): Promise<Source> {
    const { project } = this.#workspace;
    const file = this.#known(given);
    requireWritable(file, project);
    const [before, bytes] = [readText(file, project.limits), Buffer.byteLength(text)];
    if (bytes > project.limits.maxFileBytes) throw limitError("maxFileBytes", project.limits, `it has ${bytes} bytes`);
    if (versionOf(before) !== version)
      throw new SnaprefError("usage", `${shownPath(project.cwd, file)} has been changed since it was opened here`, {
        hint: "nothing was saved: look at the file as it is now, and make your change there",
      });
    const after = this.#masks.withSecrets(withPlainLineEnds(text));
    writeChanges([{ file, hash: hashOf(before), edits: editsBetween(before, after) }]);
    const saved = this.read(file);
    await this.#workspace.wrote(file);
    return saved;
  }

  async retarget({ id, step, target: text }: RequestOf<"retarget">): Promise<void> {
    const { project } = this.#workspace;
    const { target } = this.#failed(id, step);
    if (!target) throw new SnaprefError("usage", `step ${step + 1} has no target that can be replaced here`);
    const written = writtenTarget(text, target);
    followEdits(target, project);
    try {
      const { file, text: before, edits, name } = targetEdit(target, written, project);
      requireWritable(file, project, name && `in your editor, set targets.${name} to ${text}, and restart the test`);
      if (this.#isShared(id, file)) requireSameVariables(target, written);
      writeChanges([{ file, hash: hashOf(before), edits }]);
      Object.assign(target, { written, shown: text });
      this.#workspace.board.update(id);
      await this.#workspace.wrote(file);
    } catch (thrown) {
      if (!(thrown instanceof Uneditable)) throw thrown;
      throw new SnaprefError("usage", `the target was not replaced: ${thrown.message}`, {
        position: { ...target.position, source: undefined },
        hint: "change the step in its source",
      });
    }
  }

  acceptBaseline({ id, step }: RequestOf<"acceptBaseline">): void {
    const { project, board } = this.#workspace;
    const failed = this.#failed(id, step);
    if (!failed.baseline) throw new SnaprefError("usage", `step ${step + 1} has no new baseline`);
    const { file, content, stored } = failed.baseline;
    requireWritable(file, project, "run the test with --update-baselines");
    const now = existsSync(file) ? readFileSync(file) : undefined;
    if (now && !now.equals(content) && !(stored && now.equals(stored)))
      throw new SnaprefError("usage", `${shownPath(project.cwd, file)} has been changed since this run`, {
        hint: "nothing was saved: run the test again",
      });
    writeWhole(file, content);
    failed.baseline = undefined;
    board.update(id, { outdated: true });
  }

  /** Returns the id of the new test. */
  async create({ file: given, name, url, login }: RequestOf<"recordNew">): Promise<string> {
    const { project } = this.#workspace;
    requireAbility(project.browser ?? "chromium", "recording");
    const file = newPlaybookPlace(given, project);
    const unknown = login ? unknownLogin(project, login) : undefined;
    if (unknown) throw unknown;
    const start = {
      name: name.trim() || undefined,
      login: login || undefined,
      steps: [{ navigate: url.trim() || "/" }],
    };
    writeWhole(file, stringify(start, { lineWidth: 0 }));
    await this.#workspace.wrote(file);
    const test = this.#workspace.tests.find((each) => each.file === file);
    if (test) return test.info.id;
    throw new SnaprefError("usage", `${shownPath(project.cwd, file)} was written, but this suite leaves it out`, {
      hint: "start snapref ui without --grep and --tag",
    });
  }

  /** Refuses early, so that nobody waits for a test to run only to be told no. */
  requireRecordable({ file, playbook, errors, project: own }: Test): void {
    const { project } = this.#workspace;
    if (errors[0]) throw SnaprefError.fromData(errors[0]);
    requireAbility(own.browser ?? "chromium", "recording");
    requireWritable(file, project);
    if (playbook?.skip !== undefined)
      throw new SnaprefError("usage", "a skipped test does not run, so it cannot be given more steps here", {
        hint: "take its skip out",
      });
    // It throws for a file that cannot take steps.
    new RecordedFile(file, { append: true, line: playbook?.entry?.line, limits: project.limits });
  }

  #known(given: string): string {
    const { project, tests, run } = this.#workspace;
    return knownPlaybook(given, project, [...tests, ...(run?.tests ?? [])]);
  }

  /** Whether a step in this file also runs with other values: in other rows, or for other includes. */
  #isShared(id: string, file: string): boolean {
    const { run, tests } = this.#workspace;
    const test = [...(run?.tests ?? []), ...tests].find(({ info }) => info.id === id);
    return file !== test?.file || test.playbook?.row !== undefined;
  }

  #failed(id: string, step: number): Partial<FailedStep> {
    return this.#workspace.board.outcomeOf(id)?.failed.get(step) ?? {};
  }
}

/** Lines may have been put in or taken out above the step since it failed. */
function followEdits(target: FailedTarget, { limits }: Project): void {
  const { position, fileText } = target;
  target.fileText = readText(position.file, limits);
  if (fileText !== undefined)
    target.position = { ...position, line: movedLine(fileText, target.fileText, position.line) };
}

/** A picked target spells out one row's value, and would make every row look at that. */
function requireSameVariables({ written: before, position }: FailedTarget, written: unknown): void {
  const kept = variablesIn(written);
  const lost = variablesIn(before).find((name) => !kept.includes(name));
  if (lost === undefined || path.extname(position.file) === ".star") return;
  throw new SnaprefError(
    "usage",
    `the step's target is made with \${${lost}}, which may differ where else the step runs`,
    {
      position: { ...position, source: undefined },
      hint: `keep \${${lost}} in the new target, or change its value or the step in the source`,
    },
  );
}

/** Throws unless the step could take it. */
function writtenTarget(text: string, { field, position }: FailedTarget): unknown {
  if (text.includes(REDACTED))
    throw new SnaprefError("usage", "a part of this target is masked", { hint: "write its variable in that place" });
  const written = readPastedTarget(text);
  // With a variable in it, it is checked when the playbook is loaded.
  const query = holdsVariable(written) ? undefined : parseTarget(written);
  if (field === "selector" && query && (query.css === undefined || typeof written !== "string"))
    throw new SnaprefError("usage", "the step has a selector, which takes only CSS", {
      hint: "in its source, write target in place of selector",
    });
  // A script substitutes nothing.
  const asInScript = (leaf: unknown): unknown => (typeof leaf === "string" ? leaf.replaceAll("$${", "${") : leaf);
  return path.extname(position.file) === ".star" ? mapLeaves(written, asInScript) : written;
}
