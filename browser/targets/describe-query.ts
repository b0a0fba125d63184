import { quote } from "../../base/index.ts";
import type { Query, TextPattern } from "./query.ts";

const pattern = (text: TextPattern): string =>
  typeof text === "string" ? quote(text) : `/${text.source}/${text.flags}`;

/** A query as a playbook would write it: `button "Pay" within row with text "Invoice 7"`. */
export function describeQuery(query: Query): string {
  const { ref, css, role, name, xpath, hasText, nth, within } = query;
  const kinds = (["text", "label", "placeholder", "testid"] as const).flatMap((kind) => {
    const text = query[kind];
    return text === undefined ? [] : `${kind} ${pattern(text)}`;
  });
  return [
    ref,
    query.shownAs ?? css,
    role,
    name !== undefined && (role === undefined ? `name ${pattern(name)}` : pattern(name)),
    xpath !== undefined && `xpath ${quote(xpath)}`,
    ...kinds,
    hasText !== undefined && `with text ${pattern(hasText)}`,
    nth !== undefined && `(nth ${nth})`,
    within && `within ${describeQuery(within)}`,
  ]
    .filter(Boolean)
    .join(" ");
}
