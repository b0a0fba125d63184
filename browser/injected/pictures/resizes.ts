// Keeps from the page the resizes that only a picture causes.

/** Set from just before a picture until the viewport is seen to have another size than it had then. */
let hiddenResizes: { size: string; isPosing: boolean } | undefined;

const viewportSize = (): string => `${innerWidth}x${innerHeight}`;

function swallowResize(event: Event): void {
  if (!hiddenResizes || !event.isTrusted) return;
  if (hiddenResizes.isPosing || hiddenResizes.size === viewportSize()) event.stopImmediatePropagation();
  else hiddenResizes = undefined;
}

/** Runs before the page's scripts, so that these listeners come first. */
export function listenForResizes(): void {
  addEventListener("resize", swallowResize, true);
  visualViewport?.addEventListener("resize", swallowResize, true);
}

/** To draw beyond the viewport, Chrome shrinks it for a moment. The last event of that may come after the picture. */
export function hideResizes(isPosing: boolean): void {
  hiddenResizes = { size: (!isPosing && hiddenResizes?.size) || viewportSize(), isPosing };
}
