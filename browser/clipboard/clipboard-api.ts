// Every tab of a browser shares one clipboard, and a visible browser shares it with the whole machine. So each test keeps
// its own in Node: what its pages copy is reported there, and they are given only that back. Shared with the injected code.

/** One form of what was copied. `data` is a text, or base64 for a picture. */
export interface ClipboardPart {
  type: string;
  data: string;
}

/** A test's clipboard, which all its users and tabs share. */
export interface TestClipboard {
  parts: ClipboardPart[];
}

export type ClipboardReport = { copied: ClipboardPart[] } | { readsClipboard: true };

export const isPicture = (type: string): boolean => type === "image/png";

export const clipboardText = (parts: ClipboardPart[]): string =>
  parts.find(({ type }) => type === "text/plain")?.data ?? "";

/** Events on the window, by which the page's own world and ours talk. */
export const CLIPBOARD_EVENTS = {
  /** The Clipboard API has begun a write, and has ended it with these parts or with none. */
  writing: "snapref-clipboard-writing",
  written: "snapref-clipboard-written",
  /** A handler of a copy has set data. */
  changed: "snapref-clipboard-changed",
  /** The Clipboard API wants the parts, and gets them. */
  reading: "snapref-clipboard-reading",
  read: "snapref-clipboard-read",
  /** A handler of a paste wants its data. We fill this event's own, and cancel it. */
  pasting: "snapref-clipboard-pasting",
} as const;
