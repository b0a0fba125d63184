import { isMap, numberOf, SnaprefError, Unmet } from "../../base/index.ts";
import {
  describeQuery,
  incomplete,
  isNotReady,
  listElements,
  locate,
  retry,
  waitUntilHidden,
  waitUntilVisible,
} from "../../browser/index.ts";
import { byCount, byMatcher } from "../step/absence.ts";
import type { StepContext } from "../step/context.ts";
import { defineVerb } from "../step/verb.ts";
import { TARGET } from "./common-fields.ts";
import { expectOfElement, matched } from "./expecting.ts";

const ON_TARGET = { fields: { target: TARGET }, required: ["target"], grant: "read" } as const;

/** A password, card or code field's value is more than a person sees: it needs the drive grant, and stays masked. */
function guardSecret(context: StepContext, value: string): void {
  context.policy.require("drive", "reading a masked field's value");
  context.redactor.add(value, { declared: true });
}

export const assertVisible = defineVerb({
  name: "assert_visible",
  summary: "Check that any match of a target is visible.",
  hasValue: false,
  isCheck: true,
  ...ON_TARGET,
  examples: ['- assert_visible: heading "Verbs"'],
  async run({ target }, context) {
    await waitUntilVisible(await context.page(), target, context.deadline, "assertion");
  },
});

export const assertHidden = defineVerb({
  name: "assert_hidden",
  summary: "Check that no match of a target is visible.",
  hasValue: false,
  isCheck: true,
  absence: () => true,
  ...ON_TARGET,
  examples: ['- assert_hidden: text "Saved"'],
  run: async ({ target }, context) => waitUntilHidden(await context.page(), target, context.deadline, "assertion"),
});

export const assertText = defineVerb({
  name: "assert_text",
  summary: "Check an element's text.",
  isCheck: true,
  absence: byMatcher,
  ...ON_TARGET,
  needsMatcher: true,
  matchAs: "page-text",
  valueName: "text",
  examples: ["- assert_text: h1\n  equals: Verbs"],
  async run({ target }, context) {
    let open: string | undefined;
    const text = await expectOfElement(context, target, "text", ["text", true], (reading) => {
      open = reading.open;
      return reading;
    });
    if (open !== undefined && (await context.mismatch(open)))
      context.warn(
        "the check holds only with text in a closed panel, which a person cannot see: open the panel first, or give the hidden element as the target with include_hidden",
      );
    return text;
  },
});

export const assertValue = defineVerb({
  name: "assert_value",
  summary: "Check a field's value.",
  isCheck: true,
  absence: byMatcher,
  notes: "A select gives its option's value, and one that takes several gives a list.",
  ...ON_TARGET,
  needsMatcher: true,
  examples: ['- assert_value: label "Size"\n  equals: m'],
  run: ({ target }, context) =>
    expectOfElement(context, target, "value", ["value"], (value) => {
      if (!value.read) return { notReady: "is not a field, and has no value; use `assert_text`" };
      if (value.read.secret) guardSecret(context, String(value.read.text));
      return { read: value.read.text };
    }),
});

export const assertAttribute = defineVerb({
  name: "assert_attribute",
  summary: "Check an element's attribute.",
  isCheck: true,
  absence: byMatcher,
  notes: "An attribute that is absent has the value null.",
  fields: { target: TARGET, name: { type: "string", description: "The attribute's name." } },
  required: ["target", "name"],
  grant: "read",
  needsMatcher: true,
  matchAs: "text-or-absent",
  examples: ['- assert_attribute: link "About"\n  name: href\n  equals: about.html'],
  run: ({ target, name }, context) =>
    expectOfElement(context, target, `attribute ${name}`, ["attribute", name], (attribute) => {
      if (attribute.secret) guardSecret(context, attribute.read ?? "");
      return attribute;
    }),
});

function holdsForEveryCount({ expect, ...matchers }: Readonly<Record<string, unknown>>): boolean {
  const bounds = Object.entries({ ...matchers, ...(isMap(expect) && expect) });
  const isNoBound = ([name, least]: [string, unknown]): boolean =>
    ["at_least", "toBeGreaterThanOrEqual"].includes(name) && (numberOf(least) ?? NaN) <= 0;
  return bounds.length > 0 && bounds.every(isNoBound);
}

export const assertCount = defineVerb({
  name: "assert_count",
  summary: "Check how many visible elements a target matches.",
  isCheck: true,
  absence: byCount,
  notes: "With `selector` in place of `target`, hidden matches count too.",
  ...ON_TARGET,
  needsMatcher: true,
  valueName: "count",
  warning: (_, matchers) =>
    holdsForEveryCount(matchers)
      ? "every count is at least 0, so this cannot fail: to check for any, write at_least: 1"
      : undefined,
  examples: ["- assert_count: checkbox\n  equals: 2"],
  async run({ target }, context) {
    const [page, subject] = [await context.page(), `the count of ${describeQuery(target)}`];
    return retry(page, context.deadline, `${subject} to be as expected`, async () => {
      const located = await locate(
        page,
        target.firstMatch ? { ...target, includeHidden: true } : target,
        context.deadline,
      );
      const { elements, complete } = located;
      if (!complete) return incomplete(page, target, "assertion", located);
      const result = await matched(context, elements.length, subject);
      if (!(result instanceof Unmet)) return result;
      return new Unmet(async () => {
        const error = await result.explain();
        error.details.candidates = await listElements(page, elements);
        return error;
      });
    });
  },
});

async function expectOfDocument(context: StepContext, part: "url" | "title"): Promise<string> {
  const [page, subject] = [await context.page(), part === "url" ? "the URL" : "the title"];
  return retry(page, context.deadline, `${subject} to be as expected`, async () => {
    const document = await page.main.call("document");
    if (isNotReady(document)) return new Unmet(() => new SnaprefError("assertion", "the page kept navigating"));
    return matched(context, part === "url" && page.main.unreachable ? page.url : document[part], subject);
  });
}

const ON_DOCUMENT = { fields: {}, short: "contains", grant: "read", needsMatcher: true } as const;

export const assertUrl = defineVerb({
  name: "assert_url",
  summary: "Check the tab's URL.",
  isCheck: true,
  absence: byMatcher,
  ...ON_DOCUMENT,
  valueName: "url",
  examples: ['- click: link "About"\n- assert_url: /about.html'],
  run: (_, context) => expectOfDocument(context, "url"),
});

export const assertTitle = defineVerb({
  name: "assert_title",
  summary: "Check the page's title.",
  isCheck: true,
  absence: byMatcher,
  ...ON_DOCUMENT,
  matchAs: "page-text",
  valueName: "title",
  examples: ["- assert_title: Verbs"],
  run: (_, context) => expectOfDocument(context, "title"),
});
