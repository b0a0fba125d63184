import path from "node:path";
import { unusedPath, writeWhole } from "../../base/index.ts";
import { screenshot as takeScreenshot } from "../../browser/index.ts";
import { defineVerb } from "../step/verb.ts";
import { MASK, TARGET } from "./common-fields.ts";

export const SCREENSHOT_MODE = {
  type: "string",
  enum: ["full-page", "viewport"],
  description: "Overrides the playbook's own.",
} as const;

/** At this scale, text of the usual size is under 10 pixels high. */
const LEAST_READABLE = 0.6;
const TOO_LONG =
  "this is too long to read in one picture: scroll, and ask for the viewport with screenshot_mode: viewport";

export const screenshot = defineVerb({
  name: "screenshot",
  summary: "Save a PNG of the page, the viewport or one element.",
  notes:
    "One pixel per CSS pixel. A full-page picture does not scroll the page, and sends it no `resize` event. Fields that hold a secret show dots. The value is the file's path.",
  fields: {
    path: { type: "string", kind: "output-path", description: "Where to save it; by default in the output folder." },
    screenshot_mode: SCREENSHOT_MODE,
    target: { ...TARGET, description: "Only this element." },
    mask: MASK,
  },
  grant: "read",
  valueName: "path",
  timeoutMs: 30_000,
  examples: ['- screenshot:\n- screenshot: save.png\n  target: button "Save"'],
  async run({ path: given, screenshot_mode, target, mask }, context) {
    const { settings } = context;
    const mode = screenshot_mode ?? settings.screenshotMode;
    const maxSide = given === undefined ? settings.maxImageSide : undefined;
    const {
      png,
      width,
      height,
      shrunkTo = 1,
    } = await takeScreenshot(await context.page(), { mode, target, mask, maxSide }, context.deadline);
    const file = given ?? unusedPath((number) => path.join(settings.artifactFolder, `screenshot-${number}.png`));
    writeWhole(file, png);
    context.note({ screenshot: { path: file, mode, width, height } });
    if (shrunkTo < LEAST_READABLE && (mode === "full-page" || target)) context.note({ notices: [TOO_LONG] });
    return file;
  },
});
