// What kind of control an element is, and its state.
import { isSecretName } from "../../../base/secrets/names.ts";
import type { ControlKind } from "../../input/input-api.ts";
import type { ElementState, FieldValue } from "../../model/page-api.ts";
import { CONTROL_ROLES, isEditingHost, roleOf } from "../targets/roles.ts";
import { editContextText, fieldBehind, followsCaret, isClippedField } from "../dom/editors.ts";
import { readableText, shownText } from "../dom/text.ts";
import { closest, referencedBy, subtree } from "../dom/tree.ts";
import { isCheckbox, isVisible, labelsOf } from "../dom/visibility.ts";

const PICKERS = new Set(["date", "time", "datetime-local", "month", "week", "color", "range"]);
const TEXT_INPUTS = new Set(["text", "search", "email", "url", "tel", "password", "number"]);
const CHECKABLE_ROLES = new Set(["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"]);
const SECRET_AUTOCOMPLETE = /\b(cc-(number|csc|exp)|one-time-code|(current|new)-password)/i;
const CARD_OR_CODE = /^(cc-?_?num(ber)?|card-?_?num(ber)?|cvv2?|cvc|otp|totp)$/i;

const CARD_OR_CODE_LABEL = /\b(card number|security code|cvv|cvc|otp)$/i;

export type TextField = HTMLInputElement | HTMLTextAreaElement;

export function isTextField(element: Element): element is TextField {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

export function kindOf(element: Element): ControlKind {
  if (element instanceof HTMLTextAreaElement) return "text";
  if (element instanceof HTMLSelectElement) return "select";
  if (element instanceof HTMLInputElement) {
    if (TEXT_INPUTS.has(element.type)) return "text";
    if (PICKERS.has(element.type)) return "picker";
    if (element.type === "file") return "file";
  }
  if (isCheckbox(element) || CHECKABLE_ROLES.has(roleOf(element)) || element.hasAttribute("aria-checked"))
    return "checkable";
  if (editContextText(element) !== undefined) return "rich";
  return element instanceof HTMLElement && element.isContentEditable ? "rich" : "other";
}

export const FIELD_KINDS: readonly ControlKind[] = ["text", "rich", "picker"];

const wasPassword = new WeakSet<Element>();

/** Whether the field's value must never be shown. A password stays one when "show password" makes its field plain. */
export function isSecretField(element: Element): boolean {
  if (!isTextField(element) || kindOf(element) !== "text") return false;
  if (element.type === "password") wasPassword.add(element);
  if (wasPassword.has(element) || SECRET_AUTOCOMPLETE.test(element.getAttribute("autocomplete") ?? "")) return true;
  if ([element.name, element.id].some((name) => isSecretName(name) || CARD_OR_CODE.test(name))) return true;
  // Not the accessible name, which itself asks whether the fields in a label are secret.
  const labels = [...labelsOf(element), ...referencedBy(element, "aria-labelledby")].map(shownText);
  return [...labels, element.ariaLabel ?? "", element.placeholder].some(isSecretLabel);
}

/** A label's last words say what the field holds: "API token" is a secret, and "Token name" is none. */
function isSecretLabel(label: string): boolean {
  const words = label.replace(/\(.*?\)/g, "").match(/[\p{L}\p{N}]+/gu) ?? [];
  const [last = "", previous = ""] = words.reverse();
  const ending = `${previous} ${last}`;
  return isSecretName(last) || (isSecretName(ending) && !isSecretName(previous)) || CARD_OR_CODE_LABEL.test(ending);
}

export function isControl(element: Element): boolean {
  return CONTROL_ROLES.has(roleOf(element));
}

/**
 * The control of one of `kinds` that `element` stands for: itself, the one it labels, or with `inner` the only one that it
 * wraps, as a web component does. Otherwise the element itself.
 */
export function controlFor(element: Element, kinds: readonly ControlKind[], inner: boolean): Element {
  const fits = (candidate: Element): boolean => kinds.includes(kindOf(candidate));
  if (fits(element)) return fieldBehind(element);
  const label = closest(element, (ancestor) => ancestor instanceof HTMLLabelElement || isControl(ancestor));
  if (label instanceof HTMLLabelElement && label.control && fits(label.control)) return label.control;
  if (label && kindOf(label) === "checkable" && fits(label)) return label;
  if (!inner) return element;
  const isWhole = (part: Element): boolean =>
    kindOf(part) !== "rich" || isEditingHost(part) || editContextText(part) !== undefined;
  const parts = subtree(element).filter((part) => fits(part) && isWhole(part) && fieldBehind(part) === part);
  const wrapped = parts.filter(parts.some(isVisible) ? isVisible : isClippedField);
  return wrapped.length === 1 && wrapped[0] ? wrapped[0] : element;
}

/** A styled checkbox is often hidden, and drawn by its label. */
export function isShownControl(element: Element): boolean {
  return isVisible(element) || (isCheckbox(element) && labelsOf(element).some(isVisible));
}

export function opensList(element: Element): boolean {
  return (
    kindOf(element) !== "select" &&
    (roleOf(element) === "combobox" || element.getAttribute("aria-haspopup") === "listbox")
  );
}

export function isEnabled(element: Element): boolean {
  const control = closest(element, (ancestor) =>
    ancestor.matches("button,input,select,textarea,option,optgroup,label"),
  );
  const subject = control instanceof HTMLLabelElement ? (isControl(element) ? element : control.control) : control;
  if (element.matches(":disabled") || subject?.matches(":disabled")) return false;
  return (
    closest(element, (ancestor) => ancestor.hasAttribute("aria-disabled"))?.getAttribute("aria-disabled") !== "true"
  );
}

export function isEditable(element: Element): boolean {
  if (!FIELD_KINDS.includes(kindOf(element)) && kindOf(element) !== "select") return false;
  return (
    isEnabled(element) &&
    !(isTextField(element) && element.readOnly) &&
    element.getAttribute("aria-readonly") !== "true"
  );
}

export function checkedState(element: Element): ElementState["checked"] {
  if (isCheckbox(element)) return element.indeterminate ? "mixed" : element.checked;
  const state = element.getAttribute("aria-checked") ?? element.getAttribute("aria-pressed");
  if (state === null) return kindOf(element) === "checkable" ? false : null;
  return state === "mixed" ? state : state === "true";
}

export function valueOf(element: Element): FieldValue | null {
  if (isTextField(element)) return { text: element.value, secret: isSecretField(element) };
  const text = plainValue(element);
  return text === null ? null : { text, secret: false };
}

/** What a text field or an editor holds. */
export function textIn(field: Element): string {
  return isTextField(field) ? field.value : readableText(field, true);
}

function plainValue(element: Element): string | string[] | null {
  if (element instanceof HTMLSelectElement) {
    return element.multiple ? [...element.selectedOptions].map((option) => option.value) : element.value;
  }
  if (
    element instanceof HTMLOutputElement ||
    element instanceof HTMLProgressElement ||
    element instanceof HTMLMeterElement
  ) {
    return String(element.value);
  }
  if (followsCaret(element)) return editContextText(element) ?? null;
  if (kindOf(element) === "rich" || ["combobox", "textbox"].includes(roleOf(element)))
    return readableText(element, true);
  return element.getAttribute("aria-valuenow");
}
