import { THEMES } from "../browser/index.ts";
import { PRESET_CHOICES } from "./presets.ts";
import { defineVerb, MASK, OPTIONAL_URL } from "../dsl/index.ts";

export const PACK_FIELDS = {
  output: { type: "string", kind: "output-path", description: "The pack's folder." },
  preset: {
    type: "array",
    items: { type: "string", enum: PRESET_CHOICES },
    description: "The sizes to make. By default github-readme.",
  },
  title: { type: "string", description: "A headline. By default the page's title." },
  caption: { type: "string", description: "A line under the headline." },
  theme: { type: "string", enum: THEMES, description: "The frame's colours. By default dark." },
  mobile: { type: "boolean", description: "Also show the page on a phone." },
} as const;

export const shot = defineVerb({
  name: "shot",
  needs: { ability: "phones", when: ({ mobile }) => String(mobile) === "true" },
  summary: "Save a pack of framed screenshots, for a README or a launch post.",
  notes: "The value is the pack's manifest, with its folder as `path`. See [Packs and recordings](packs.md).",
  fields: { ...PACK_FIELDS, url: OPTIONAL_URL, mask: MASK },
  effect: "write",
  timeoutMs: 60_000,
  examples: ["- shot: launch\n  preset: [og, twitter]\n  caption: Every verb on one page"],
  async run(fields, context) {
    const { shoot } = await import("./shot.ts");
    return shoot(fields, context);
  },
});

export const record = defineVerb({
  name: "record",
  needs: { ability: "video", when: () => true },
  summary: "Start a recording, or stop it and save it in a pack as MP4 and GIF.",
  notes:
    "Stopping needs `ffmpeg` on PATH, and its value is as for `shot`. The other fields may be given with either action. See [Packs and recordings](packs.md).",
  fields: { action: { type: "string", enum: ["start", "stop"], description: "Which end." }, ...PACK_FIELDS },
  required: ["action"],
  effect: "write",
  timeoutMs: 600_000,
  examples: [
    '- viewport: 640x400\n- record: start\n- click: button "Save"\n- record: stop\n  output: demo\n  preset: raw',
  ],
  async run({ action, ...fields }, context) {
    const { startRecording, stopRecording } = await import("./record.ts");
    return action === "start" ? startRecording(fields, context) : stopRecording(fields, context);
  },
});
