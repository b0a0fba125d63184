import { newLook } from "../dom/look.ts";
import { nextFrame } from "../dom/waits.ts";
import { hasShortTimers } from "./work.ts";

const LONGEST_ANSWER_MS = 150;

/** Lets the page answer an event in its next frame or with a short timer. It does not wait for a server. */
export async function answered(): Promise<void> {
  const until = performance.now() + LONGEST_ANSWER_MS;
  do await nextFrame();
  while (hasShortTimers() && performance.now() < until);
  newLook();
}
