import fs from "node:fs";
import path from "node:path";
import { isInside, SnaprefError, writeWhole } from "../../base/index.ts";
import { type Policy, policyFor, runPlaybook } from "../../dsl/index.ts";
import type { Operations } from "../client/protocol.ts";
import type { CallerLine, HeldSession } from "../operations/operations.ts";
import type { Journal } from "./journal.ts";

export function journalOf({ name, journal }: HeldSession): Journal {
  if (journal) return journal;
  throw new SnaprefError("usage", `the session "${name}" keeps no journal`, {
    hint: "only a session that `snapref open` started, or a paused test, can be exported",
  });
}

/** Runs an exported playbook in a fresh context, here, where its secrets are known and need not leave the process. */
export async function replay(
  { playbook: text, grants }: Operations["replay"]["request"],
  held: HeldSession,
  { parent }: CallerLine,
): Promise<Operations["replay"]["result"]> {
  const { loadPlaybookFile } = await import("../../dsl/index.ts");
  const granted = policyFor(grants);
  granted.require("drive", "verifying an export");
  const { env } = journalOf(held).read();
  const { verbs, settings } = held.session;
  const folder = fs.mkdtempSync(path.join(settings.artifactFolder, "replay-"));
  const policy: Policy = {
    ...granted,
    checkPath: (file, access) => (isInside(folder, file) ? file : granted.checkPath(file, access)),
    readEnv: (name) => (Object.hasOwn(env, name) ? env[name] : granted.readEnv(name)),
  };
  const fresh = held.session.twin();
  try {
    const file = path.join(folder, "export.yaml");
    writeWhole(file, text);
    const { playbooks, errors } = await loadPlaybookFile(file, { verbs, limits: settings.limits, policy });
    if (!playbooks[0]) return { error: errors[0] };
    const own = { outputFolder: folder, artifactFolder: folder, baselines: "write-missing" } as const;
    const { steps } = await runPlaybook(playbooks[0], fresh, { parent, policy, settings: own });
    const failed = steps.find(({ ok }) => !ok);
    return { step: failed?.title, error: failed?.error };
  } finally {
    await fresh.close();
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
