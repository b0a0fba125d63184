// Under `--fast`, ends CSS animations and transitions as they begin. The browser then fires their events as usual.
// Speeding the document's timeline up would be simpler, but scripts read their time from it in each animation frame.
import { newLook } from "./look.ts";
import { shadowRoots } from "./tree.ts";
import { nextFrame } from "./waits.ts";

const SWEEP_MS = 250;
/** On a large page sweeps come less often, down to one a second, to take only this share of the time. */
const SWEEP_SHARE = 0.01;

let isOn = false;
/** Resolves once the page has had the events of what was last ended. */
let ending: Promise<void> | undefined;

/** Spinners go on, and so does what is paused, follows the scrolling, or is a script's own animation. */
function canFinish(animation: Animation): boolean {
  return (
    (animation instanceof CSSTransition || animation instanceof CSSAnimation) &&
    animation.playState === "running" &&
    animation.playbackRate !== 0 &&
    animation.timeline === document.timeline &&
    Number.isFinite(animation.effect?.getComputedTiming().endTime)
  );
}

/** Their events come at the start of the next frame. From within a frame, that is the second that calls back. */
function finishIn(root: Document | ShadowRoot, frames: 1 | 2): void {
  const running = root.getAnimations().filter(canFinish);
  if (running.length === 0) return;
  for (const animation of running) animation.finish();
  const own: Promise<void> = (frames === 1 ? nextFrame() : nextFrame().then(nextFrame)).then(() => {
    if (ending === own) ending = undefined;
  });
  ending = own;
}

/** The roots that were looked through in this frame. Hundreds of rows may begin to move at once. */
const done = new Set<Node>();

function onStart(event: Event): void {
  const { target } = event;
  const root = target instanceof Element ? target.getRootNode() : document;
  if (!event.isTrusted || done.has(root) || !(root instanceof Document || root instanceof ShadowRoot)) return;
  if (done.size === 0) void nextFrame().then(() => done.clear());
  done.add(root);
  finishIn(root, 2);
}

function listen(root: Window | ShadowRoot): void {
  for (const type of ["transitionrun", "animationstart"]) root.addEventListener(type, onStart, true);
}

/** For the steps that wait without looking for an element, as for a title or an address. */
function sweep(): void {
  const began = performance.now();
  newLook();
  hurry();
  newLook();
  setTimeout(sweep, Math.min(Math.max(SWEEP_MS, (performance.now() - began) / SWEEP_SHARE), 4 * SWEEP_MS));
}

export function finishAnimationsAtOnce(): void {
  if (isOn) return;
  isOn = true;
  listen(window);
  setTimeout(sweep, SWEEP_MS);
}

/** No event tells of an animation in its delay, or leaves its shadow root, so each look at the page ends those. */
export function hurry(): void {
  if (!isOn) return;
  finishIn(document, 1);
  for (const root of shadowRoots()) {
    listen(root);
    finishIn(root, 1);
  }
}

/** A page acts on the end of an animation, as by moving the focus, and a step must not come before that. */
export function animationsEnded(): Promise<void> | undefined {
  return ending;
}
