import { useLayoutEffect } from "preact/hooks";

/** Keys that work anywhere on the page, except where they would be typed. */
export function useShortcuts(actions: Record<string, (() => void) | undefined>): void {
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const action = actions[event.key];
      const isTyped = event.target instanceof Element && event.target.matches("input:read-write, select, textarea");
      if (!action || isTyped || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}
