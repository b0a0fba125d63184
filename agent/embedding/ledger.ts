import { isMap, quote, SnaprefError } from "../../base/index.ts";

const VERSION = 1;

export interface PageState {
  /** With its secrets masked. */
  url: string;
  /** Of the page's roles, names and states. */
  stateHash: string;
}

/** All that is kept of a run: no cookies, page text or typed text. */
export interface Checkpoint extends PageState {
  /** The host's own, such as the id of an order or of an approval. */
  references: Record<string, string>;
}

export interface SavedLedger {
  version: typeof VERSION;
  checkpoints: Record<string, Checkpoint>;
}

export interface LedgerOptions {
  /** An earlier ledger's `toJSON()`. Each of its runs starts as resumed. */
  saved?: SavedLedger;
  /** Whether a reloaded run may act again. By default its URL and state hash must be those of the checkpoint. */
  verify?: (facts: { runId: string; checkpoint: Checkpoint; current: PageState }) => boolean | Promise<boolean>;
}

/** Only a `live` run may do more than read. */
export type Standing = "live" | "resumed" | "reloaded";

export interface CheckpointLedger {
  /** Replaces the run's checkpoint. Throws unless the run is live. */
  record(runId: string, checkpoint: Checkpoint): void;
  get(runId: string): Checkpoint | undefined;
  forget(runId: string): void;
  standing(runId: string): Standing;
  /** Makes a run that has a checkpoint read-only. */
  resume(runId: string): void;
  /** Notes that a resumed run has loaded its checkpoint's page anew. */
  noteReload(runId: string): void;
  /** Whether the run is live now. One that has not reloaded never passes. */
  verify(runId: string, current: PageState): Promise<boolean>;
  toJSON(): SavedLedger;
}

const isUnchanged: NonNullable<LedgerOptions["verify"]> = ({ checkpoint, current }) =>
  checkpoint.url === current.url && checkpoint.stateHash === current.stateHash;

/** Keeps a resumed run from repeating what it may already have done. It is in memory; the host stores `toJSON()`. */
export function createCheckpointLedger({ saved, verify = isUnchanged }: LedgerOptions = {}): CheckpointLedger {
  // An entry is replaced and never changed, so a slow `verify` cannot approve a newer checkpoint by mistake.
  const runs = new Map<string, { checkpoint: Checkpoint; standing: Standing }>();
  for (const [runId, checkpoint] of saved === undefined ? [] : savedCheckpoints(saved))
    runs.set(runId, { checkpoint: copyOf(runId, checkpoint), standing: "resumed" });
  const standing = (runId: string): Standing => runs.get(runId)?.standing ?? "live";
  const move = (runId: string, to: Standing): void => {
    const entry = runs.get(runId);
    if (entry) runs.set(runId, { ...entry, standing: to });
  };
  return {
    standing,
    record(runId, checkpoint) {
      if (standing(runId) !== "live") {
        throw new SnaprefError("policy", `the run ${quote(runId)} was resumed, and has not been verified`, {
          hint: "let it reload and verify, or forget its checkpoint",
        });
      }
      runs.set(runId, { checkpoint: copyOf(runId, checkpoint), standing: "live" });
    },
    get: (runId) => structuredClone(runs.get(runId)?.checkpoint),
    forget: (runId) => void runs.delete(runId),
    resume: (runId) => move(runId, "resumed"),
    noteReload: (runId) => (standing(runId) === "live" ? undefined : move(runId, "reloaded")),
    async verify(runId, current) {
      const entry = runs.get(runId);
      if (entry?.standing === "reloaded") {
        const verdict: unknown = await verify({ runId, checkpoint: structuredClone(entry.checkpoint), current });
        if (verdict === true && runs.get(runId) === entry) move(runId, "live");
      }
      return standing(runId) === "live";
    },
    toJSON: () => ({
      version: VERSION,
      checkpoints: Object.fromEntries([...runs].map(([runId, { checkpoint }]) => [runId, structuredClone(checkpoint)])),
    }),
  };
}

function savedCheckpoints(saved: unknown): [string, unknown][] {
  if (isMap(saved) && saved.version === VERSION && isMap(saved.checkpoints)) return Object.entries(saved.checkpoints);
  throw new SnaprefError("usage", `this is not a checkpoint ledger of version ${VERSION}`, {
    hint: "pass what toJSON() gave, parsed if it was stored as text",
  });
}

/** Copies a checkpoint's URL, hash and references, and nothing else that the given object holds. */
function copyOf(runId: string, given: unknown): Checkpoint {
  const { url, stateHash, references } = isMap(given) ? given : {};
  if (typeof url === "string" && typeof stateHash === "string" && isMapOfTexts(references))
    return { url, stateHash, references: { ...references } };
  throw new SnaprefError(
    "usage",
    `the checkpoint of ${quote(runId)} needs a url, a stateHash and references that are texts`,
  );
}

function isMapOfTexts(value: unknown): value is Record<string, string> {
  return isMap(value) && Object.values(value).every((entry) => typeof entry === "string");
}
