// What workers leave in the run's raw coverage folder: each script once, and V8's counts for each attempt.
import path from "node:path";

export interface CoverageJob {
  /** The raw folder. */
  folder: string;
  /** Scripts from this host, its subdomains and loopback are the application's. Without it, all are. */
  host?: string;
  /** The counts are saved for a coverage report. */
  isReported: boolean;
  /** The job's result says what it ran and read, for `--record-impact`. */
  leavesFootprint?: boolean;
}

/** What ran of one script. Each function is a pair of offsets in the list: its start, then its end. */
export interface ScriptUse {
  /** Its raw file. */
  file: string;
  /** The path of its URL, masked. */
  shown: string;
  ran: number[];
  idle: number[];
  /** False when more may have run. */
  isExact: boolean;
}

/** What one attempt ran and read. */
export interface Footprint {
  scripts: ScriptUse[];
  /** Absolute, and masked. */
  reads: string[];
}

export function coverageJob(folder: string, baseUrl: string | undefined, isReported: boolean): CoverageJob {
  return { folder, host: baseUrl && new URL(baseUrl).hostname.replace(/^www\./, ""), isReported };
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
