// A check of an element as it is now.
import { collapseSpace } from "../../../base/text.ts";
import type { CheckKind, Seen } from "../../recording/recording-api.ts";
import { readableText } from "../dom/text.ts";
import { checkedState, controlFor, FIELD_KINDS, kindOf, valueOf } from "../input/controls.ts";
import { roleOf } from "../targets/roles.ts";
import { isOnlyMatch } from "../targets/uniqueness.ts";
import { prepareFor } from "./openers.ts";
import { goesByText, isWeak, see, seenAs } from "./seen.ts";
import { begin } from "./steps.ts";
import { seeField } from "./typing.ts";

const LONGEST_WHOLE_TEXT = 200;
/** A page has one of these at a time, so its role is name enough. */
const ANNOUNCING = /^(alert|status|tooltip|timer)$/;

function write(verb: string, element: Element, target: Seen, fields: Record<string, unknown> = {}): undefined {
  prepareFor(element, target);
  begin(verb, element, { targets: { target }, fields });
}

/** If it were found by its text, a wrong text would be reported as a missing element. */
function seeApartFromText(element: Element): Seen {
  const query = /^h[1-6]$/.test(element.localName)
    ? { css: element.localName }
    : { role: roleOf(element), orTag: true };
  const isPlain = query.css !== undefined || ANNOUNCING.test(roleOf(element));
  const apart = see(element, (level) => !goesByText(level));
  if (isPlain && isOnlyMatch(element, query)) return seenAs(element, [{ query, positional: false }, ...apart.targets]);
  return isWeak(apart) ? see(element) : apart;
}

function checkText(element: Element): string | undefined {
  const text = readableText(element, true).trim();
  if (text === "") return "the element has no text";
  const [firstLine = ""] = text.split("\n");
  const matcher =
    text.length > LONGEST_WHOLE_TEXT ? { contains: collapseSpace(firstLine) } : { equals: collapseSpace(text) };
  return write("assert_text", element, seeApartFromText(element), matcher);
}

function checkValue(element: Element): string | undefined {
  const field = controlFor(element, [...FIELD_KINDS, "select", "checkable"], true);
  if (kindOf(field) === "checkable") {
    const state = checkedState(field);
    if (state === "mixed") return "the element is only partly checked";
    return write("assert_state", field, see(field), { state: state ? "checked" : "unchecked" });
  }
  const value = valueOf(field);
  if (!value) return "the element is not a field, and has no value";
  if (value.secret) return "the field holds a secret, which is not written down";
  return write("assert_value", field, seeField(field), { equals: value.text });
}

/** Gives the reason, if the element cannot be checked in this way. */
export function check(kind: CheckKind, element: Element | undefined): string | undefined {
  if (!element) return "the element has left the page";
  if (kind === "visible") return write("assert_visible", element, see(element));
  return kind === "value" || kindOf(element) === "text" ? checkValue(element) : checkText(element);
}
