// Focus, and the fields that take keys.
import type { NodeId, PageApi } from "../../model/page-api.ts";
import { coverOver, INERT } from "./aim.ts";
import { controlFor, FIELD_KINDS, isEnabled, isSecretField, isTextField, type TextField, textIn } from "./controls.ts";
import { bounded, markupOf } from "../dom/quoting.ts";
import { editorFedBy, ownText } from "../dom/editors.ts";
import { answered } from "../work/answered.ts";
import { guard } from "./guard.ts";
import { stopFollowing } from "./held-secrets.ts";
import { newLook } from "../dom/look.ts";
import { captionOf } from "../targets/names.ts";
import { attachedElement, DETACHED, idOf, onElement } from "../dom/nodes.ts";
import { isEditingHost, roleOf } from "../targets/roles.ts";
import { readableText } from "../dom/text.ts";
import { closest, contains, focusedElement } from "../dom/tree.ts";
import { isInert } from "../dom/visibility.ts";
import { nextFrame } from "../dom/waits.ts";

const SELECTION_TRIES = 5;

export function takeFocus(element: Element): boolean {
  const focusable = closest(element, isEditingHost) ?? element;
  const taker = element instanceof HTMLElement && element.isContentEditable ? focusable : element;
  if (taker instanceof HTMLElement || taker instanceof SVGElement) taker.focus();
  newLook();
  return contains(taker, focusedElement());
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
