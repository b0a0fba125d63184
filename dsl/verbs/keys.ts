import { SnaprefError } from "../../base/index.ts";
import { keyDown as holdKey, keyUp as releaseKey, parseChord, pressing } from "../../browser/index.ts";
import { defineVerb } from "../step/verb.ts";
import { TARGET } from "./common-fields.ts";

const KEY = { type: "string", description: "A key, with any modifiers before it." } as const;

function keyProblem({ key }: Readonly<Record<string, unknown>>): string | undefined {
  try {
    parseChord(String(key));
    return undefined;
  } catch (error) {
    const { message, details } = SnaprefError.from(error);
    return `${message}: ${details.hint}`;
  }
}

export const press = defineVerb({
  name: "press",
  summary: "Press a key or a shortcut, such as Enter or Control+a.",
  hasValue: false,
  notes:
    "Key names take any letter case. `Mod` is Meta on macOS and Control elsewhere. There are also names for the number pad (`Numpad0`, `NumpadAdd`, `NumpadEnter`), one side's modifiers (`ShiftRight+a`), `F1` to `F24`, and media and browser keys (`MediaPlayPause`, `BrowserBack`).",
  fields: {
    key: KEY,
    target: { ...TARGET, description: "An element to focus first." },
    times: { type: "integer", minimum: 1, maximum: 1000, description: "How often to press it." },
  },
  required: ["key"],
  validate: keyProblem,
  examples: [
    '- press: Enter\n  target: button "Save"\n- wait_text: Saved',
    '- fill: label "Name"\n  text: Adams\n- press: Backspace\n  times: 2\n- assert_value: label "Name"\n  equals: Ada',
  ],
  async run({ key, target, times }, context) {
    context.note({ element: await pressing.press(await context.page(), key, target, context.deadline, times) });
  },
});

const SHIFTED_LETTER =
  '- focus: label "Name"\n- key_down: Shift\n- press: a\n- key_up: Shift\n- press: l\n- assert_value: label "Name"\n  equals: Al';

export const keyDown = defineVerb({
  name: "key_down",
  summary: "Press a key and keep it down until key_up.",
  hasValue: false,
  notes: "See [Holding keys and buttons](../guide/actions.md#holding-keys-and-buttons).",
  fields: { key: KEY },
  required: ["key"],
  validate: keyProblem,
  examples: [SHIFTED_LETTER],
  run: async ({ key }, context) => holdKey(await context.page(), key, context.deadline),
});

export const keyUp = defineVerb({
  name: "key_up",
  summary: "Let go of a key that key_down pressed.",
  hasValue: false,
  fields: { key: KEY },
  required: ["key"],
  validate: keyProblem,
  examples: [SHIFTED_LETTER],
  run: async ({ key }, context) => releaseKey(await context.page(), key, context.deadline, context.warn),
});
