// Keeps a YAML playbook up to date with a recording, while its owner may be editing it too.
import { accessSync, constants, existsSync, readFileSync } from "node:fs";
import path from "node:path";
import {
  decodeText,
  DEFAULT_LIMITS,
  editedBytes,
  fileError,
  type Limits,
  mapLeaves,
  readText,
  rewriterOf,
  shownPath,
  SnaprefError,
  type TextEdit,
  withPlainLineEnds,
  writeWhole,
} from "../../base/index.ts";
import { PLACEHOLDER } from "../../dsl/index.ts";
import type { JournalData, RecordedStep } from "../export/journal.ts";
import { playbookText, stepText } from "../export/playbook-text.ts";
import { withInputsFrom } from "../export/trim.ts";
import { type Choice, editsToAdd, editToRemove, findTest, type TestInText, variableIn } from "./playbook-edits.ts";

export interface RecordedFileOptions {
  /** Of a new playbook. By default, it is made from the file's name. */
  name?: string;
  /** An existing file is added to. Without this, it is refused. */
  append: boolean;
  /** A line of the entry of `tests` to add to. */
  line?: number;
  limits?: Limits;
}

function nameFrom(file: string): string {
  const words = path
    .parse(file)
    .name.replace(/[-_\s]+/g, " ")
    .trim();
  return words.charAt(0).toUpperCase() + words.slice(1) || "Recording";
}

/** A file is replaced by a new one beside it, and missing folders are made. */
function refuseClosedFolder(file: string): void {
  let folder = path.dirname(file);
  while (!existsSync(folder) && folder !== path.dirname(folder)) folder = path.dirname(folder);
  try {
    accessSync(folder + path.sep, constants.W_OK);
  } catch (thrown) {
    throw fileError("write", file, thrown);
  }
}

/** With other names for the secrets whose names the playbook uses for something else. `names` has those given so far. */
function withFreeNames(place: TestInText, { steps, secrets }: JournalData, names: Map<string, string>): JournalData {
  for (const { name, env } of secrets.filter(({ name }) => !names.has(name))) {
    const isTaken = (own: string): boolean =>
      ![undefined, `\${env.${env}}`].includes(variableIn(place, own) as string | undefined) ||
      (own !== name && secrets.some((other) => other.name === own));
    let free = name;
    for (let number = 2; isTaken(free); number++) free = `${name}_${number}`;
    names.set(name, free);
  }
  const renamed = (leaf: unknown): unknown =>
    typeof leaf === "string"
      ? leaf.replace(PLACEHOLDER, (whole, name: string = "") => (names.has(name) ? `\${${names.get(name)}}` : whole))
      : leaf;
  return {
    steps: steps.map((step) => ({ ...step, keys: mapLeaves(step.keys, renamed) as RecordedStep["keys"] })),
    secrets: secrets.map(({ name, env }) => ({ name: names.get(name) ?? name, env })),
  };
}

export class RecordedFile {
  readonly #file: string;
  readonly #name: string;
  readonly #limits: Limits;
  #choice: Choice;
  /** The file without the steps that are still ours to rewrite. Undefined while all of it is ours. */
  #base: Buffer | undefined;
  /** The file as it was last read or written. */
  #known: Buffer | undefined;
  /** The steps that were last written on top of `#base`. */
  #ours: RecordedStep[] = [];
  /** The texts of the recorded steps that have become a part of `#base`, because they or later lines were edited. */
  readonly #handedOver: string[] = [];
  /** What the file calls each secret. The variable stays that secret's, whatever value an editor gives it. */
  readonly #names = new Map<string, string>();

  /** Throws if the file cannot be recorded to. It writes nothing yet. */
  constructor(file: string, { name, append, line, limits = DEFAULT_LIMITS }: RecordedFileOptions) {
    this.#file = path.resolve(file);
    this.#name = name ?? nameFrom(file);
    this.#limits = limits;
    this.#choice = { line };
    if (!/\.ya?ml$/i.test(file)) {
      throw new SnaprefError("usage", `cannot record to ${file}: a recording is written as YAML`, {
        hint: "give a file whose name ends in .yaml",
      });
    }
    refuseClosedFolder(this.#file);
    if (!existsSync(this.#file)) return;
    if (!append) {
      throw new SnaprefError("usage", `${shownPath(process.cwd(), this.#file)} exists already`, {
        hint: "add to it with --append, or choose another name",
      });
    }
    this.#rebase(this.#read());
    rewriterOf(this.#file);
    if (this.#base) editsToAdd(this.#find(this.#base), { steps: [{ verb: "reload", keys: {} }], secrets: [] });
  }

  /** There is no playbook yet to add to. */
  get isNew(): boolean {
    return this.#base === undefined;
  }

  /** Throws if the file cannot take the steps now, as when an editor has left it invalid. A later call catches up. */
  write(whole: JournalData): void {
    const now = existsSync(this.#file) ? this.#read() : undefined;
    if (now && !this.#known?.equals(now)) this.#rebase(now);
    const recorded = withInputsFrom(path.dirname(this.#file), whole);
    const { bytes, steps } = this.#base
      ? this.#added(this.#base, recorded)
      : { bytes: Buffer.from(playbookText({ name: this.#name }, recorded)), steps: recorded.steps };
    if (!this.#base) for (const { name } of recorded.secrets) this.#names.set(name, name);
    if (!now) writeWhole(this.#file, bytes);
    else if (!now.equals(bytes)) rewriterOf(this.#file)(bytes);
    [this.#known, this.#ours] = [bytes, steps];
  }

  #read(): Buffer {
    readText(this.#file, this.#limits);
    return readFileSync(this.#file);
  }

  #find(bytes: Buffer): TestInText {
    const place = findTest(shownPath(process.cwd(), this.#file), withPlainLineEnds(decodeText(bytes)), this.#choice);
    this.#choice = place.entry ?? this.#choice;
    return place;
  }

  /** Takes the file as somebody else has left it. */
  #rebase(bytes: Buffer): void {
    if (decodeText(bytes).trim() === "") this.#base = undefined;
    else {
      const { edit, removed } = editToRemove(this.#find(bytes), this.#ours);
      this.#base = this.#edited(bytes, [edit]);
      this.#handedOver.push(...this.#ours.slice(0, this.#ours.length - removed).map((step) => stepText(step)));
    }
    [this.#known, this.#ours] = [bytes, []];
  }

  #added(base: Buffer, recorded: JournalData): { bytes: Buffer; steps: RecordedStep[] } {
    const place = this.#find(base);
    const { steps: all, secrets } = withFreeNames(place, recorded, this.#names);
    const handedOver = [...this.#handedOver];
    const steps = all.filter((step) => {
      const index = handedOver.indexOf(stepText(step));
      return index < 0 || !handedOver.splice(index, 1);
    });
    return { bytes: this.#edited(base, editsToAdd(place, { steps, secrets })), steps };
  }

  #edited(bytes: Buffer, edits: TextEdit[]): Buffer {
    const changed = editedBytes(bytes, edits);
    if (changed) return changed;
    throw new SnaprefError(
      "usage",
      `the encoding of ${shownPath(process.cwd(), this.#file)} cannot hold the recorded steps`,
      {
        hint: "save the file as UTF-8",
      },
    );
  }
}
