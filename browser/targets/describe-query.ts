import { quote, REDACTED } from "../../base/index.ts";
import { DETAIL_KEYS, LINE_STATES, type LineDetails } from "./line.ts";
import { INNER_KEYS, type Query, STATE_KEYS, type TextPattern } from "./query.ts";

const TEXT_KINDS = ["text", "label", "placeholder", "testid"] as const;

const pattern = (text: TextPattern): string =>
  typeof text === "string" ? quote(text) : `/${text.source}/${text.flags}`;

/** As a snapshot writes them after a line's name. */
export function describeDetails(details: LineDetails): string[] {
  return DETAIL_KEYS.flatMap((key) => {
    const fact = details[key];
    if (typeof fact === "string") return `${key}=${key === "value" && fact === REDACTED ? fact : quote(fact)}`;
    if (fact === undefined) return [];
    return fact || key === "plain" ? key : LINE_STATES[key as keyof typeof LINE_STATES];
  });
}

/** Brackets show where an inner target ends, if its own conditions could be taken for the outer one's. */
function inner(query: Query): string {
  const isNarrowed = [...INNER_KEYS, "nth" as const].some((key) => query[key] !== undefined);
  return isNarrowed ? `(${describeQuery(query)})` : describeQuery(query);
}

/** A query as a playbook would write it: `button "Pay" within row with text "Invoice 7"`. */
export function describeQuery(query: Query): string {
  const { ref, css, role, name, xpath, level, hasText, hasNotText, has, near, nth, within } = query;
  const kinds = TEXT_KINDS.map((kind) => query[kind] !== undefined && `${kind} ${pattern(query[kind])}`);
  const states = STATE_KEYS.filter((key) => query[key] !== undefined).map((key) => (query[key] ? key : `not ${key}`));
  if (level !== undefined) states.unshift(`level ${level}`);
  return [
    ref,
    query.shownAs ?? css,
    role,
    name !== undefined && (role === undefined ? `name ${pattern(name)}` : pattern(name)),
    xpath !== undefined && `xpath ${quote(xpath)}`,
    ...kinds,
    query.details && describeDetails(query.details).join(" "),
    states.length > 0 && `(${states.join(", ")})`,
    hasText !== undefined && `with text ${pattern(hasText)}`,
    hasNotText !== undefined && `without text ${pattern(hasNotText)}`,
    has && `that has ${inner(has)}`,
    near && `near ${inner(near)}`,
    nth !== undefined && `(nth ${nth})`,
    within && `within ${describeQuery(within)}`,
  ]
    .filter(Boolean)
    .join(" ");
}
