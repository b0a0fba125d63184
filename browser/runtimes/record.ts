import { createHash } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { fileError, writeWhole } from "../../base/files/files.ts";
import { ensureHomeFolder } from "../../base/files/home.ts";
import { type CheckOutcome, checkBrowser } from "./acceptance.ts";
import { type InstalledRuntime, type Manifest, MANIFEST_FORMAT, MANIFEST_NAME, type RuntimeKind } from "./manifest.ts";

export async function sha256Of(file: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(file, { highWaterMark: 1 << 20 }), hash).catch((error: unknown) => {
    throw fileError("read", file, error);
  });
  return hash.digest("hex");
}

export function saveManifest(folder: string, manifest: Manifest): InstalledRuntime {
  writeWhole(path.join(folder, MANIFEST_NAME), `${JSON.stringify(manifest, undefined, 2)}\n`);
  return { folder, path: path.resolve(folder, manifest.executable), manifest };
}

export function acceptanceOf({ error }: Pick<CheckOutcome, "error">): Manifest["acceptance"] {
  return { passed: error === undefined, checked_at: new Date().toISOString(), error };
}

/** Hashes and checks an executable, and writes its manifest into `folder`. It throws if the browser does not start. */
export async function recordRuntime(
  folder: string,
  build: Pick<Manifest, "kind" | "source" | "executable"> & { version?: string },
): Promise<InstalledRuntime> {
  const file = path.resolve(folder, build.executable);
  const [sha256, outcome] = await Promise.all([sha256Of(file), checkBrowser(file)]);
  const { size, mtimeMs } = statSync(file);
  return saveManifest(folder, {
    format: MANIFEST_FORMAT,
    ...build,
    version: build.version ?? outcome.version,
    sha256,
    size,
    modified_ms: Math.round(mtimeMs),
    installed_at: new Date().toISOString(),
    acceptance: acceptanceOf(outcome),
  });
}

/** Records the distribution's build: on installing it, and again after each upgrade. */
export function recordSystemBuild(kind: RuntimeKind, executable: string): Promise<InstalledRuntime> {
  return recordRuntime(ensureHomeFolder("runtimes", `snapref-${kind}-system`), { kind, source: "system", executable });
}
