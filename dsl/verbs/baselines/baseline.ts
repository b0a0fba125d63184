// Where baselines live, and when one is written in place of being compared.
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { fileError, safeFileName, shownPath, SnaprefError, writeWhole } from "../../../base/index.ts";
import type { StepContext } from "../../step/context.ts";

/** Names that would be made the same file name stay apart. */
function fileNameFor(name: string): string {
  const safe = safeFileName(name);
  return safe === name.replaceAll(" ", "-")
    ? safe
    : `${safe}-${createHash("sha256").update(name).digest("hex").slice(0, 6)}`;
}

/** What the page showed in place of a baseline, for a person to accept. */
export interface NewBaseline {
  file: string;
  content: Uint8Array;
  /** What it was compared with. */
  stored: Uint8Array | undefined;
}

const proposals = new WeakMap<SnaprefError, NewBaseline>();

export const newBaselineOf = (error: SnaprefError): NewBaseline | undefined => proposals.get(error);

/** `_baselines/PLAYBOOK/NAME.SUFFIX`, beside the file that holds the step. Each project has a folder of its own in there, and Firefox has its own files. */
export class Baseline {
  readonly file: string;
  /** The name without its suffix, for the files that a mismatch leaves. */
  readonly stem: string;
  /** Undefined when there is none yet. */
  readonly stored: Buffer | undefined;
  readonly #context: StepContext;

  constructor(context: StepContext, name: string, suffix: string) {
    this.#context = context;
    this.stem = fileNameFor(name.replace(/\.(png|txt)$/i, ""));
    const owner = context.file === undefined ? "" : path.parse(context.file).name;
    const project = context.settings.projectName ?? "";
    const browser = context.settings.browser === "firefox" ? ".firefox" : "";
    this.file = context.policy.checkPath(
      path.join(context.folder, "_baselines", owner, project, this.stem + browser + suffix),
      "read",
    );
    try {
      this.stored = existsSync(this.file) ? readFileSync(this.file) : undefined;
    } catch (error) {
      throw fileError("read", this.file, error);
    }
  }

  get shown(): string {
    return shownPath(process.cwd(), this.file);
  }

  /** Whether what the page shows becomes the baseline, if it differs. */
  get takesNew(): boolean {
    const { baselines } = this.#context.settings;
    return baselines === "update" || (baselines === "write-missing" && !this.stored);
  }

  write(content: Buffer | string): void {
    writeWhole(this.#context.policy.checkPath(this.file, "write"), content);
    const text = `${this.stored ? "updated" : "wrote"} the baseline ${this.shown}: look at it, then commit it`;
    // Unless that was asked for, the step has passed without comparing anything.
    this.#context.note(this.#context.settings.baselines === "update" ? { notices: [text] } : { warnings: [text] });
  }

  /** Gives the error back, and lets `newBaselineOf` find what the page showed. */
  propose(content: Buffer, error: SnaprefError): SnaprefError {
    proposals.set(error, { file: this.file, content, stored: this.stored });
    return error;
  }

  missing(): SnaprefError {
    return new SnaprefError("assertion", `there is no baseline ${this.shown}`, {
      hint: "in CI a missing baseline is not written: run with --update-baselines on this platform, and commit it",
    });
  }
}
