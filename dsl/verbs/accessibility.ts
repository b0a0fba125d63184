import { count, SnaprefError, Unmet } from "../../base/index.ts";
import { defineVerb } from "../step/verb.ts";
import { TARGET } from "./common-fields.ts";
import { lookAt } from "./expecting.ts";

export const assertAccessible = defineVerb({
  name: "assert_accessible",
  summary: "Audit the page, or one element, with axe-core.",
  waitsForWork: true,
  hasValue: false,
  isCheck: true,
  notes: "Frames are audited too. The error names each broken rule, with the elements that break it.",
  fields: {
    target: { ...TARGET, description: "Only this element." },
    tags: { type: "array", items: { type: "string" }, description: "Only rules with these tags, such as wcag2a." },
    ignore: { type: "array", items: { type: "string" }, description: "Rule ids to leave out." },
  },
  grant: "read",
  examples: ["- assert_accessible: main\n  tags: [wcag2a, wcag2aa]"],
  async run({ target, tags, ignore }, context) {
    const { audit } = await import("../../browser/index.ts");
    const page = await context.page();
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
