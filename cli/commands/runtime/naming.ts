// How the `runtime` commands name a browser: in a flag, in JSON and in a sentence.
import { type InstalledRuntime, RUNTIME_KINDS, type RuntimeKind } from "../../../browser/index.ts";

export const kindNamed = (runtime: string | undefined): RuntimeKind | undefined =>
  RUNTIME_KINDS.find((kind) => kind === runtime);

export function facts({ path, manifest }: InstalledRuntime): Record<string, unknown> {
  const { kind, version, source, sha256, installed_at, acceptance } = manifest;
  return { kind, version, source, managed: source === "download", path, sha256, installed_at, acceptance };
}

export function title({ manifest }: InstalledRuntime): string {
  return `${manifest.kind} ${manifest.version}${manifest.source === "system" ? " (system)" : ""}`;
}
