// Checks of an element's state and style, and of the texts of many elements.
import { collapseSpace, isMap, quote, SnaprefError, textOf, Unmet } from "../../base/index.ts";
import {
  askAbout,
  describeQuery,
  type ElementHandle,
  type ElementState,
  incomplete,
  isNotReady,
  locate,
  missing,
  retry,
  withAnswer,
} from "../../browser/index.ts";
import { refuseUncomputed } from "../checks/computed-style.ts";
import { itemsOf } from "../matchers/text-lists.ts";
import { byCount, byMatcher } from "../step/absence.ts";
import { defineVerb } from "../step/verb.ts";
import { TARGET } from "./common-fields.ts";
import { expectOfElement, matched } from "./expecting.ts";

const word = (state: boolean | "mixed" | null, yes: string, no: string, never = no): string =>
  state === null ? never : state === "mixed" ? state : state ? yes : no;

const checkedWord = ({ checked }: ElementState): string => word(checked, "checked", "unchecked", "not checkable");
const enabledWord = ({ enabled }: ElementState): string => word(enabled, "enabled", "disabled");
const expandedWord = ({ expanded }: ElementState): string => word(expanded, "expanded", "collapsed", "not expandable");

async function viewportWord(_: ElementState, { world, node }: ElementHandle): Promise<string> {
  await world.frame.page.drawWhole();
  const reading = await world.call("inViewport", node);
  return word(!isNotReady(reading) && reading.read, "in_viewport", "outside the viewport");
}

/** For each state that can be asked about, the word for how the element is in that respect. */
const STATES = {
  checked: checkedWord,
  unchecked: checkedWord,
  enabled: enabledWord,
  disabled: enabledWord,
  focused: ({ focused }: ElementState): string => word(focused, "focused", "not focused"),
  editable: ({ editable }: ElementState): string => word(editable, "editable", "not editable"),
  selected: ({ selected }: ElementState): string => word(selected, "selected", "not selected", "not selectable"),
  expanded: expandedWord,
  collapsed: expandedWord,
  pressed: ({ pressed }: ElementState): string => word(pressed, "pressed", "not pressed", "not a toggle button"),
  invalid: ({ invalid }: ElementState): string => word(invalid, "invalid", "valid"),
  in_viewport: viewportWord,
};

export const assertState = defineVerb({
  name: "assert_state",
  summary: "Check an element's state, such as checked, disabled, expanded or in_viewport.",
  notes:
    "[States](../guide/targets.md#states) says what counts as checked, pressed, selected or expanded. `invalid` follows `aria-invalid` where a field has that, and otherwise its constraints, such as `required`. `in_viewport` holds when any part of the element lies in the viewport, even under a cover, and it scrolls nothing.",
  hasValue: false,
  isCheck: true,
  fields: {
    target: TARGET,
    state: {
      type: "string",
      enum: Object.keys(STATES) as (keyof typeof STATES)[],
      description: "The state it must be in.",
    },
  },
  required: ["target", "state"],
  grant: "read",
  examples: ['- assert_state: button "Publish"\n  state: disabled'],
  async run({ target, state: expected }, context) {
    const need = { waitingTo: `to be ${expected}`, errorClass: "assertion", orHidden: true } as const;
    await withAnswer(await context.page(), target, context.deadline, need, ["state"], async (state, element) => {
      if (!state.read.shown && !target.includeHidden) return { notReady: "is in the page, but not visible" };
      const actual = await STATES[expected](state.read, element);
      if (actual === expected) return undefined;
      return new Unmet(
        () =>
          new SnaprefError("assertion", `${describeQuery(target)} is ${actual}`, { mode: "state", expected, actual }),
      );
    });
  },
});

/** `backgroundColor` is `background-color`. A custom property keeps its letter case. */
const propertyName = (name: string): string =>
  name.startsWith("--") ? name : name.replace(/(?<=[a-z])[A-Z]/g, "-$&").toLowerCase();

export const assertCss = defineVerb({
  name: "assert_css",
  summary: "Check the computed value of an element's CSS property.",
  isCheck: true,
  absence: byMatcher,
  notes:
    "The value is as the browser computes it, so a colour is `rgb(200, 0, 0)` and a length is in `px`. A negative matcher with another spelling, such as `not_equals: red`, could never fail and is refused. A custom property that is not set is an empty text.",
  fields: { target: TARGET, name: { type: "string", description: "The property, such as color or --accent." } },
  required: ["target", "name"],
  grant: "read",
  needsMatcher: true,
  examples: ["- assert_css: h1\n  name: display\n  equals: block"],
  run: ({ target, name }, context) =>
    expectOfElement(context, target, `CSS property ${name}`, ["style", propertyName(name)], (style) => {
      if (style.read === null) {
        throw new SnaprefError("usage", `the browser has no CSS property named ${quote(name)}`, {
          hint: "write it as a stylesheet does, such as background-color",
        });
      }
      refuseUncomputed(name, style.read, context.check.matchers);
      return style;
    }),
});

const isEmptyList = (wanted: unknown): boolean => itemsOf(wanted).length === 0;

const isNegative = ([name, wanted]: [string, unknown]): boolean =>
  name.startsWith("not_") || (name === "expect" && isMap(wanted) && Object.keys(wanted).join() === "not");

export const assertTexts = defineVerb({
  name: "assert_texts",
  summary: "Check the texts of all a target's matches, in order.",
  isCheck: true,
  absence: (fields, matchers) =>
    byCount(fields, matchers) || isEmptyList(matchers.equals) || Object.values(matchers.expect ?? {}).some(isEmptyList),
  notes:
    "The value is a list. `equals` takes the whole list, or its JSON text. `contains` takes a text or a list of texts, which must be parts of items in that order, with any others between them. With `not_contains`, no item may hold any of them, and at least one element must match.",
  fields: { target: TARGET },
  required: ["target"],
  grant: "read",
  needsMatcher: true,
  matchAs: "page-texts",
  valueName: "texts",
  warning: (_, { contains }) =>
    Array.isArray(contains) && contains.some((part) => collapseSpace(textOf(part)) === "")
      ? "one of the texts of contains is empty, so any item holds it"
      : undefined,
  examples: ["- assert_texts: link\n  equals: [About, Help, Export]"],
  async run({ target }, context) {
    const [page, { deadline, check }] = [await context.page(), context];
    const subject = `the list of texts of ${describeQuery(target)}`;
    // A misspelt target has none of the texts that are ruled out.
    const needsOne = Object.entries(check.matchers ?? {}).every(isNegative);
    return retry(page, deadline, `${subject} to be as expected`, async () => {
      const located = await locate(page, target, deadline);
      const texts = await askAbout(located.elements, (world, nodes) => world.call("texts", nodes));
      if (!located.complete || !texts) return incomplete(page, target, "assertion", located);
      const result = await matched(context, texts.map(collapseSpace), subject);
      const lacksOne = texts.length === 0 && (needsOne || result instanceof Unmet);
      return lacksOne ? new Unmet(() => missing(page, target, deadline, "assertion")) : result;
    });
  },
});
