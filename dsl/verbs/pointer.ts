import { collapseSpace, textOf } from "../../base/index.ts";
import {
  drag as dragElement,
  mouseDown,
  mouseUp,
  moveMouse,
  pointer,
  type Query,
  scrollBy,
  scrollIntoView,
  scrollUntil,
  withModifiers,
} from "../../browser/index.ts";
import type { StepContext } from "../step/context.ts";
import { defineVerb } from "../step/verb.ts";
import { BUTTON, MODIFIERS, OFFSET, oneOf, POSITION, TARGET } from "./common-fields.ts";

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
    button: BUTTON,
    clicks: { type: "integer", minimum: 1, maximum: 10, description: "2 for a double click." },
    modifiers: MODIFIERS,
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
  fields: { target: TARGET, position: POSITION, modifiers: MODIFIERS },
  required: ["target"],
  examples: ['- tap: button "Save"\n- wait_text: Saved'],
  clicks: ({ target }) => target,
  async run({ target, position, modifiers }, context) {
    const [page, { deadline, warn }] = [await context.page(), context];
    const tapping = () => pointer.tap(page, target, deadline, position, warn);
    context.note({ element: await withModifiers(page, modifiers, deadline, tapping) });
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
    modifiers: MODIFIERS,
  },
  validate(fields) {
    if ("by" in fields || "until" in fields) return undefined;
    if ("modifiers" in fields) return "scroll holds modifiers while it turns the wheel, so it needs by or until";
    return "target" in fields ? undefined : "scroll needs a target, by or until";
  },
  examples: ["- scroll: contentinfo", '- scroll: list "Orders"\n  until: text "Order 60"'],
  async run({ target, by, until, modifiers }, context) {
    const [page, { deadline }] = [await context.page(), context];
    await withModifiers(page, modifiers, deadline, async () => {
      if (until) context.note({ element: await scrollUntil(page, target, until, by, deadline) });
      else if (by) context.note({ element: await scrollBy(page, target, by, deadline) });
      else if (target) context.note({ element: await scrollIntoView(page, target, deadline) });
    });
  },
});

export const drag = defineVerb({
  name: "drag",
  needs: { ability: "nativeDrag" },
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
    modifiers: MODIFIERS,
  },
  required: ["target"],
  validate: oneOf("drag", ["to", "by"], true),
  examples: ['- drag: text "Card"\n  to: text "Done column"\n- wait_text: Moved'],
  async run({ target, to_position: toPosition, modifiers, ...way }, context) {
    const [page, { deadline, warn }] = [await context.page(), context];
    const dragging = () => dragElement(page, target, { ...way, toPosition, warn }, deadline);
    context.note({ element: await withModifiers(page, modifiers, deadline, dragging) });
  },
});

export const mouse = defineVerb({
  name: "mouse",
  summary: "Press, move or release the mouse, for a gesture that no other verb makes.",
  hasValue: false,
  notes: "See [Holding keys and buttons](../guide/actions.md#holding-keys-and-buttons).",
  fields: {
    action: { type: "string", enum: ["down", "move", "up"], description: "What the mouse does." },
    target: { ...TARGET, description: "The element to move to first." },
    position: {
      ...POSITION,
      description: "Where, in CSS pixels from the top left of the target or else the viewport.",
    },
    by: { ...OFFSET, description: "How far to move first from where the mouse is, in CSS pixels." },
    button: BUTTON,
  },
  required: ["action"],
  validate(fields) {
    const hasPlace = "target" in fields || "position" in fields;
    if (hasPlace && "by" in fields) return "mouse takes by, or else a target and a position";
    if (fields.action !== "move") return undefined;
    if ("button" in fields) return "mouse: move takes no button; it keeps those down that mouse: down pressed";
    return hasPlace || "by" in fields ? undefined : "mouse: move needs a target, a position or by";
  },
  examples: [
    '- mouse: down\n  target: text "Card"\n- mouse: move\n  target: text "Done column"\n- mouse: up\n- wait_text: Moved',
  ],
  async run({ action, button, ...place }, context) {
    const [page, { deadline, warn }] = [await context.page(), context];
    if (action === "down") context.note({ element: await mouseDown(page, place, button ?? "left", deadline) });
    else if (action === "up") context.note({ element: await mouseUp(page, place, button, deadline, warn) });
    else context.note({ element: await moveMouse(page, place, deadline) });
  },
});
