import { quote, SnaprefError } from "../../base/index.ts";
import { unlessDialog, withNavigation } from "../../browser/index.ts";
import { defineVerb } from "../step/verb.ts";
import { oneOf } from "./common-fields.ts";

const SIDE = { type: "integer", minimum: 1, maximum: 16_384 } as const;
const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;

export const viewport = defineVerb({
  name: "viewport",
  summary: "Resize the viewport of every tab.",
  hasValue: false,
  notes: "The short form is `viewport: 390x844`.",
  fields: { width: { ...SIDE, description: "In CSS pixels." }, height: { ...SIDE, description: "In CSS pixels." } },
  required: ["width", "height"],
  short(text) {
    const [, width, height] = /^\s*(\d+)\s*[x×]\s*(\d+)\s*$/i.exec(text) ?? [];
    if (width === undefined)
      throw new SnaprefError("usage", `${quote(text)} is not a size`, { hint: "write it like 390x844" });
    return { width: Number(width), height: Number(height) };
  },
  effect: "environment",
  examples: ["- viewport: 390x844\n- eval: innerWidth\n  equals: 390"],
  async run({ width, height }, context) {
    const page = await context.page();
    await page.context.emulator.resize(width, height);
  },
});

/** A time with no zone is UTC, so that a playbook means the same on every machine. */
function parseTime(text: string): number {
  const [, day = "", time = "00:00", zone = "Z"] = ISO_TIME.exec(text.trim()) ?? [];
  // Date.parse would turn 30 February into a day in March.
  const dayExists = !Number.isNaN(Date.parse(day)) && new Date(day).toISOString().startsWith(day);
  return dayExists ? Date.parse(`${day}T${time}${zone.toUpperCase().replace(/(\d\d)(\d\d)/, "$1:$2")}`) : Number.NaN;
}

export const clock = defineVerb({
  name: "clock",
  summary: "Set the page's clock, which then stands still, or advance it.",
  hasValue: false,
  notes:
    "`advance` fires the timers that fall due. Timers that the page set before the first `clock` step keep real time, so set the clock before `navigate`. Animations, workers and the runner's own waits are not affected.",
  fields: {
    time: { type: "string", description: "An ISO 8601 time; UTC if it names no zone." },
    advance: { kind: "duration", description: "How far to move the clock on." },
  },
  validate(fields) {
    const isBad = typeof fields.time === "string" && Number.isNaN(parseTime(fields.time));
    return isBad
      ? "the clock's time must be a real one, written like 2031-04-05T10:00:00Z"
      : oneOf("clock", ["time", "advance"], true)(fields);
  },
  effect: "environment",
  examples: ["- clock: 2031-04-05T10:00:00Z\n- reload\n- clock:\n  advance: 1h\n- wait_text: Offer expired"],
  async run({ time, advance = 0 }, context) {
    const page = await context.page();
    const { clock: pageClock } = page.context;
    page.throwIfUnusable();
    await withNavigation(page, context.deadline, page.main, () =>
      (time === undefined ? pageClock.advance(advance) : pageClock.set(parseTime(time))).catch(unlessDialog),
    );
  },
});
