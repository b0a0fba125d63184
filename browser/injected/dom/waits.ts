import type { LoadState } from "../../model/page-api.ts";
import { shadowRoots } from "./tree.ts";

/** Frames stop in a hidden tab and in a cross-site frame that is out of view. */
const FRAME_PATIENCE_MS = 100;
/** A busy machine can take far longer than that over one frame. */
const DRAWING_PATIENCE_MS = 500;
/** The first takes in a change. The third begins only when the browser has been handed the first. */
const FRAMES_UNTIL_DRAWN = 3;

/** False if no animation frame came in time. */
function frameWithin(ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => resolve(true));
    setTimeout(resolve, ms, false);
  });
}

export async function nextFrame(): Promise<void> {
  await frameWithin(FRAME_PATIENCE_MS);
}

export async function drawn(): Promise<void> {
  for (let frames = 0; frames < FRAMES_UNTIL_DRAWN && !document.hidden; frames++)
    if (!(await frameWithin(DRAWING_PATIENCE_MS))) return;
}

/** Only the browser knows what the frames of other sites around this one leave of it. */
export function intersectsViewport(element: Element): Promise<boolean> {
  return new Promise((resolve) => {
    const finish = (intersects: boolean): void => {
      observer.disconnect();
      resolve(intersects);
    };
    const observer = new IntersectionObserver((entries) =>
      finish(entries.some(({ intersectionRatio, isIntersecting }) => isIntersecting && intersectionRatio > 0)),
    );
    const hasBox = getComputedStyle(element).display !== "contents";
    for (const part of hasBox ? [element] : element.children) observer.observe(part);
    setTimeout(finish, DRAWING_PATIENCE_MS, false);
  });
}

export function changed(ms: number): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      observer.disconnect();
      clearTimeout(timer);
      resolve();
    };
    const observer = new MutationObserver(finish);
    const timer = setTimeout(finish, ms);
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  });
}

/** Asked of the document itself, so that it cannot be answered by another document's event. */
export async function loaded(state: LoadState): Promise<{ url: string }> {
  // `document.open` makes a loaded document "loading" again, with no event to follow; its timings stay.
  const [timing] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const firedAt = state === "load" ? timing?.loadEventEnd : timing?.domContentLoadedEventEnd;
  if (document.readyState !== "complete" && !firedAt) {
    await new Promise<unknown>((resolve) => {
      if (state === "domcontentloaded") addEventListener("DOMContentLoaded", resolve);
      // `pageshow` follows the page's own load handlers. A load that was stopped only becomes complete.
      addEventListener("pageshow", resolve, true);
      document.addEventListener("readystatechange", () => document.readyState === "complete" && setTimeout(resolve));
    });
  }
  return { url: location.href };
}

/** A longer animation, such as a toast's countdown, is not the page moving from one state to the next. */
const LONGEST_TRANSITION_MS = 2000;

export function isAnimating(): boolean {
  return [document, ...shadowRoots()]
    .flatMap((root) => root.getAnimations())
    .some(
      ({ playState, effect }) =>
        playState === "running" && Number(effect?.getComputedTiming().endTime) <= LONGEST_TRANSITION_MS,
    );
}
