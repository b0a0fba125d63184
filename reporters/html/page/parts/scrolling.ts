/** Brings an element into sight in the panel that scrolls it. Unlike `scrollIntoView`, it leaves the window alone. */
export function revealIn(panel: Element | null, element: Element | null | undefined): void {
  if (!panel || !element) return;
  const [outer, inner] = [panel.getBoundingClientRect(), element.getBoundingClientRect()];
  if (inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1) return;
  panel.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 2;
}

/** Brings an element of a replayed page into sight there, and leaves the window where it is. */
export function revealInFrame(element: Element | undefined): void {
  if (!element) return;
  const [x, y] = [scrollX, scrollY];
  const [{ top, bottom }, room] = [
    element.getBoundingClientRect(),
    element.ownerDocument.defaultView?.innerHeight ?? 0,
  ];
  // At the edge, a fixed header could cover it.
  const isCentred = (top < 0 || bottom > room) && bottom - top < room;
  element.scrollIntoView({ block: isCentred ? "center" : "nearest", inline: "nearest" });
  scrollTo(x, y);
}
