// Gives this document its test's clipboard. A paste is the browser's own, of what we put on its clipboard at the key. If
// another test copies in between, the browser's insertion is stopped and we make it ourselves.
import {
  CLIPBOARD_EVENTS as EVENTS,
  type ClipboardPart,
  isPicture,
  clipboardText,
} from "../../clipboard/clipboard-api.ts";
import type { PageApi } from "../../model/page-api.ts";
import { focusedElement } from "../dom/tree.ts";
import { fileOf } from "../dom/files.ts";
import { tellNode } from "../input/tell-node.ts";
import { isCopying, listenForCopies, stage } from "./copying.ts";

interface Offer {
  parts: ClipboardPart[];
  stop: AbortController;
  hasPasted?: boolean;
  /** Shift was down, which pastes without formatting. */
  isPlain?: boolean;
  /** The browser has announced its insertion, and has not made it yet. */
  announced?: InputEvent;
  /** While we insert, what has changed. */
  changed?: EventTarget[];
}

let offer: Offer | undefined;
let isReading = false;

const withoutReturns = (text: string): string => text.replace(/\r\n?/g, "\n");

/** A script cannot copy a picture, so it goes as markup. */
function asTexts(parts: ClipboardPart[]): ClipboardPart[] {
  const picture = parts.find(({ type }) => isPicture(type));
  const texts = parts.filter((part) => part !== picture);
  if (!picture || texts.some(({ type }) => type === "text/html")) return texts;
  return [...texts, { type: "text/html", data: `<img src="data:${picture.type};base64,${encodeURI(picture.data)}">` }];
}

function fill(transfer: DataTransfer, { parts, isPlain }: Offer): DataTransfer {
  for (const { type, data } of parts.filter((part) => !isPlain || part.type === "text/plain"))
    if (isPicture(type)) transfer.items.add(fileOf({ name: "image.png", type, base64: data }));
    else transfer.setData(type, data);
  return transfer;
}

const isOurText = (text: string, { parts }: Offer): boolean =>
  withoutReturns(text) === withoutReturns(clipboardText(parts));

function isOurs(transfer: DataTransfer, own: Offer): boolean {
  const { parts, isPlain } = own;
  const hasMarkup = !isPlain && asTexts(parts).some(({ type }) => type === "text/html");
  return (
    clipboardText(parts) !== "" &&
    isOurText(transfer.getData("text/plain"), own) &&
    transfer.types.includes("text/html") === hasMarkup
  );
}

function stop(event: Event): void {
  event.stopImmediatePropagation();
  event.preventDefault();
}

/** The editing commands send an `input` for each line. The page hears one instead, as from any paste. */
function insert(own: Offer, takesMarkup: boolean): void {
  const markup = takesMarkup && !own.isPlain && asTexts(own.parts).find(({ type }) => type === "text/html")?.data;
  const text = withoutReturns(clipboardText(own.parts));
  const changed: EventTarget[] = (own.changed = []);
  if (markup || text) document.execCommand(markup ? "insertHTML" : "insertText", false, markup || text);
  own.changed = undefined;
  changed[0]?.dispatchEvent(pasteInput("input", own, takesMarkup));
}

function pasteInput(type: "beforeinput" | "input", own: Offer, takesMarkup: boolean): InputEvent {
  const given = takesMarkup ? { dataTransfer: fill(new DataTransfer(), own) } : { data: clipboardText(own.parts) };
  const cancelable = type === "beforeinput";
  return new InputEvent(type, { ...given, inputType: "insertFromPaste", bubbles: true, cancelable, composed: true });
}

function beforeInput(event: InputEvent, own: Offer): void {
  if (!event.isTrusted || event.inputType !== "insertFromPaste") return;
  const { dataTransfer, data } = event;
  if (dataTransfer ? isOurs(dataTransfer, own) : data && isOurText(data, own)) {
    own.announced = event;
    return void setTimeout(makeUpForInsertion);
  }
  stop(event);
  const takesMarkup = dataTransfer !== null;
  if (event.composedPath()[0]?.dispatchEvent(pasteInput("beforeinput", own, takesMarkup))) insert(own, takesMarkup);
}

/** Comes when the browser has read its clipboard for the last time. An editor's data reads as empty after a change. */
function beforeInsertion(event: TextEvent, own: Offer): void {
  if (!event.isTrusted || !own.announced) return;
  const transfer = own.announced.dataTransfer;
  if (transfer ? isOurs(transfer, own) : isOurText(event.data, own)) own.announced = undefined;
  else stop(event);
}

/** The browser also gives up by itself, if its clipboard changes while it reads. */
function makeUpForInsertion(): void {
  const event = offer?.announced;
  if (!offer || !event) return;
  offer.announced = undefined;
  if (!event.defaultPrevented) insert(offer, event.dataTransfer !== null);
}

export const offerPaste: PageApi["offerPaste"] = (parts) => {
  makeUpForInsertion();
  offer?.stop.abort();
  offer = undefined;
  if (!parts) return false;
  const own: Offer = (offer = { parts, stop: new AbortController() });
  const first = { capture: true, signal: own.stop.signal };
  const onKey = ({ isTrusted, code, shiftKey }: KeyboardEvent): void => {
    if (!isTrusted || (code !== "KeyV" && code !== "Insert")) return;
    own.isPlain = code === "KeyV" && shiftKey;
    stage(asTexts(parts));
  };
  const onAsked = (event: Event): void => {
    if (!own.hasPasted || !(event instanceof ClipboardEvent) || !event.clipboardData) return;
    fill(event.clipboardData, own);
    event.preventDefault();
  };
  listenForClipboard();
  addEventListener("keydown", onKey, first);
  addEventListener(EVENTS.pasting, onAsked, first);
  addEventListener("keyup", makeUpForInsertion, first);
  return document.hasFocus() && !focusedElement()?.matches("iframe,frame");
};

export const hasPasted = (): boolean => offer?.hasPasted === true;

function onPaste(event: Event): void {
  if (offer && event.isTrusted) offer.hasPasted = true;
}

function onInput(event: Event): void {
  if (offer && event instanceof InputEvent) beforeInput(event, offer);
  else if (offer) beforeInsertion(event as TextEvent, offer);
}

function afterInput(event: Event): void {
  if (offer) offer.announced = undefined;
  if (!offer?.changed) return;
  offer.changed.push(...event.composedPath().slice(0, 1));
  event.stopImmediatePropagation();
}

/** The page can send this event too, so the browser is asked once more whether it may read. */
function onReading(event: Event): void {
  event.preventDefault();
  isCopying();
  navigator.clipboard.readText().then(
    () => {
      isReading = true;
      tellNode({ readsClipboard: true });
    },
    () => answer([]),
  );
}

function answer(parts: ClipboardPart[]): void {
  dispatchEvent(new CustomEvent(EVENTS.read, { detail: JSON.stringify(parts) }));
}

export const answerRead: PageApi["answerRead"] = (parts) => {
  if (isReading) answer(parts);
  isReading = false;
};

/** Runs before the page's scripts, so that these listeners come first. `document.open` removes them. */
export function listenForClipboard(): void {
  listenForCopies();
  addEventListener("paste", onPaste, true);
  for (const type of ["beforeinput", "textInput"]) addEventListener(type, onInput, true);
  addEventListener("input", afterInput, true);
  addEventListener(EVENTS.reading, onReading);
}
