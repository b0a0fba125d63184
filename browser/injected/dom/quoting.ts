// Page text and markup as they are sent to Node for a message.
import { collapseSpace, head } from "../../../base/text.ts";
import { testIdAttribute } from "../targets/test-id.ts";

/** Far longer than anything is shown, so that Node can mask a secret whole before it cuts the text. */
export const LONGEST_TEXT = 10_000;

export const bounded = (text: string): string => head(collapseSpace(text), LONGEST_TEXT);

export function markupOf(element: Element): string {
  const attributes = ["id", "class", "role", testIdAttribute(), "type", "name"]
    .filter((name) => element.getAttribute(name))
    .map((name) => ` ${name}="${element.getAttribute(name)}"`);
  return bounded(`<${element.localName}${attributes.join("")}>`);
}
