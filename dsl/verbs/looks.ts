// Checks that compare the page with a stored baseline.
import path from "node:path";
import { count, decodeText, messageOf, poll, SnaprefError, Unmet, writeWhole } from "../../base/index.ts";
import { locate, outlineOf, screenshot } from "../../browser/index.ts";
import type { Attachment } from "../results/result.ts";
import type { StepContext } from "../step/context.ts";
import { defineVerb } from "../step/verb.ts";
import { Baseline } from "./baselines/baseline.ts";
import { MASK, TARGET } from "./common-fields.ts";
import { lookAt } from "./expecting.ts";
import { SCREENSHOT_MODE } from "./pictures.ts";

/** Two readings this far apart must agree before one becomes a baseline. */
const STABLE_MS = 100;
const FIELDS = {
  name: { type: "string", description: "The baseline's name, unique within the playbook." },
  target: { ...TARGET, description: "Only this element." },
  mask: MASK,
} as const;
const UPDATE_HINT = "if the change is intended, run with --update-baselines";

/** Reads until the page matches the baseline; or, where a new one is taken, until it has stopped changing. */
async function holdToBaseline(
  baseline: Baseline,
  context: StepContext,
  read: () => Promise<Buffer>,
  differs: (actual: Buffer) => (() => SnaprefError) | undefined,
): Promise<void> {
  const { deadline } = context;
  let previous: Buffer | undefined;
  let isStable = false;
  const pause = (ms: number): Promise<void> => deadline.sleep(isStable ? ms : Math.min(ms, STABLE_MS));
  await poll(deadline, `the page to match ${baseline.shown}`, { pausesMs: [5 * STABLE_MS], pause }, async () => {
    const actual = await read();
    const difference = differs(actual);
    if (!difference) return undefined;
    const explain = (): SnaprefError => baseline.propose(actual, difference());
    isStable = previous?.equals(actual) === true;
    previous = actual;
    if (isStable && baseline.takesNew) return baseline.write(actual);
    if (isStable && !baseline.stored) throw explain();
    const hint = "mask the part that moves";
    const restless = (): SnaprefError =>
      new SnaprefError("assertion", `the page keeps changing, so ${baseline.shown} was not written`, { hint });
    return new Unmet(baseline.takesNew ? restless : explain);
  });
}

export const assertScreenshot = defineVerb({
  name: "assert_screenshot",
  summary: "Compare the page, or one element, with a stored picture.",
  hasValue: false,
  isCheck: true,
  notes: "Fonts are loaded first, and animations and the caret stopped. See [Baselines](../guide/baselines.md).",
  fields: {
    ...FIELDS,
    tolerance: {
      type: "number",
      minimum: 0,
      maximum: 1,
      description: "The share of pixels that may differ, such as 0.01; none by default.",
    },
    screenshot_mode: SCREENSHOT_MODE,
  },
  required: ["name"],
  grant: "read",
  examples: ['- assert_screenshot: swatch\n  target: img "Swatch"'],
  async run({ name, target, mask, tolerance = 0, screenshot_mode: mode }, context) {
    const baseline = new Baseline(context, name, `.${process.platform}.png`);
    const [page, { comparePictures }] = [await context.page(), await import("./baselines/compare-pictures.ts")];
    const request = {
      mode: mode ?? context.settings.screenshotMode,
      target,
      mask,
      still: true,
      errorClass: "assertion" as const,
    };
    const keep = (pictures: Partial<Record<Attachment["role"], Buffer>>): void => {
      for (const [role, png] of Object.entries(pictures) as [Attachment["role"], Buffer][]) {
        const file = path.join(context.settings.artifactFolder, `${baseline.stem}-${role}.png`);
        writeWhole(file, png);
        context.note({ attachments: [{ role, path: file }] });
      }
    };
    const differs = (actual: Buffer): (() => SnaprefError) | undefined => {
      const expected = baseline.stored;
      if (expected?.equals(actual)) return undefined;
      if (!expected) return () => (keep({ actual }), baseline.missing());
      let difference: ReturnType<typeof comparePictures>;
      try {
        difference = comparePictures(expected, actual);
      } catch (error) {
        return () =>
          new SnaprefError("usage", `the baseline ${baseline.shown} is not a PNG: ${messageOf(error)}`, {
            hint: "check it out whole, or run with --update-baselines",
          });
      }
      const { share, pixels, sizes } = difference;
      if (share <= tolerance && sizes[0] === sizes[1]) return undefined;
      return () => {
        keep({ expected, actual, diff: difference.image() });
        const [wanted, found] =
          sizes[0] === sizes[1]
            ? [
                `at most ${tolerance * 100}% of pixels differ`,
                `${count(pixels, "pixel")} (${(share * 100).toPrecision(2)}%) differ`,
              ]
            : sizes;
        return new SnaprefError("assertion", `the picture differs from ${baseline.shown}`, {
          mode: "screenshot",
          expected: wanted,
          actual: found,
          hint: UPDATE_HINT,
        });
      };
    };
    await holdToBaseline(
      baseline,
      context,
      async () => (await screenshot(page, request, context.deadline)).png,
      differs,
    );
  },
});

const OUTLINE_HEADER = "# snapref outline 1";

function outlineLines(text: string): string[] {
  return text
    .split(/\r?\n/)
    .map((line) => line.trimEnd())
    .filter((line) => line !== "" && !line.startsWith("#"));
}

/** How many of `lines` are not among `others`. Each of `others` stands for one line only, however often it repeats. */
function countUnpaired(lines: string[], others: string[]): number {
  const surplus = new Map<string, number>();
  for (const line of lines) surplus.set(line, (surplus.get(line) ?? 0) + 1);
  for (const line of others) surplus.set(line, (surplus.get(line) ?? 0) - 1);
  return [...surplus.values()].reduce((sum, more) => sum + Math.max(0, more), 0);
}

export const assertSnapshot = defineVerb({
  name: "assert_snapshot",
  summary: "Compare the roles and names of the page, or of one element, with a stored outline.",
  hasValue: false,
  isCheck: true,
  notes: "The outline is a text file that is the same on every platform. See [Baselines](../guide/baselines.md).",
  fields: {
    ...FIELDS,
    mask: { ...MASK, description: "Targets to leave out." },
    tolerance: {
      type: "number",
      minimum: 0,
      maximum: 1,
      description: "The share of lines that may differ; none by default.",
    },
  },
  required: ["name"],
  grant: "read",
  examples: ["- assert_snapshot: links\n  target: navigation"],
  async run({ name, target, mask = [], tolerance = 0 }, context) {
    const baseline = new Baseline(context, name, ".txt");
    const [page, { deadline }] = [await context.page(), context];
    const read = (): Promise<Buffer> =>
      lookAt(page, target, context, "to be read", async (element) => {
        const masked = (await Promise.all(mask.map((query) => locate(page, query, deadline)))).flatMap(
          ({ elements }) => elements,
        );
        const lines = await outlineOf(element?.world.frame ?? page.main, element?.node ?? null, masked, deadline);
        return lines
          ? Buffer.from(`${[OUTLINE_HEADER, ...lines].join("\n")}\n`)
          : new Unmet(() => new SnaprefError("assertion", "the page kept changing"));
      });
    await holdToBaseline(baseline, context, read, (outline) => {
      if (!baseline.stored) return () => baseline.missing();
      const [expected, actual] = [outlineLines(decodeText(baseline.stored)), outlineLines(outline.toString())];
      const changed = Math.max(1, countUnpaired(expected, actual), countUnpaired(actual, expected));
      const details = { mode: "snapshot", expected: expected.join("\n"), actual: actual.join("\n"), hint: UPDATE_HINT };
      if (details.expected === details.actual || changed <= tolerance * expected.length) return undefined;
      return () => new SnaprefError("assertion", `the outline differs from ${baseline.shown}`, details);
    });
  },
});
