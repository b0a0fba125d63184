import { collapseSpace, textOf } from "../../base/index.ts";
import {
  drag as dragElement,
  pointer,
  type Query,
  scrollBy,
  scrollIntoView,
  scrollUntil,
} from "../../browser/index.ts";
import type { StepContext } from "../step/context.ts";
import { defineVerb } from "../step/verb.ts";
import { OFFSET, oneOf, POSITION, TARGET } from "./common-fields.ts";

async function clickOn(target: Query, context: StepContext, options?: pointer.ClickOptions): Promise<void> {
  context.note({
    element: await pointer.click(await context.page(), target, context.deadline, { ...options, warn: context.warn }),
  });
}

export const click = defineVerb({
  name: "click",
  summary: "Click an element with real mouse input.",
  hasValue: false,
  fields: {
    target: TARGET,
    button: { type: "string", enum: ["left", "middle", "right"], description: "The mouse button." },
    clicks: { type: "integer", minimum: 1, maximum: 10, description: "2 for a double click." },
    modifiers: {
      type: "array",
      items: { type: "string" },
      description: "Keys to hold: Shift, Control, Alt, Meta, Mod.",
    },
    position: POSITION,
  },
  required: ["target"],
  examples: ['- click: button "Save"\n- assert_visible: text "Saved"'],
  clicks: ({ target }) => target,
  run: ({ target, ...options }, context) => clickOn(target, context, options),
});

function clickableWith(text: string): Query {
  const css = "a,button,summary,[role=button],[role=link],input[type=submit],input[type=button],input[type=reset]";
  return { css, hasText: text, firstMatch: true, shownAs: "a button or link" };
}

export const clickText = defineVerb({
  name: "click_text",
  summary: "Click the first button or link that contains a text.",
  hasValue: false,
  fields: { text: { type: "string", description: "A part of its text." } },
  required: ["text"],
  warning: ({ text }) =>
    collapseSpace(textOf(text)) === ""
      ? "the text of click_text is empty, so it clicks the first button or link"
      : undefined,
  examples: ["- click_text: Sav\n- wait_text: Saved"],
  clicks: ({ text }) => clickableWith(text),
  run: ({ text }, context) => clickOn(clickableWith(text), context),
});

export const clickXpath = defineVerb({
  name: "click_xpath",
  summary: "Click the first match of an XPath.",
  hasValue: false,
  fields: { selector: { type: "string", kind: "xpath", description: "An XPath." } },
  required: ["selector"],
  examples: ["- click_xpath: //button[.='Save']\n- wait_text: Saved"],
  clicks: ({ selector }) => ({ xpath: selector, firstMatch: true }),
  run: ({ selector }, context) => clickOn({ xpath: selector, firstMatch: true }, context),
});

export const hover = defineVerb({
  name: "hover",
  summary: "Move the mouse over an element.",
  hasValue: false,
  notes: "The element may be disabled, since disabled controls often have a tooltip.",
  fields: { target: TARGET, position: POSITION },
  required: ["target"],
  examples: ['- hover: text "Shipping"\n- assert_visible: tooltip'],
  async run({ target, position }, context) {
    context.note({ element: await pointer.hover(await context.page(), target, context.deadline, position) });
  },
});

export const tap = defineVerb({
  name: "tap",
  summary: "Tap an element with a finger.",
  hasValue: false,
  notes: "Pages tell a touch screen by `emulate`; without one, the touch is sent all the same.",
  fields: { target: TARGET, position: POSITION },
  required: ["target"],
  examples: ['- tap: button "Save"\n- wait_text: Saved'],
  clicks: ({ target }) => target,
  async run({ target, position }, context) {
    context.note({
      element: await pointer.tap(await context.page(), target, context.deadline, position, context.warn),
    });
  },
});

export const scroll = defineVerb({
  name: "scroll",
  summary: "Scroll an element into view, or turn the wheel over it.",
  hasValue: false,
  notes:
    "With `by` or `until`, the wheel turns over the target, or over the middle of the page when there is none. With both, `by` is the size of each turn. At the end of a list it keeps trying until its timeout, because the list may load more.",
  fields: {
    target: TARGET,
    by: OFFSET,
    until: { kind: "target", description: "Turn the wheel until this shows, as a virtual list needs." },
  },
  validate: (fields) => (Object.keys(fields).length > 0 ? undefined : "scroll needs a target, by or until"),
  examples: ["- scroll: contentinfo", '- scroll: list "Orders"\n  until: text "Order 60"'],
  async run({ target, by, until }, context) {
    const [page, { deadline }] = [await context.page(), context];
    if (until) context.note({ element: await scrollUntil(page, target, until, by, deadline) });
    else if (by) context.note({ element: await scrollBy(page, target, by, deadline) });
    else if (target) context.note({ element: await scrollIntoView(page, target, deadline) });
  },
});

export const drag = defineVerb({
  name: "drag",
  summary: "Drag an element onto another, or by a distance.",
  hasValue: false,
  notes:
    "Works for HTML5 and for pointer-event dragging. The pointer moves in several steps, and rests briefly before it lets go. It warns when nothing takes the drop.",
  fields: {
    target: TARGET,
    to: { kind: "target", description: "Where to drop it." },
    by: OFFSET,
    position: POSITION,
    to_position: { ...POSITION, description: "Where on `to`, in CSS pixels from its top left." },
  },
  required: ["target"],
  validate: oneOf("drag", ["to", "by"], true),
  examples: ['- drag: text "Card"\n  to: text "Done column"\n- wait_text: Moved'],
  async run({ target, to_position: toPosition, ...way }, context) {
    context.note({
      element: await dragElement(
        await context.page(),
        target,
        { ...way, toPosition, warn: context.warn },
        context.deadline,
      ),
    });
  },
});
