import path from "node:path";
import type { Playbook } from "../playbook/playbook.ts";
import type { HarRecorder } from "./record.ts";

/** The HAR files that one session is recording. They are written at its end, when every secret is known. */
export class HarRecordings {
  /** Names the running test in a file that several tests share. */
  test = "";
  readonly #recorders = new Map<string, HarRecorder>();

  begin({ file, entry, row }: Playbook, project: string | undefined): void {
    const parts = [project, path.basename(file), entry?.key, row && `row ${row.index + 1}`];
    this.test = parts.filter(Boolean).join(" ");
  }

  recorderFor(file: string, create: () => HarRecorder): HarRecorder {
    const recorder = this.#recorders.get(file) ?? create();
    this.#recorders.set(file, recorder);
    return recorder;
  }

  finish({ save }: { save: boolean }): void {
    const recorders = [...this.#recorders.values()];
    this.#recorders.clear();
    if (save) for (const recorder of recorders) recorder.save(this.test);
  }
}
