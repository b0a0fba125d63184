// Focus, and the fields whose value is set whole.
import { collapseSpace } from "../../../base/text.ts";
import type { NodeId, NotReady, PageApi } from "../../model/page-api.ts";
import { coverOver, INERT } from "./aim.ts";
import { controlFor, FIELD_KINDS, isEnabled, isSecretField, isTextField, type TextField, textIn } from "./controls.ts";
import { bounded, markupOf } from "../targets/describe.ts";
import { editorFedBy, ownText } from "../dom/editors.ts";
import { answered } from "./effects.ts";
import { guard } from "./guard.ts";
import { stopFollowing } from "./held-secrets.ts";
import { newLook } from "../dom/look.ts";
import { captionOf } from "../targets/names.ts";
import { attachedElement, DETACHED, idOf, onElement } from "../dom/nodes.ts";
import { isEditingHost, roleOf } from "../targets/roles.ts";
import { readableText } from "../dom/text.ts";
import { closest, contains, focusedElement, parentOf, referencedBy, subtree } from "../dom/tree.ts";
import { isInert, isVisible } from "../dom/visibility.ts";
import { nextFrame } from "../dom/waits.ts";

const SELECTION_TRIES = 5;

function takeFocus(element: Element): boolean {
  const focusable = closest(element, isEditingHost) ?? element;
  const taker = element instanceof HTMLElement && element.isContentEditable ? focusable : element;
  if (taker instanceof HTMLElement || taker instanceof SVGElement) taker.focus();
  newLook();
  return contains(taker, focusedElement());
}

function announceChange(element: Element): void {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

export const focus: PageApi["focus"] = onElement((target, forKeys: boolean) => {
  const element = controlFor(target, [...FIELD_KINDS, "select", "checkable"], target.shadowRoot !== null);
  if (!isEnabled(element)) return { notReady: "is disabled" };
  if (isInert(element)) return INERT;
  const cover = forKeys && !contains(element, focusedElement()) && coverOver(element);
  if (cover) return cover;
  const identity = { role: roleOf(element), name: bounded(captionOf(element)), secret: isSecretField(element) };
  const hasFocus = takeFocus(element);
  // Keys for a frame's element go to the document inside it, where this guard would never see them.
  const guarded = forKeys && hasFocus && !focusedElement()?.matches("iframe,frame,object,embed");
  if (guarded) guard("keys", idOf(element));
  return { focused: hasFocus, guarded, ...identity };
});

export function focused(): { node: NodeId; secret: boolean; takesText: boolean; text: string } | null {
  const element = focusedElement();
  if (!element || !document.hasFocus() || element.matches("iframe,frame")) return null;
  // Any other element that can have the focus, such as a canvas or a closed shadow root's host, may read the keys itself.
  const isPlain = element.matches(
    "body, html, a[href], button, summary, dialog, input:is([type=button], [type=submit], [type=reset], [type=checkbox], [type=radio])",
  );
  const takesText = !isPlain || element.matches(":read-write");
  return {
    node: idOf(element),
    secret: isSecretField(element),
    takesText,
    text: isTextField(element) ? element.value : "",
  };
}

function selectContent(element: Element, append: boolean): void {
  if (isTextField(element)) element.select();
  else getSelection()?.selectAllChildren(element);
  if (!append) return;
  if (isTextField(element)) moveToEnd(element);
  else getSelection()?.modify("move", "forward", "character");
}

function moveToEnd(field: TextField): void {
  const { value, selectionStart } = field;
  if (selectionStart !== null) return field.setSelectionRange(value.length, value.length);
  // Email and number fields have no setSelectionRange. In Firefox the document's selection does not reach into them either.
  if (!CSS.supports("-moz-appearance: none")) return getSelection()?.modify("move", "forward", "documentboundary");
  field.value = "";
  field.value = value;
}

/** An editor that is still drawing its focused state may put its own selection back. */
async function selectUntilItHolds(editor: Element, append: boolean): Promise<void> {
  const selected = (): string => String(getSelection()).trim();
  for (let tries = 0; tries < SELECTION_TRIES; tries++) {
    selectContent(editor, append);
    const ours = selected();
    await nextFrame();
    await nextFrame();
    if (selected() === ours) return;
  }
}

const drawingOf = (editor: Element): string => ownText(editor) ?? readableText(editor, true);

export const beginTyping: PageApi["beginTyping"] = async (node, append) => {
  const element = attachedElement(node);
  if (!element) return DETACHED;
  const hasFocus = takeFocus(element);
  if (!element.isConnected) return DETACHED;
  if (!hasFocus) return { focusOn: markupOf(focusedElement() ?? document.documentElement) };
  stopFollowing(node);
  const before = textIn(element);
  const editor = editorFedBy(element);
  if (editor) {
    guard("keys", node);
    const mayBeMac = /Mac|iPhone|iPad/.test(navigator.platform + navigator.userAgent);
    return { before, editor: { drawing: drawingOf(editor), isBare: editor === element, mayBeMac } };
  }
  if (isTextField(element)) {
    selectContent(element, append);
    // Input masks move the caret a moment after the focus.
    guard("keys", node, before ? () => selectContent(element, append) : undefined);
    return { before };
  }
  // An editor keeps its own selection: it restores that after the focus, and learns of ours by an event that comes later.
  await nextFrame();
  await nextFrame();
  if (before) await selectUntilItHolds(element, append);
  guard("keys", node);
  return { before };
};

export const editorDrawing: PageApi["editorDrawing"] = async (node) => {
  // An editor may ask for its frame only after ours.
  await nextFrame();
  await answered();
  const field = attachedElement(node);
  const editor = field && editorFedBy(field);
  return editor ? drawingOf(editor) : DETACHED;
};

export const laterValue: PageApi["laterValue"] = async (node) => {
  await answered();
  return onElement(textIn)(node);
};

export const paste: PageApi["paste"] = onElement((field, text: string) => {
  const event = new ClipboardEvent("paste", {
    clipboardData: new DataTransfer(),
    bubbles: true,
    cancelable: true,
    composed: true,
  });
  // Firefox gives the event a DataTransfer of its own in place of ours.
  event.clipboardData?.setData("text/plain", text);
  return focusedElement() === field && !field.dispatchEvent(event);
});

export const setPicker: PageApi["setPicker"] = onElement((element, text: string) => {
  if (!(element instanceof HTMLInputElement)) return DETACHED;
  // A twin shows what the browser makes of the text, so that a refused one leaves the field as it was.
  const twin = element.cloneNode() as HTMLInputElement;
  twin.value = text.trim();
  const plain = (value: string): string =>
    value
      .trim()
      .toLowerCase()
      .replace(" ", "t")
      .replace(/(\d\d:\d\d):00$/, "$1");
  const accepted =
    element.type === "range"
      ? text.trim() !== "" && Number(twin.value) === Number(text)
      : plain(twin.value) === plain(text);
  if (!accepted) return { accepted, value: twin.value };
  takeFocus(element);
  element.value = twin.value;
  announceChange(element);
  return { accepted, value: twin.value };
});

const OPTION_KEYS = {
  value: (option: HTMLOptionElement): string => option.value,
  label: (option: HTMLOptionElement): string => collapseSpace(option.label),
};

export const selection: PageApi["selection"] = onElement((element, by: "label" | "value") => {
  if (!(element instanceof HTMLSelectElement)) return DETACHED;
  const options = [...element.selectedOptions];
  // A prompt may have any value, so only its place or its being out of reach tells it from a choice.
  const isPrompt = ({ index, disabled, hidden }: HTMLOptionElement): boolean =>
    index === 0 || disabled || hidden !== false;
  return { selected: options.map(OPTION_KEYS[by]), mayBePrompt: options.every(isPrompt) };
});

export const selectOptions: PageApi["selectOptions"] = onElement((element, by: "label" | "value", wanted: string[]) => {
  if (!(element instanceof HTMLSelectElement)) return DETACHED;
  if (wanted.length !== 1 && !element.multiple) return { notReady: `takes one option, not ${wanted.length}` };
  const all = [...element.options];
  const keyOf = OPTION_KEYS[by];
  const chosen: HTMLOptionElement[] = [];
  for (const key of wanted) {
    const named = all.filter((option) => keyOf(option) === (by === "value" ? key : collapseSpace(key)));
    const usable = named.filter((option) => !option.matches(":disabled"));
    const problem = (what: string, detail: string): NotReady => ({
      notReady: `has ${what} with the ${by}`,
      detail: JSON.stringify(key) + detail,
    });
    if (named.length === 0)
      return problem(
        "no option",
        `; it has ${bounded(all.map((option) => JSON.stringify(keyOf(option))).join(", ")) || "none"}`,
      );
    if (usable.length !== 1)
      return problem(usable.length === 0 ? "only a disabled option" : `${usable.length} options`, "");
    chosen.push(...usable);
  }
  takeFocus(element);
  for (const option of all) if (element.multiple || chosen.includes(option)) option.selected = chosen.includes(option);
  const keys = chosen.map(keyOf);
  announceChange(element);
  const selected = [...element.selectedOptions].map(keyOf);
  return {
    selected,
    kept:
      !element.isConnected ||
      (keys.every((key) => selected.includes(key)) && selected.every((key) => keys.includes(key))),
  };
});

export const popupOf: PageApi["popupOf"] = onElement((element) => {
  const lists =
    roleOf(element) === "listbox"
      ? [element]
      : [...referencedBy(element, "aria-controls"), ...referencedBy(element, "aria-owns")];
  const filled = [...new Set(lists)].filter((list) => subtree(list).some((part) => roleOf(part) === "option"));
  const beside = filled.length === 1 && filled[0] && !isVisible(filled[0]) ? parentOf(filled[0]) : null;
  const drawn = beside && isVisible(beside) && !contains(beside, element) && element.ariaExpanded === "true";
  return drawn ? { nodes: [idOf(beside)], plain: true } : { nodes: filled.map(idOf) };
});

export const fileInput: PageApi["fileInput"] = onElement((element) => {
  const input = controlFor(element, ["file"], false);
  if (!(input instanceof HTMLInputElement) || input.type !== "file")
    return { node: null, multiple: true, enabled: true };
  return { node: idOf(input), multiple: input.multiple, enabled: isEnabled(input) };
});
