// Runs in a browser: shows a page of a trace as it was, in a frame that runs no script and asks nothing of the network.
import type { StoredPage, Trace, TracePage } from "../../dsl/index.ts";
import { PageBuilder } from "./build.ts";
import { sandbox } from "./frames.ts";

export interface Replayed {
  /** The element that a step's `element` names. It may be in an inner frame or a shadow root. */
  elementOf(id: string): Element | undefined;
}

/**
 * `frame` must be in a document and have the size of `page.viewport`. Each call gives it a new document, and the last
 * call wins. Its document's content security policy must allow `data:` for pictures and fonts.
 */
export async function replay(frame: HTMLIFrameElement, trace: Trace, page: TracePage): Promise<Replayed> {
  const stored = JSON.parse(trace.contents[page.document]?.data ?? "") as StoredPage;
  const builder = new PageBuilder(trace, stored);
  sandbox(frame);
  const [top] = stored.documents;
  const { style, inert } = frame;
  // A frame takes the preferred colour scheme from its element, and shows that element behind a page with no background.
  style.colorScheme = top?.media.includes("prefers-color-scheme: dark") ? "dark" : "light";
  style.backgroundColor = "Canvas";
  // A dialog that opens would take the reader's focus.
  frame.inert = true;
  frame.getBoundingClientRect();
  try {
    builder.build(frame, top);
  } finally {
    frame.inert = inert;
  }
  await builder.showPictures();
  builder.settle();
  return { elementOf: (id) => builder.elements.get(id) };
}
