// Shows a page of a trace in an empty tab, where `snapref trace` reads it as it would read the live page.
import type { Trace, TracePage } from "../../dsl/index.ts";
import { replay, type Replayed } from "./replay.ts";

async function showTracePage(trace: Trace, page: TracePage): Promise<Replayed> {
  const frame = document.createElement("iframe");
  frame.style.cssText = `position:fixed;inset:0;border:0;width:${page.viewport.width}px;height:${page.viewport.height}px`;
  document.body.replaceChildren(frame);
  return replay(frame, trace, page);
}

Object.assign(globalThis, { showTracePage });
