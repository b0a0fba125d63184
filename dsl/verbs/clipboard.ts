import { Unmet } from "../../base/index.ts";
import { clipboardNow, clipboardText, paste as pasteText, retry } from "../../browser/index.ts";
import { byMatcher } from "../step/absence.ts";
import { defineVerb } from "../step/verb.ts";
import { TARGET } from "./common-fields.ts";

const NOTES = "Each test has [a clipboard of its own](../guide/actions.md#the-clipboard).";

export const paste = defineVerb({
  name: "paste",
  summary: "Paste a text, or what the test has copied, as the paste shortcut does.",
  hasValue: false,
  notes: `With no target, it goes to whatever has the focus. A target that is no field is clicked first. ${NOTES}`,
  fields: {
    target: TARGET,
    text: { type: "string", kind: "typed", description: "The text to put on the clipboard first." },
  },
  examples: ['- paste: label "Name"\n  text: Ada\n- assert_value: label "Name"\n  equals: Ada'],
  async run({ target, text }, context) {
    const page = await context.page();
    context.note({ element: await pasteText(page, target, { text, warn: context.warn }, context.deadline) });
  },
});

export const assertClipboard = defineVerb({
  name: "assert_clipboard",
  summary: "Check the text that the test has copied.",
  isCheck: true,
  absence: byMatcher,
  notes: `The text is empty until something is copied. ${NOTES}`,
  fields: {},
  short: "contains",
  grant: "read",
  needsMatcher: true,
  valueName: "text",
  examples: ['- fill: label "Name"\n  text: Ada\n- press: Mod+a\n- press: Mod+c\n- assert_clipboard:\n  equals: Ada'],
  async run(_, context) {
    const page = await context.page();
    return retry(page, context.deadline, "the clipboard to be as expected", async () => {
      const parts = await clipboardNow(page, context.deadline);
      if (parts instanceof Unmet) return parts;
      const error = await context.mismatch(clipboardText(parts), "the clipboard");
      if (error && parts.length === 0) error.details.hint = "nothing has been copied in this test";
      return error ? new Unmet(() => error) : clipboardText(parts);
    });
  },
});
