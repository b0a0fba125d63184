import path from "node:path";
import { collapseSpace, type Deadline, unusedPath } from "../base/index.ts";
import {
  drawFrames,
  type FrameRequest,
  isNotReady,
  type Page,
  type Query,
  type Screen,
  type Screenshot,
  screenshot,
  type Theme,
} from "../browser/index.ts";
import { pageAt, type StepContext } from "../dsl/index.ts";
import { type Description, type Manifest, type NewArtifact, readPack, writePack } from "./manifest.ts";
import { choosePresets, PHONE, type Preset, stillFormats } from "./presets.ts";

/** The fields that `shot` and `record` share. */
export interface PackFields {
  output?: string;
  preset?: (Preset | "all")[];
  title?: string;
  caption?: string;
  theme?: Theme;
  mobile?: boolean;
}

/** The value of both verbs. */
export type Pack = { path: string } & Manifest;

export type Look = Pick<FrameRequest, "theme" | "address" | "headline" | "caption">;

export function packFolder({ output }: PackFields, { settings }: StepContext): string {
  return output ?? unusedPath((number) => path.join(settings.artifactFolder, `pack-${number}`));
}

/** What a pack says of itself, and what its frames show. Secrets are masked in both. */
export async function describePack(page: Page, fields: PackFields): Promise<{ description: Description; look: Look }> {
  const { redactor } = page.context.options;
  const document = await page.main.call("document");
  const { host, pathname, protocol } = new URL(page.url);
  const address = redactor.text(host ? host + pathname.replace(/\/$/, "") : protocol);
  const words = (text: string | undefined): string => collapseSpace(redactor.text(text ?? ""));
  const title = words(fields.title) || words(isNotReady(document) ? "" : document.title) || address;
  const [caption, theme] = [words(fields.caption), fields.theme ?? "dark"];
  const presets = choosePresets(fields.preset, fields.mobile);
  return {
    description: { source_url: redactor.url(page.url), title, caption, theme, presets },
    look: { theme, address, ...((fields.title || caption) && { headline: title, caption }) },
  };
}

async function asOnPhone<T>(page: Page, work: () => Promise<T>): Promise<T> {
  const { emulator } = page.context;
  const { width, height, mobile } = emulator.settings;
  try {
    await emulator.resize(PHONE.width, PHONE.height, true);

    return await work();
  } finally {
    await emulator.resize(width, height, mobile);
  }
}

const asScreen = ({ png, width, height }: Screenshot): Screen => ({ width, height, png: png.toString("base64") });

function asArtifact(folder: NewArtifact["folder"], role: string, { png, width, height }: Screenshot): NewArtifact {
  return { folder, role, width, height, kind: "png", content: png };
}

export async function takeStills(
  page: Page,
  { presets, look, mobile, mask }: { presets: Preset[]; look: Look; mobile?: boolean; mask?: Query[] },
  deadline: Deadline,
): Promise<NewArtifact[]> {
  const take = (): Promise<Screenshot> => screenshot(page, { mode: "viewport", still: true, mask }, deadline);
  const viewport = await take();
  const phone = presets.includes("mobile") ? await asOnPhone(page, take) : undefined;
  const screens = { screen: asScreen(viewport), phone: mobile && phone ? asScreen(phone) : undefined };
  const requests = stillFormats(presets).map((format) => ({ ...format, ...look, ...screens }));
  return [
    asArtifact("raw", "viewport", viewport),
    ...(phone ? [asArtifact("raw", "mobile", phone)] : []),
    ...(await drawFrames(page.context, requests, deadline)).map((frame) => asArtifact("framed", frame.name, frame)),
  ];
}

export async function shoot(
  fields: PackFields & { url?: string; mask?: Query[] },
  context: StepContext,
): Promise<Pack> {
  const folder = packFolder(fields, context);
  // A folder that cannot take a pack is refused before the page is touched.
  readPack(folder);
  const page = await pageAt(context, fields.url);
  const { description, look } = await describePack(page, fields);
  const stills = await takeStills(page, { ...fields, presets: description.presets, look }, context.deadline);
  return { path: folder, ...writePack(folder, description, stills) };
}
