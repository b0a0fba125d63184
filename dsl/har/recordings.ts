import path from "node:path";
import type { Playbook } from "../playbook/playbook.ts";
import type { HarRecorder } from "./record.ts";

/** The HAR files that one session is recording. They are written at its end, when every secret is known. */
export class HarRecordings {
  #test: { file: string; name: string; project: string | undefined } | undefined;
  readonly #recorders = new Map<string, HarRecorder>();

  begin({ file, name, entry, row }: Playbook, project: string | undefined): void {
    // A row's name may hold a secret.
    this.#test = { file, name: row ? `row ${row.index + 1} ${entry?.key ?? ""}` : name, project };
  }

  /** What the running test is called in `har`, which several tests may share. It is the same on every machine. */
  testIn(har: string): string {
    if (!this.#test) return "";
    const { file, name, project } = this.#test;
    return [project, path.relative(path.dirname(har), file).replaceAll(path.sep, "/"), name.trim()]
      .filter(Boolean)
      .join(" > ");
  }

  recorderFor(file: string, create: () => HarRecorder): HarRecorder {
    const recorder = this.#recorders.get(file) ?? create();
    this.#recorders.set(file, recorder);
    return recorder;
  }

  finish({ save }: { save: boolean }): void {
    const recorders = [...this.#recorders];
    this.#recorders.clear();
    if (save) for (const [file, recorder] of recorders) recorder.save(this.testIn(file));
  }
}
