import { once } from "node:events";
import path from "node:path";
import { type FSWatcher, watch } from "chokidar";
import { isInside } from "../../base/index.ts";

/** Longer than the 50 ms in which chokidar drops a file's second change, so a file is read only after its last write. */
const QUIET_MS = 60;
const EDITOR_LITTER = /~$|^#.*#$|^4913$|\.(sw[a-z]|tmp|bak)$|___jb_\w+___$/;
/** Runs write baselines, which would start the next run. */
const NEVER_WATCHED = ["node_modules", "_baselines"];

/** Gathers changed files, and says so once they have been quiet for a moment. */
export class Changes {
  /** The output folder, which is never watched. */
  output = "";
  readonly #watcher: FSWatcher;
  readonly #roots = new Set<string>();
  readonly #changed = new Set<string>();
  #quiet: NodeJS.Timeout | undefined;

  constructor(onChange: (files: string[]) => void, onError: (error: unknown) => void) {
    this.#watcher = watch([], {
      ignoreInitial: true,
      atomic: false,
      ignored: (file) => this.#ignores(path.resolve(file)),
    });
    this.#watcher.on("error", onError).on("all", (event, file) => {
      if (event === "addDir" || event === "unlinkDir") return;
      this.#changed.add(path.resolve(file));
      clearTimeout(this.#quiet);
      this.#quiet = setTimeout(() => {
        const files = [...this.#changed];
        this.#changed.clear();
        onChange(files);
      }, QUIET_MS);
    });
  }

  /** Watches files and folders, whether or not they exist yet. The first call resolves once they are watched. */
  async add(places: string[]): Promise<void> {
    const isFirst = this.#roots.size === 0;
    const added = [...new Set(places)].filter((place) => this.#ignores(place) || !this.#rootsAbove(place).length);
    for (const place of added) this.#roots.add(place);
    if (added.length === 0) return;
    this.#watcher.add(added);
    if (isFirst) await once(this.#watcher, "ready").catch(() => {});
  }

  async close(): Promise<void> {
    clearTimeout(this.#quiet);
    await this.#watcher.close();
  }

  #rootsAbove(file: string): string[] {
    return [...this.#roots].filter((root) => isInside(root, file));
  }

  #ignores(file: string): boolean {
    if (isInside(this.output, file)) return true;
    const isLitter = (name: string): boolean =>
      name.startsWith(".") || NEVER_WATCHED.includes(name) || EDITOR_LITTER.test(name);
    const roots = this.#rootsAbove(file);
    return roots.length > 0 && roots.every((root) => path.relative(root, file).split(path.sep).some(isLitter));
  }
}
