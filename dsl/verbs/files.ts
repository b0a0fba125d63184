import { existsSync } from "node:fs";
import path from "node:path";
import { moveToFreeName, quote, SnaprefError } from "../../base/index.ts";
import { click, describeFile, type DownloadedFile, dropFiles, upload as uploadFiles } from "../../browser/index.ts";
import { noteDownload } from "../playbook/saved-files.ts";
import type { StepContext } from "../step/context.ts";
import { defineVerb } from "../step/verb.ts";
import { FILES, LONG_TIMEOUT_MS, POSITION, TARGET } from "./common-fields.ts";

/** A file of this many bytes may hold no text. */
const LONGEST_BYTE_ORDER_MARK = 3;

const DESTINATION = {
  type: "string",
  kind: "output-path",
  description: "Where to keep it; by default in the output folder.",
} as const;

/** The text of a file that has some bytes is empty only because it was not read. */
function withCutNoted(file: DownloadedFile, context: StepContext): DownloadedFile {
  if (file.size > LONGEST_BYTE_ORDER_MARK && file.text === "") {
    const why = `the text of ${quote(file.name)} was not read: the file is too large (over 1 MiB), binary, or in quarantine`;
    context.noteCut({ at: "text", why, hint: "get it with a request step and pick: body, or pick its name or size" });
  }
  return file;
}

export const upload = defineVerb({
  name: "upload",
  summary: "Choose files for a file input, or for the control that opens the chooser.",
  hasValue: false,
  notes:
    "The input may be hidden. An empty list clears it. An input with `webkitdirectory` needs a folder, and any other needs files.",
  fields: {
    target: TARGET,
    files: FILES,
  },
  required: ["target", "files"],
  effect: "upload",
  examples: ['- upload: label "Attachment"\n  files: _note.txt\n- wait_text: Attached _note.txt'],
  async run({ target, files }, context) {
    context.note({ element: await uploadFiles(await context.page(), target, files, context.deadline) });
  },
});

export const drop = defineVerb({
  name: "drop",
  needs: { ability: "nativeDrag", when: () => true },
  summary: "Drop files on an element, as if they were dragged in from the desktop.",
  hasValue: false,
  notes:
    "The step waits until the page accepts the files. If the drop zone shows only once files are over the page, give the part of the page that it will cover as the target.",
  fields: { target: TARGET, files: FILES, position: POSITION },
  required: ["target", "files"],
  effect: "upload",
  validate: ({ files }) => (Array.isArray(files) && files.length === 0 ? "drop needs at least one file" : undefined),
  examples: ['- drop: text "Done column"\n  files: _note.txt\n- wait_text: Moved'],
  async run({ target, ...dropped }, context) {
    context.note({ element: await dropFiles(await context.page(), target, dropped, context.deadline) });
  },
});

export const download = defineVerb({
  name: "download",
  summary: "Click an element and wait until the file that it starts has arrived.",
  notes:
    "The value is `{name, size, sha256, path, text}`. `text` is empty for a binary file, or one over 1 MiB. A file never replaces another: the second `report.csv` is kept as `report (2).csv`.",
  fields: { target: TARGET, path: DESTINATION },
  required: ["target"],
  timeoutMs: LONG_TIMEOUT_MS,
  effect: "download",
  examples: ['- download: link "Export"\n  pick: text\n  contains: tea'],
  async run({ target, path: destination }, context) {
    if (destination !== undefined && context.settings.quarantine) {
      throw new SnaprefError("policy", "downloads wait in quarantine here", {
        hint: "leave out path, then use download_release",
      });
    }
    const page = await context.page();
    const { downloads } = page.context;
    const before = await downloads.settledTotal(context.deadline);
    context.note({ element: await click(page, target, context.deadline) });
    const file = await downloads.next(before, context.deadline, destination);
    if (destination !== undefined) noteDownload(file);
    context.note({ attachments: [{ role: "download", path: file.path }] });
    // What is in quarantine is not to be read until it is released.
    return withCutNoted(context.settings.quarantine ? { ...file, path: "", text: "" } : file, context);
  },
});

export const downloadRelease = defineVerb({
  name: "download_release",
  summary: "Move a finished download out of quarantine.",
  notes: "An embedding host is asked for its approval first. The value is that of `download`, with the new path.",
  fields: {
    name: { type: "string", description: "The download's name." },
    path: { ...DESTINATION, description: "Where to keep it." },
  },
  required: ["name", "path"],
  grant: "read",
  effect: "release",
  examples: [
    '- download: link "Export"\n- download_release: orders.csv\n  path: released/orders.csv\n  pick: text\n  contains: tea',
  ],
  async run({ name, path: destination }, context) {
    const { kept } = (await context.browser()).downloads;
    const waiting = kept.filter((file) => existsSync(file.path));
    const file =
      waiting.findLast((candidate) => path.basename(candidate.path) === name) ??
      waiting.findLast((candidate) => candidate.name === name);
    if (!file) {
      throw new SnaprefError("usage", `no finished download is named ${quote(name)}`, {
        candidates: waiting.map((candidate) => quote(candidate.name)),
      });
    }
    const { size, sha256 } = await describeFile(file.path, file.name);
    const { quarantine } = context.settings;
    const approved =
      !quarantine ||
      (await context.deadline.paused(async () => quarantine.approveRelease?.({ ...file, size, sha256, destination })));
    if (approved !== true) throw new SnaprefError("policy", `the host did not approve releasing ${quote(name)}`);
    context.deadline.throwIfEnded();
    const released = moveToFreeName(file.path, destination);
    if (!quarantine) noteDownload({ path: released, sha256 });
    context.note({ attachments: [{ role: "download", path: released }] });
    return withCutNoted(await describeFile(released, file.name), context);
  },
});
