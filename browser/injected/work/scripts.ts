// The scripts that the page has asked for and not run yet, for a browser that tells of their requests only later.
import type { PendingWork } from "../../work/work-api.ts";

/** By then its request is known, or there will be none, as for a script that was written with `innerHTML`. */
const LONGEST_UNANNOUNCED_MS = 600;
const RUNS = /^(module|(text|application)\/(java|ecma)script|)$/i;

const ended = new WeakSet<EventTarget>();
const firstSeen = new WeakMap<Element, number>();

export function listenForScripts(): void {
  for (const type of ["load", "error"])
    document.addEventListener(type, ({ target }) => target && ended.add(target), true);
}

export function startingScripts(): PendingWork[] {
  const now = performance.now();
  return [...document.querySelectorAll<HTMLScriptElement>("script[src]:not([nomodule])")].flatMap((script) => {
    if (ended.has(script) || !RUNS.test(script.type)) return [];
    if (!firstSeen.has(script)) firstSeen.set(script, now);
    return now - (firstSeen.get(script) ?? 0) < LONGEST_UNANNOUNCED_MS ? { kind: "script", name: script.src } : [];
  });
}
