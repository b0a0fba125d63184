// Tells Node what this document copies, whether by the keys, by `execCommand` or by the Clipboard API.
import { CLIPBOARD_EVENTS as EVENTS, type ClipboardPart } from "../../clipboard/clipboard-api.ts";
import { focusedElement } from "../dom/tree.ts";
import { isTextField } from "../input/controls.ts";
import { tellNode } from "../input/tell-node.ts";

/** The markup that a selection needs around it to keep its look. */
const KEPT_AROUND = "a,b,strong,i,em,u,s,code,pre,mark,sub,sup,span,ul,ol,table,thead,tbody,tr";

interface Copy {
  event: ClipboardEvent;
  stop: AbortController;
  /** What the handlers have set, which counts if they cancel the event, and what is selected, which counts otherwise. */
  set: ClipboardPart[];
  selected: ClipboardPart[];
  /** The text that `selected` was made for. */
  selection?: string;
}

let copy: Copy | undefined;
let writes = 0;
/** What our own copy puts on the browser's clipboard. The page hears nothing of it. */
let staged: ClipboardPart[] | undefined;

/** Built in a document of its own, where no custom element starts and no picture loads. */
function markupOf(range: Range): string {
  const inert = document.implementation.createHTMLDocument();
  const copyOf = (node: Node): Node => {
    const twin = inert.importNode(node, false);
    if (twin instanceof Text) {
      const end = node === range.endContainer ? range.endOffset : undefined;
      twin.data = twin.data.slice(node === range.startContainer ? range.startOffset : 0, end);
    }
    for (const child of node.childNodes) if (range.intersectsNode(child)) twin.appendChild(copyOf(child));
    return twin;
  };
  let top = range.commonAncestorContainer;
  const isKept = (node: Node): boolean =>
    !(node instanceof Element) || (node.matches(KEPT_AROUND) && !node.hasAttribute("contenteditable"));
  while (isKept(top) && top.parentElement) top = top.parentElement;
  for (const child of top.childNodes) if (range.intersectsNode(child)) inert.body.append(copyOf(child));
  return inert.body.innerHTML;
}

function selectedParts({ type }: ClipboardEvent): ClipboardPart[] {
  const [selection, focus] = [getSelection(), focusedElement()];
  if (!selection || (type === "cut" && !focus?.matches(":read-write"))) return [];
  const range = selection.rangeCount > 0 ? selection.getRangeAt(0) : undefined;
  const shown = String(selection);
  // What is selected in a field lies outside every range.
  if (!range || range.collapsed) {
    const inField =
      focus && isTextField(focus) && focus.value.slice(focus.selectionStart ?? 0, focus.selectionEnd ?? 0);
    return shown || inField ? [{ type: "text/plain", data: inField || shown }] : [];
  }
  // The browser copies the letter case of the markup, and no no-break spaces.
  const text = shown.toLowerCase() === String(range).toLowerCase() ? String(range) : shown;
  return [
    { type: "text/plain", data: text.replaceAll("\u00a0", " ") },
    { type: "text/html", data: markupOf(range) },
  ];
}

function look(): void {
  const data = copy?.event.clipboardData;
  // The data can be read only while the event lasts.
  if (!copy || !data || copy.event.eventPhase === Event.NONE) return;
  copy.set = data.types.filter((type) => type !== "Files").map((type) => ({ type, data: data.getData(type) }));
  const selection = String(getSelection());
  if (selection !== copy.selection || selection === "") copy.selected = selectedParts(copy.event);
  copy.selection = selection;
}

function finish(): void {
  if (!copy) return;
  const { event, stop, set, selected } = copy;
  copy = undefined;
  stop.abort();
  const copied = event.defaultPrevented ? set : selected;
  if (copied.length > 0) tellNode({ copied });
}

function onCopy(event: ClipboardEvent): void {
  if (!event.isTrusted) return;
  if (staged) {
    event.stopImmediatePropagation();
    if (event.type !== "copy") return;
    for (const { type, data } of staged) event.clipboardData?.setData(type, data);
    return event.preventDefault();
  }
  if (event.type === "beforecopy") return;
  finish();
  copy = { event, stop: new AbortController(), set: [], selected: [] };
  const { signal } = copy.stop;
  look();
  // Any handler may be the last that the event reaches, so ours follow those of every element on its way.
  for (const place of event.composedPath())
    for (const capture of [true, false]) place.addEventListener(event.type, look, { capture, signal });
  addEventListener(event.type, finish, { signal });
  setTimeout(finish);
}

function onWriting(): void {
  writes++;
}

/** The page can send this event too, so its data is checked. */
function onWritten(event: Event): void {
  writes = Math.max(0, writes - 1);
  const parts: unknown = event instanceof CustomEvent && JSON.parse(String(event.detail));
  if (!Array.isArray(parts)) return;
  finish();
  tellNode({ copied: parts.map(({ type, data }: ClipboardPart) => ({ type: String(type), data: String(data) })) });
}

export function isCopying(): boolean {
  finish();
  return writes > 0;
}

/** Puts parts on the browser's own clipboard. It works only just after a key or a click. */
export function stage(parts: ClipboardPart[]): void {
  const field = focusedElement();
  const password = field instanceof HTMLInputElement && field.type === "password" ? field : undefined;
  const caret = password && ([password.selectionStart, password.selectionEnd] as const);
  staged = parts;
  // The browser copies nothing while the caret is in a password.
  if (caret) getSelection()?.removeAllRanges();
  document.execCommand("copy");
  if (caret) password.setSelectionRange(...caret);
  staged = undefined;
}

export function listenForCopies(): void {
  for (const type of ["beforecopy", "copy", "cut"]) addEventListener(type as "copy", onCopy, true);
  addEventListener(EVENTS.changed, look);
  addEventListener(EVENTS.writing, onWriting);
  addEventListener(EVENTS.written, onWritten);
}
