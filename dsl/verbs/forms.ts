import { checking, pressing, type Query, selecting, typing } from "../../browser/index.ts";
import type { StepContext } from "../step/context.ts";
import { defineVerb } from "../step/verb.ts";
import { oneOf, TARGET } from "./common-fields.ts";

const TEXT = { type: "string", kind: "typed", description: "The text to enter." } as const;

export const fill = defineVerb({
  name: "fill",
  summary: "Replace a field's content at once, and read it back.",
  hasValue: false,
  notes:
    "Sends no key events. Works on date, time, colour and range inputs and on `contenteditable`. An input mask may reformat the text, but its letters and digits must survive in order, and a number must keep its value.",
  fields: { target: TARGET, text: TEXT },
  required: ["target", "text"],
  examples: ['- fill: label "Name"\n  text: Ada\n- assert_value: label "Name"\n  equals: Ada'],
  async run({ target, text }, context) {
    context.note({
      element: await typing.enterText(
        await context.page(),
        target,
        { text, keys: false, warn: context.warn },
        context.deadline,
      ),
    });
  },
});

export const type = defineVerb({
  name: "type",
  summary: "Replace a field's content key by key, and read it back.",
  hasValue: false,
  notes:
    "With no target, the keys go to whatever has the focus. A target that is no field, such as the box around a code editor, is clicked first. Neither of those is cleared or read back.",
  fields: {
    target: TARGET,
    text: { ...TEXT, description: "The text; with none, the field is cleared." },
    append: { type: "boolean", description: "Keep the content, and type at its end." },
    delay: { kind: "duration", description: "The pause between keys." },
  },
  loneArgument: "text",
  validate(fields) {
    if ("text" in fields || ("target" in fields && !fields.append)) return undefined;
    return "type needs text; to clear a field, give its target and no append";
  },
  examples: [
    '- type: label "Name"\n  text: Ada\n- type: label "Name"\n  text: " L"\n  append: true\n- assert_value: label "Name"\n  equals: Ada L',
  ],
  async run({ target, text = "", append, delay }, context) {
    if (!target && !(await typing.awaitFocus(await context.page(), context.deadline)))
      context.warn(
        "no field has the focus, so the text may have gone nowhere: give type a target, or use press for a shortcut",
      );
    context.note({
      element: await typing.enterText(
        await context.page(),
        target,
        { text, keys: true, append, delayMs: delay, warn: context.warn },
        context.deadline,
      ),
    });
  },
});

export const focus = defineVerb({
  name: "focus",
  summary: "Give an element the keyboard focus.",
  hasValue: false,
  fields: { target: TARGET },
  required: ["target"],
  examples: ['- focus: label "Name"\n- assert_state: label "Name"\n  state: focused'],
  async run({ target }, context) {
    context.note({ element: await pressing.focus(await context.page(), target, context.deadline) });
  },
});

async function setChecked(target: Query, checked: boolean, context: StepContext): Promise<void> {
  context.note({ element: await checking.setChecked(await context.page(), target, checked, context.deadline) });
}

export const check = defineVerb({
  name: "check",
  summary: "Check a checkbox, radio or switch, and verify that it is checked.",
  hasValue: false,
  notes: "One that is already checked is left alone.",
  fields: { target: TARGET },
  required: ["target"],
  examples: ['- check: checkbox "Gift wrap"\n- assert_state: checkbox "Gift wrap"\n  state: checked'],
  run: ({ target }, context) => setChecked(target, true, context),
});

export const uncheck = defineVerb({
  name: "uncheck",
  summary: "Uncheck a checkbox or switch, and verify that it is unchecked.",
  hasValue: false,
  fields: { target: TARGET },
  required: ["target"],
  examples: ['- uncheck: checkbox "Newsletter"\n- assert_state: checkbox "Newsletter"\n  state: unchecked'],
  run: ({ target }, context) => setChecked(target, false, context),
});

export const select = defineVerb({
  name: "select",
  summary: "Choose an option of a select, combobox or listbox.",
  hasValue: false,
  notes:
    "Exactly one enabled option must have each label. An ARIA combobox is opened, and its option clicked. A choice that the page takes back fails or warns.",
  fields: {
    target: TARGET,
    option: { type: "array", items: { type: "string" }, description: "The option's label, or a list of them." },
    value: { type: "array", items: { type: "string" }, description: "The option's value, in place of its label." },
  },
  required: ["target"],
  validate: oneOf("select", ["option", "value"], true),
  examples: ['- select: label "Size"\n  option: Large\n- assert_value: label "Size"\n  equals: l'],
  async run({ target, option, value = [] }, context) {
    const choice: selecting.Choice = option ? { by: "label", options: option } : { by: "value", options: value };
    context.note({
      element: await selecting.select(
        await context.page(),
        target,
        { ...choice, warn: context.warn },
        context.deadline,
      ),
    });
  },
});
