// Whether the page accepts files that are dragged over it.
import type { PageApi } from "../../model/page-api.ts";
import { fileOf } from "../dom/files.ts";
import { elementAt } from "../dom/tree.ts";
import { nextFrame } from "../dom/waits.ts";

let watch: { stop: AbortController; over?: { event: DragEvent; isNative: boolean }; isDropped?: boolean } | undefined;

const targetOf = (event: Event): Element | undefined => event.composedPath().find((part) => part instanceof Element);
const isFileInput = (element: Element | undefined): boolean => element?.matches("input[type=file i]:enabled") === true;

/** These take a drop without a word from the page. */
const takesDrop = (element: Element | undefined): boolean =>
  isFileInput(element) || element?.matches(":read-write") === true;

export const watchDrop: PageApi["watchDrop"] = (isOn) => {
  watch?.stop.abort();
  if (!isOn) return void (watch = undefined);
  const own: NonNullable<typeof watch> = (watch = { stop: new AbortController() });
  const { signal } = own.stop;
  const first = { capture: true, signal };
  addEventListener("dragover", (event) => (own.over = { event, isNative: takesDrop(targetOf(event)) }), first);
  addEventListener("drop", () => (own.isDropped = true), first);
  // Left to itself, the browser opens a file that nothing took.
  addEventListener("drop", (event) => isFileInput(targetOf(event)) || event.preventDefault(), { signal });
};

export const dropSigns: PageApi["dropSigns"] = () => {
  const { over, isDropped = false } = watch ?? {};
  const isRefused = over?.event.dataTransfer?.dropEffect === "none";
  return { isAccepted: over !== undefined && (over.event.defaultPrevented ? !isRefused : over.isNative), isDropped };
};

export const dropFiles: PageApi["dropFiles"] = async ({ x, y }, contents) => {
  const dataTransfer = new DataTransfer();
  for (const content of contents) dataTransfer.items.add(fileOf(content));
  const init = { dataTransfer, clientX: x, clientY: y, bubbles: true, cancelable: true, composed: true };
  const isCancelled = (type: string): boolean => elementAt(x, y)?.dispatchEvent(new DragEvent(type, init)) === false;
  isCancelled("dragenter");
  await nextFrame();
  const isAccepted = isCancelled("dragover") || elementAt(x, y)?.matches(":read-write") === true;
  isCancelled(isAccepted ? "drop" : "dragleave");
  return isAccepted;
};
