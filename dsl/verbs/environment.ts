import { Script } from "node:vm";
import { messageOf, parseTime, quote, readText, SnaprefError } from "../../base/index.ts";
import { emulationProblem, unlessDialog, withNavigation } from "../../browser/index.ts";
import { EMULATE_FIELD } from "../playbook/keys.ts";
import { defineVerb } from "../step/verb.ts";
import { oneOf } from "./common-fields.ts";

const SIDE = { type: "integer", minimum: 1, maximum: 16_384 } as const;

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

const { color_scheme, reduced_motion, forced_colors, media, user_agent, geolocation } = EMULATE_FIELD.properties;

export const emulate = defineVerb({
  name: "emulate",
  needs: { ability: "printMedia", when: ({ media }) => media === "print" },
  summary: "Change what every tab believes about its user, from here on.",
  hasValue: false,
  notes: "The device, the language and the time zone are set only by the playbook's own `emulate` key.",
  fields: { color_scheme, reduced_motion, forced_colors, media, user_agent, geolocation },
  short: "fields",
  validate: (fields) =>
    Object.keys(fields).length === 0
      ? "emulate needs something to change, as in emulate: { media: print }"
      : emulationProblem(fields)?.message,
  effect: "environment",
  examples: ["- emulate: { media: print }\n- eval: matchMedia('print').matches\n  equals: true"],
  run: async (changes, context) => (await context.browser()).emulator.change(changes),
});

/** A new tab belongs to no site until it loads a page, so a script that uses storage or cookies would throw there. */
const IS_EMPTY_TAB = 'location.href === "about:blank" && window === top && !opener';

export const initScript = defineVerb({
  name: "init_script",
  summary: "Run JavaScript at the start of every later document, before the page's own.",
  hasValue: false,
  notes:
    "It holds in every tab and frame, but not for an empty tab or the page that is open now, so put it before `navigate`.",
  fields: {
    js: { type: "string", kind: "code", description: "The JavaScript." },
    file: { type: "string", kind: "input-path", description: "A file that holds it." },
  },
  validate: oneOf("init_script", ["js", "file"], true),
  effect: "code",
  examples: ["- init_script: window.plan = 'pro'\n- reload\n- eval: window.plan\n  equals: pro"],
  async run({ js, file = "" }, context) {
    const code = js ?? readText(file, context.settings.limits);
    // In a block, its constants cannot clash with the page's.
    const source = `if (!(${IS_EMPTY_TAB})) {${code}\n}`;
    try {
      new Script(code);
    } catch (error) {
      throw new SnaprefError("usage", `the JavaScript is not valid: ${messageOf(error)}`);
    }
    await (await context.browser()).addInitScript(source);
  },
});

export const clock = defineVerb({
  name: "clock",
  summary: "Set the page's clock, which then stands still unless it is `running`, or advance it.",
  hasValue: false,
  notes:
    "`advance` fires the timers that fall due. Timers that the page set before the first `clock` step keep real time, so set the clock before `navigate`. Animations, workers and the runner's own waits are not affected.",
  fields: {
    time: { type: "string", description: "An ISO 8601 time; UTC if it names no zone." },
    advance: { kind: "duration", description: "How far to move the clock on." },
    running: { type: "boolean", description: "Let it run on at the speed of real time. False stops it again." },
  },
  validate(fields) {
    const isBad = typeof fields.time === "string" && Number.isNaN(parseTime(fields.time));
    return isBad
      ? "the clock's time must be a real one, written like 2031-04-05T10:00:00Z"
      : oneOf("clock", ["time", "advance"], !("running" in fields))(fields);
  },
  effect: "environment",
  examples: ["- clock: 2031-04-05T10:00:00Z\n- reload\n- clock:\n  advance: 1h\n- wait_text: Offer expired"],
  async run({ time, advance, running }, context) {
    const page = await context.page();
    const { clock: pageClock } = page.context;
    page.throwIfUnusable();
    const move = async (): Promise<void> => {
      if (time !== undefined || running !== undefined)
        await pageClock.set(time === undefined ? (pageClock.now ?? Date.now()) : parseTime(time), running);
      if (advance !== undefined) await pageClock.advance(advance);
    };
    await withNavigation(page, context.deadline, page.main, () => move().catch(unlessDialog));
  },
});
