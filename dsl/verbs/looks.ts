// Checks of how the page looks, to the eye and to assistive technology.
import path from "node:path";
import { messageOf, SnaprefError } from "../../base/errors.ts";
import { writeWhole } from "../../base/files/files.ts";
import { count } from "../../base/text.ts";
import { Unmet } from "../../base/time/poll.ts";
import type { Page } from "../../browser/model/page.ts";
import { retry } from "../../browser/model/retry.ts";
import type { ElementHandle } from "../../browser/model/world.ts";
import { screenshot } from "../../browser/pictures/screenshot.ts";
import { outlineOf } from "../../browser/reading/outline.ts";
import { withElement } from "../../browser/targets/element.ts";
import { locate } from "../../browser/targets/locate.ts";
import type { Query } from "../../browser/targets/query.ts";
import type { Attachment } from "../results/result.ts";
import { defineVerb, type VerbContext } from "../step/verb.ts";
import { Baseline } from "./baselines/baseline.ts";
import { MASK, TARGET } from "./common-fields.ts";
import { SCREENSHOT_MODE } from "./pictures.ts";

/** Two readings this far apart must agree before one becomes a baseline. */
const STABLE_MS = 100;
const FIELDS = {
  name: { type: "string", description: "The baseline's name, unique within the playbook." },
  target: { ...TARGET, description: "Only this element." },
  mask: MASK,
} as const;
const UPDATE_HINT = "if the change is intended, run with --update-baselines";

/** Looks at the target's one element, or with no target at the whole page, until `look` is met. */
function lookAt<T>(
  page: Page,
  target: Query | undefined,
  context: VerbContext,
  goal: string,
  look: (element?: ElementHandle) => Promise<T | Unmet>,
): Promise<T> {
  if (target)
    return withElement(page, target, context.deadline, { waitingTo: goal, errorClass: "assertion" }, (element) =>
      look(element),
    );
  return retry(page, context.deadline, `the page ${goal}`, () => look());
}

/** Reads until the page matches the baseline; or, where a new one is taken, until it has stopped changing. */
async function holdToBaseline(
  baseline: Baseline,
  context: VerbContext,
  read: () => Promise<Buffer>,
  differs: (actual: Buffer) => (() => SnaprefError) | undefined,
): Promise<void> {
  const { deadline } = context;
  await deadline.finishing(async () => {
    let previous: Buffer | undefined;
    for (;;) {
      const actual = await read();
      const explain = differs(actual);
      if (!explain) return;
      const stable = previous?.equals(actual) === true;
      if (stable && baseline.takesNew) return baseline.write(actual);
      if ((stable || deadline.isUp) && !baseline.stored && !baseline.takesNew) throw explain();
      if (deadline.isUp && baseline.takesNew)
        throw new SnaprefError("assertion", `the page keeps changing, so ${baseline.shown} was not written`, {
          hint: "mask the part that moves",
        });
      if (deadline.isUp) throw deadline.withWait(explain(), `the page to match ${baseline.shown}`);
      previous = actual;
      await deadline.sleep(Math.min(stable ? 5 * STABLE_MS : STABLE_MS, deadline.remainingMs + 1));
    }
  });
}

export const assertScreenshot = defineVerb({
  name: "assert_screenshot",
  summary: "Compare the page, or one element, with a stored picture.",
  notes: "Fonts are loaded first, and animations and the caret stopped. See [Baselines](baselines.md).",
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

export const assertSnapshot = defineVerb({
  name: "assert_snapshot",
  summary: "Compare the roles and names of the page, or of one element, with a stored outline.",
  notes: "The outline is a text file that is the same on every platform. See [Baselines](baselines.md).",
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
    const [page, { deadline }, { decodeText }] = [
      await context.page(),
      context,
      await import("../../base/files/read-text.ts"),
    ];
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
      const [inExpected, inActual] = [new Set(expected), new Set(actual)];
      const changed = Math.max(
        1,
        expected.filter((line) => !inActual.has(line)).length,
        actual.filter((line) => !inExpected.has(line)).length,
      );
      const details = { mode: "snapshot", expected: expected.join("\n"), actual: actual.join("\n"), hint: UPDATE_HINT };
      if (details.expected === details.actual || changed <= tolerance * expected.length) return undefined;
      return () => new SnaprefError("assertion", `the outline differs from ${baseline.shown}`, details);
    });
  },
});

export const assertAccessible = defineVerb({
  name: "assert_accessible",
  summary: "Audit the page, or one element, with axe-core.",
  notes: "Frames are audited too. The error names each broken rule, with the elements that break it.",
  fields: {
    target: { ...TARGET, description: "Only this element." },
    tags: { type: "array", items: { type: "string" }, description: "Only rules with these tags, such as wcag2a." },
    ignore: { type: "array", items: { type: "string" }, description: "Rule ids to leave out." },
  },
  grant: "read",
  examples: ["- assert_accessible: main\n  tags: [wcag2a, wcag2aa]"],
  async run({ target, tags, ignore }, context) {
    const [page, { audit }] = [await context.page(), await import("../../browser/reading/accessibility.ts")];
    await lookAt(page, target, context, "to pass the audit", async (element) => {
      const violations = await audit(page, element, { tags, ignore }, context.deadline);
      if (violations?.length === 0) return undefined;
      const ids = [...new Set(violations?.map(({ id }) => id))].join(", ");
      const candidates = violations?.flatMap(({ id, help, elements }) => [
        `${id}: ${help} (${count(elements.length, "element")})`,
        ...elements.slice(0, 3).map((selector) => `  ${page.context.show(selector)}`),
      ]);
      const message = violations ? `the audit found broken rules: ${ids}` : "the page kept changing";
      return new Unmet(
        () =>
          new SnaprefError("assertion", message, {
            candidates,
            hint: "each rule is explained at https://dequeuniversity.com/rules/axe; `ignore` leaves one out",
          }),
      );
    });
  },
});
