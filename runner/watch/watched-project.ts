import { loadProject } from "../../project/index.ts";
import type { TestBed } from "../execute/test-bed.ts";
import type { Test } from "../plan/suite.ts";
import { Changes } from "./changes.ts";
import { WatchedSuite } from "./watched-suite.ts";

/** A test bed and its tests, kept up to date with the files. Its methods must not overlap. */
export class WatchedProject {
  bed: TestBed;
  readonly #changes: Changes;
  readonly #changed = new Set<string>();
  #suite: WatchedSuite;
  #isConfigStale = false;

  constructor(bed: TestBed, onChange: (files: string[]) => void, onError: (error: unknown) => void) {
    this.bed = bed;
    this.#suite = new WatchedSuite(bed);
    this.#changes = new Changes((files) => {
      this.note(files);
      onChange(files);
    }, onError);
  }

  get tests(): Test[] {
    return this.#suite.tests;
  }

  /** The config has changed, and has not been read since, or could not be. */
  get isConfigStale(): boolean {
    return this.#isConfigStale;
  }

  async load(): Promise<void> {
    await this.#watchPlaces();
    await this.#suite.update([]);
    await this.#watchPlaces();
  }

  /** For a change that the caller has made itself, and need not wait to hear of. */
  note(files: string[]): void {
    for (const file of files) this.#changed.add(file);
  }

  /** Returns the files that have changed and the tests that they touch. While `isRunning`, a new config has to wait. */
  async takeChanges({ isRunning = false } = {}): Promise<{ changed: string[]; touched: Test[] }> {
    const { project } = this.bed;
    const isConfig = (file: string): boolean => project.configFiles.includes(file);
    const changed = [...this.#changed].filter((file) => !isRunning || !isConfig(file));
    if (changed.length === 0) return { changed, touched: [] };
    for (const file of changed) this.#changed.delete(file);
    // While the config is broken, any change may be the one that mends it.
    this.#isConfigStale ||= changed.some(isConfig);
    if (this.#isConfigStale && !isRunning) {
      this.bed = await this.bed.replacedBy(await loadProject(project.given));
      this.#suite = new WatchedSuite(this.bed);
      this.#isConfigStale = false;
    }
    const touched = await this.#suite.update(changed);
    await this.#watchPlaces();
    return { changed, touched };
  }

  /** Stops watching. The bed is left as it is. */
  close(): Promise<void> {
    return this.#changes.close();
  }

  async #watchPlaces(): Promise<void> {
    this.#changes.output = this.bed.project.output;
    await this.#changes.add(this.#suite.places);
  }
}
