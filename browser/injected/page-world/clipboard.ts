// Runs among the page's own JavaScript. It tells our world what the page copies, and gives the page only what its own test
// has copied. The browser's functions are still called, so that they refuse what they would refuse.
import {
  CLIPBOARD_EVENTS as EVENTS,
  type ClipboardPart,
  isPicture,
  clipboardText,
} from "../../clipboard/clipboard-api.ts";
import { apply, dispatch, listen, parse, real, stringify, watch } from "./work/natives.ts";

const INSTALLED = Symbol.for("snapref.clipboard");

/** False if our world cancelled it. */
const send = (event: Event): boolean => apply(dispatch, window, [event]) as boolean;
const tell = (type: string, detail?: unknown): boolean =>
  send(new real.CustomEvent(type, { detail: stringify(detail ?? null), cancelable: true }));

async function partOf(item: ClipboardItem, type: string): Promise<ClipboardPart> {
  const blob = await item.getType(type);
  if (!isPicture(type)) return { type, data: await blob.text() };
  const bytes = new Uint8Array(await blob.arrayBuffer());
  return { type, data: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
}

async function write(native: () => unknown, copied: () => Promise<ClipboardPart[]> | ClipboardPart[]): Promise<void> {
  const hasGesture = navigator.userActivation.isActive;
  let parts: ClipboardPart[] | undefined;
  tell(EVENTS.writing);
  try {
    try {
      await native();
    } catch (error) {
      // Chrome lets a page write after a click. Its headless shell has no such rule, and denies every permission.
      if (!hasGesture || !String(error).includes("Write permission denied")) throw error;
    }
    parts = await copied();
  } finally {
    tell(EVENTS.written, parts);
  }
}

/** Once the browser has allowed the read. What it gave may be another test's. */
async function read(native: unknown): Promise<ClipboardPart[]> {
  await native;
  return new Promise((resolve) => {
    const onAnswer = ({ detail }: CustomEvent<string>): void => resolve(parse(detail) as ClipboardPart[]);
    apply(listen, window, [EVENTS.read, onAnswer, { once: true }]);
    if (tell(EVENTS.reading)) resolve([]);
  });
}

function itemsOf(parts: ClipboardPart[]): ClipboardItem[] {
  const blobs = parts
    .filter(({ type }) => ClipboardItem.supports(type))
    .map(({ type, data }): [string, Blob] => {
      const content = isPicture(type) ? Uint8Array.from(atob(data), (character) => character.charCodeAt(0)) : data;
      return [type, new Blob([content], { type })];
    });
  return blobs.length > 0 ? [new ClipboardItem(Object.fromEntries(blobs))] : [];
}

/** The browser reads a paste's data only when it is asked for, and by then another test may have replaced it. */
function replacePasted<Paste extends Event>(owner: Paste, name: string, isPaste: (event: Paste) => boolean): void {
  const descriptor = Object.getOwnPropertyDescriptor(owner, name);
  const native = descriptor && (Reflect.get(descriptor, "get") as () => DataTransfer | null);
  if (!native) return;
  const own = new WeakMap<Event, DataTransfer>();
  const get = new Proxy(native, {
    apply(_, event: Paste) {
      const given = apply(native, event, []);
      if (!given || !event.isTrusted || !isPaste(event)) return given;
      const asking = new ClipboardEvent(EVENTS.pasting, { clipboardData: new DataTransfer(), cancelable: true });
      if (!own.has(event) && !send(asking) && asking.clipboardData) own.set(event, asking.clipboardData);
      return own.get(event) ?? given;
    },
  });
  Object.defineProperty(owner, name, { ...descriptor, get });
}

if (!Object.hasOwn(DataTransfer, INSTALLED)) {
  Object.defineProperty(DataTransfer, INSTALLED, { value: true });
  // A page that is not served securely has no Clipboard API.
  const api = (globalThis.Clipboard as typeof Clipboard | undefined)?.prototype;
  watch(api, "writeText", (call, args) =>
    write(
      () => call(args),
      () => [{ type: "text/plain", data: String(args[0]) }],
    ),
  );
  watch(api, "write", (call, args) =>
    write(
      () => call(args),
      () =>
        Promise.all([...(args[0] as ClipboardItem[])].flatMap((item) => item.types.map((type) => partOf(item, type)))),
    ),
  );
  watch(api, "readText", (call, args) => read(call(args)).then(clipboardText));
  watch(api, "read", (call, args) => read(call(args)).then(itemsOf));
  // A handler may keep the event from reaching any listener of ours.
  watch(DataTransfer.prototype, "setData", (call, args) => {
    call(args);
    tell(EVENTS.changed);
  });
  replacePasted(ClipboardEvent.prototype, "clipboardData", ({ type }) => type === "paste");
  replacePasted(InputEvent.prototype, "dataTransfer", ({ inputType }) => inputType === "insertFromPaste");
}
