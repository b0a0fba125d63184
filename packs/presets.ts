/** The framed pictures of each preset. The first is the one that a recording is framed for too. */
const FRAMES = {
  "github-readme": [{ name: "github-readme", width: 1280, height: 720 }],
  "product-hunt": [
    { name: "product-hunt-gallery", width: 1270, height: 760 },
    { name: "product-hunt-thumbnail", width: 240, height: 240 },
  ],
  og: [{ name: "og", width: 1200, height: 630 }],
  twitter: [{ name: "twitter", width: 1600, height: 900 }],
  mobile: [],
  raw: [],
} satisfies Record<string, Format[]>;

export interface Format {
  name: string;
  width: number;
  height: number;
}

export type Preset = keyof typeof FRAMES;

const PRESETS = Object.keys(FRAMES) as Preset[];
export const PRESET_CHOICES: readonly (Preset | "all")[] = [...PRESETS, "all"];
export const PHONE = { width: 390, height: 844 } as const;

/** Without repeats, and with `all` spelled out. */
export function choosePresets(given: readonly (Preset | "all")[] = [], mobile = false): Preset[] {
  const wanted = [...(given.length > 0 ? given : ["github-readme"]), ...(mobile ? ["mobile"] : [])];
  return PRESETS.filter((preset) => wanted.includes(preset) || wanted.includes("all"));
}

export const stillFormats = (presets: Preset[]): Format[] => presets.flatMap((preset): Format[] => FRAMES[preset]);
export const videoFormats = (presets: Preset[]): Format[] => presets.flatMap((preset) => FRAMES[preset].slice(0, 1));
