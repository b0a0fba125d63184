// What workers leave in the run's raw coverage folder: each script once, and V8's counts for each attempt.
import path from "node:path";

export interface CoverageJob {
  /** The raw folder. */
  folder: string;
  /** Scripts from this host, its subdomains and loopback are the application's. Without it, all are. */
  host?: string;
}

export interface RawScript {
  url: string;
  sourceMapUrl?: string;
  source: string;
}

export const rawFolder = (coverage: string): string => path.join(coverage, "raw");

/** c8 reads every file in this one. */
export const countsFolder = (raw: string): string => path.join(raw, "counts");
export const scriptsFolder = (raw: string): string => path.join(raw, "scripts");

/** The file by which V8's counts refer to a script. It is written when the run ends. */
export const scriptFile = (raw: string, key: string): string => path.join(scriptsFolder(raw), `${key}.js`);

/** The file that holds a script's RawScript. */
export const recordOf = (script: string): string => `${script}.json`;
