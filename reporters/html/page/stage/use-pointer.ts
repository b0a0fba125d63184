import { useLayoutEffect, useState } from "preact/hooks";
import type { ReplayedTab } from "./replayed-tab.ts";

/** Follows the pointer over a replayed page. Returns the element under it, and renders again when the page scrolls. */
export function usePointer(tab: ReplayedTab | undefined, onPick: (element: Element) => void): Element | undefined {
  const [pointed, setPointed] = useState<Element>();
  const [, setScrolls] = useState(0);
  useLayoutEffect(() => {
    if (!tab) return undefined;
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    const elementOf = (event: Event): Element => tab.meantBy(event.composedPath()[0] as Element);
    for (const page of tab.documents) {
      page.addEventListener("pointerover", (event) => setPointed(elementOf(event)), options);
      page.addEventListener("pointerout", () => setPointed(undefined), options);
      page.addEventListener("scroll", () => setScrolls((scrolls) => scrolls + 1), options);
      // The focus stays in the report, and with it the keys and the clipboard.
      page.addEventListener("mousedown", (event) => event.preventDefault(), options);
      // A disabled control gets no click, and a screen reader sends nothing else.
      page.addEventListener("pointerup", (event) => event.button === 0 && onPick(elementOf(event)), options);
      page.addEventListener("click", (event) => event.detail === 0 && onPick(elementOf(event)), options);
    }
    return () => {
      listening.abort();
      setPointed(undefined);
    };
  }, [tab]);
  return pointed;
}
