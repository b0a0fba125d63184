// Which parts of a context's scripts have run.

export interface CoverageWatcher {
  /** Whether blocks are counted too, and not only functions. */
  countsBlocks: boolean;
  /** Returns the name under which the script's counts are wanted, or undefined if they are not. */
  scriptLoaded(script: LoadedScript): string | undefined;
  counted(counts: ScriptCounts): void;
  /** A page or worker is about to end and lose its counts. It waits for the promise. */
  beforeLoss(): Promise<unknown>;
  /** More of these scripts may have run than their counts say. Without names, that holds for every script. */
  mayHaveLost(names?: string[]): void;
  /** A worker has started another, whose scripts are neither reported nor counted. */
  nestedWorkerStarted(): void;
}

export interface LoadedScript {
  url: string;
  /** The same for the same source. */
  hash: string;
  sourceMapUrl: string | undefined;
  /** `named` is evaluated code that gave itself `url` in a `sourceURL` comment. */
  kind: "file" | "inline" | "named";
  source(): Promise<string>;
}

/** The format of Node's own coverage files, with the watcher's name for the script as `url`. */
export interface ScriptCounts {
  scriptId: string;
  url: string;
  functions: {
    functionName: string;
    isBlockCoverage: boolean;
    ranges: { startOffset: number; endOffset: number; count: number }[];
  }[];
}
