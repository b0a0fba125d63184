// Whether an element is still. Watching it for two frames is slow, so that is done only when something is moving.
import { animationsEnded } from "./hurry.ts";
import { newLook } from "./look.ts";
import { closest, contains, parentOf } from "./tree.ts";
import { nextFrame } from "./waits.ts";

/** Scripts animate by writing styles at least this often. */
const QUIET_MS = 50;
/** A longer animation is judged by where the element is, not waited out. */
const WORTH_WAITING_MS = 3000;
const PAINT_ONLY =
  /color|opacity|shadow|background|outline|filter|fill|stroke|visibility|radius|zIndex|^(offset|computedOffset|easing|composite)$/i;
/** Showing, hiding and colouring by inline style is no motion. */
const GEOMETRY =
  /left|top|right|bottom|inset|width|height|size|margin|padding|flex-|grid-|transform|translate|scale|rotate|--/;
const MOVES_ITSELF_ONLY = /^(transform|translate|rotate|scale)/;

let lastStir = -Infinity;
const stir = (): void => void (lastStir = performance.now());
const styleWrites = new MutationObserver((writes) => {
  const places = ({ target, attributeName }: MutationRecord): boolean =>
    attributeName !== "style" || (target instanceof Element && GEOMETRY.test(target.getAttribute("style") ?? ""));
  if (writes.some(places)) stir();
});
const watched = new WeakSet<Node>();

let scrolls = 0;

function noteScroll(): void {
  scrolls++;
  stir();
}

export async function scrollEnded(quietFrames: number): Promise<void> {
  for (let quiet = 0, frames = 0; quiet < quietFrames && frames < 60; frames++) {
    const before = scrolls;
    await nextFrame();
    quiet = scrolls === before ? quiet + 1 : 0;
  }
}

function watch(root: Node): void {
  watched.add(root);
  styleWrites.observe(root, { subtree: true, attributeFilter: ["style", "transform"] });
  root.addEventListener("scroll", noteScroll, { capture: true, passive: true });
}

export function watchForMotion(): void {
  watch(document);
}

function rootsAround(element: Element): (Document | ShadowRoot)[] {
  const roots = new Set<Document | ShadowRoot>();
  for (let inner: Element | null = element; inner; inner = parentOf(inner))
    roots.add(inner.getRootNode() as Document | ShadowRoot);
  return [...roots];
}

/** `carried`: an animation of the element or an ancestor will soon have moved it. `maybe`: something might be moving it. */
function motionOf(element: Element): "carried" | "maybe" | "none" {
  let motion: "maybe" | "none" = "none";
  for (const root of rootsAround(element)) {
    if (!watched.has(root)) {
      watch(root);
      stir();
    }
    for (const { effect, playState } of root.getAnimations()) {
      if (playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target) continue;
      const moving = effect
        .getKeyframes()
        .flatMap(Object.keys)
        .filter((property) => !PAINT_ONLY.test(property));
      if (moving.length === 0) continue;
      const carries = !effect.pseudoElement && contains(effect.target, element);
      const { endTime, localTime } = effect.getComputedTiming();
      if (carries && Number(endTime) - Number(localTime) < WORTH_WAITING_MS) return "carried";
      if (carries || moving.some((property) => !MOVES_ITSELF_ONLY.test(property))) motion = "maybe";
    }
  }
  return performance.now() - lastStir < QUIET_MS || lastFrameMissed(element) ? "maybe" : motion;
}

/** On a busy machine an animation's last write can be long ago; an element placed by inline style is suspect for longer. */
function lastFrameMissed(element: Element): boolean {
  const placedByScript = (ancestor: Element): boolean =>
    /\b(left|top|transform|translate|margin)/.test(ancestor.getAttribute("style") ?? "");
  return performance.now() - lastStir < 10 * QUIET_MS && closest(element, placedByScript) !== null;
}

function boxOf(element: Element): string {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x, y, width, height].map((edge) => edge.toFixed(1)).join();
}

/** With `scrolled`, always watches: scroll handlers run at the next frame, and may move things. */
export async function isStill(element: Element, scrolled = false): Promise<boolean> {
  const ending = animationsEnded();
  if (ending) await ending.then(newLook);
  const motion = motionOf(element);
  if (motion === "carried") return false;
  if (motion === "none" && !scrolled) return true;
  const before = boxOf(element);
  for (let frames = 0; frames < 2 && boxOf(element) === before; frames++) await nextFrame();
  newLook();
  return boxOf(element) === before;
}
