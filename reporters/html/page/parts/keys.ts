import { useLayoutEffect } from "preact/hooks";

/** Keys that work anywhere on the page, except where they would be typed and in a dialog. */
export function useShortcuts(actions: Record<string, (() => void) | undefined>): void {
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const action = actions[event.key];
      const [target] = event.composedPath();
      const isTyped = target instanceof Element && target.matches(":read-write, select, textarea, dialog, dialog *");
      if (!action || isTyped || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}
