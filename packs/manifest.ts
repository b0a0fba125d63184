// A pack on disk. Only the files that its manifest lists are ever replaced or removed.
import { existsSync, lstatSync, readFileSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { collapseSpace, decodeText, fileError, isMap, SnaprefError, writeWhole } from "../base/index.ts";
import type { Theme } from "../browser/index.ts";
import type { Preset } from "./presets.ts";

const PACK_SCHEMA = "snapref.shot-pack.v1";
const MANIFEST = "manifest.json";
const README = "README.md";
const ARTIFACT_PATH = /^(raw|framed)\/[\w-]+\.(png|mp4|gif)$/;

export interface Artifact {
  role: string;
  /** From the pack's folder, with forward slashes. */
  path: string;
  width: number;
  height: number;
  bytes: number;
  kind: "png" | "mp4" | "gif";
}

export interface Description {
  source_url: string;
  title: string;
  caption: string;
  theme: Theme;
  presets: Preset[];
}

export interface Manifest extends Description {
  schema: typeof PACK_SCHEMA;
  captured_at: string;
  artifacts: Artifact[];
  readme_snippet: string;
}

/** A file to be written into a pack: its bytes, or the path of a file that has them. */
export type NewArtifact = Omit<Artifact, "bytes" | "path"> & { folder: "raw" | "framed"; content: Buffer | string };

const inTheWay = (file: string, why = "snapref did not write it"): SnaprefError =>
  new SnaprefError("usage", `${file} is in the way, and ${why}`, { hint: "move it, or choose another folder" });

function isThere(file: string): boolean {
  try {
    return lstatSync(file, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    throw fileError("write", file, error);
  }
}

/** The pack that `folder` holds, if any. Refuses a folder in which a pack would replace someone else's files. */
export function readPack(folder: string): Manifest | undefined {
  const file = path.join(folder, MANIFEST);
  if (!isThere(file)) {
    if (isThere(path.join(folder, README))) throw inTheWay(path.join(folder, README));
    return undefined;
  }
  let manifest: unknown;
  try {
    manifest = JSON.parse(decodeText(readFileSync(file)));
  } catch {
    throw inTheWay(file, "it cannot be read as a pack's manifest");
  }
  if (!isMap(manifest) || !String(manifest.schema).startsWith("snapref.shot-pack.")) throw inTheWay(file);
  if (manifest.schema !== PACK_SCHEMA) throw inTheWay(file, "a newer snapref wrote it");
  const listed: unknown[] = Array.isArray(manifest.artifacts) ? manifest.artifacts : [];
  const artifacts = listed.filter(
    (entry) =>
      isMap(entry) && ARTIFACT_PATH.test(String(entry.path)) && existsSync(path.join(folder, String(entry.path))),
  );
  return { ...manifest, artifacts } as Manifest;
}

/** Adds files to a pack. They take the place of all its earlier ones of the same sort, stills or videos. */
export function writePack(folder: string, description: Description, added: NewArtifact[]): Manifest {
  const earlier = readPack(folder)?.artifacts ?? [];
  const isStill = ({ kind }: Pick<Artifact, "kind">): boolean => kind === "png";
  const pathOf = ({ folder: part, role, kind }: NewArtifact): string => `${part}/${role}.${kind}`;
  const stranger = added
    .map(pathOf)
    .find((name) => isThere(path.join(folder, name)) && !earlier.some((own) => own.path === name));
  if (stranger) throw inTheWay(path.join(folder, stranger));

  const kept = earlier.filter((own) => !added.some((artifact) => isStill(artifact) === isStill(own)));
  const written = added.map((artifact): Artifact => {
    const { role, width, height, kind, content } = artifact;
    const file = path.join(folder, pathOf(artifact));
    writeWhole(file, typeof content === "string" ? readFileSync(content) : content);
    return { role, path: pathOf(artifact), width, height, bytes: statSync(file).size, kind };
  });
  const artifacts = [...kept, ...written].toSorted((a, b) => Number(isStill(b)) - Number(isStill(a)));
  const manifest: Manifest = {
    schema: PACK_SCHEMA,
    ...description,
    captured_at: new Date().toISOString(),
    artifacts,
    readme_snippet: snippet(description, artifacts),
  };
  writeWhole(path.join(folder, MANIFEST), `${JSON.stringify(manifest, undefined, 2)}\n`);
  writeWhole(path.join(folder, README), readme(manifest));
  for (const own of earlier)
    if (!artifacts.some((now) => now.path === own.path)) rmSync(path.join(folder, own.path), { force: true });
  return manifest;
}

/** A page's title stays text in Markdown. */
const escaped = (text: string): string => collapseSpace(text).replace(/[\\`*_[\]<>&#|~!$]|^[-+=]/g, "\\$&");

/** Shows the best picture that there is: moving before still, framed before raw. */
function snippet({ title }: Description, artifacts: Artifact[]): string {
  const rank = ({ kind, path: file }: Artifact): number =>
    (kind === "gif" ? 0 : 2) + (file.startsWith("framed/") ? 0 : 1);
  const [best] = artifacts.filter(({ kind }) => kind !== "mp4").toSorted((a, b) => rank(a) - rank(b));
  return best ? `![${escaped(title)}](${best.path})` : "";
}

function readme({ title, caption, readme_snippet, artifacts }: Manifest): string {
  const rows = artifacts.map(
    ({ path: file, width, height, bytes }) =>
      `| [${file}](${file}) | ${width}x${height} | ${Math.ceil(bytes / 1024)} KiB |`,
  );
  const parts = [
    `# ${escaped(title)}`,
    escaped(caption),
    readme_snippet,
    "To show it in a README, put this folder's path before the file's:",
    `\`\`\`markdown\n${readme_snippet}\n\`\`\``,
    ["| File | Pixels | Size |", "| --- | --- | --- |", ...rows].join("\n"),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
