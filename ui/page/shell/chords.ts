import { useLayoutEffect } from "preact/hooks";

export const IS_MAC = /Mac|iPhone|iPad/.test(navigator.userAgent);

/** The key that shortcuts are held with here. */
export const COMMAND_KEY = IS_MAC ? "⌘" : "Ctrl";

/** A key with Ctrl or ⌘, which also works while typing. The live view keeps its keys, so it does not work there. */
export function useChord(key: string, action: (() => void) | undefined): void {
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      if (event.key !== key || !(IS_MAC ? event.metaKey : event.ctrlKey) || event.altKey) return;
      if (event.target instanceof Element && event.target.matches(".keys, dialog *")) return;
      event.preventDefault();
      event.stopPropagation();
      action?.();
    }
    addEventListener("keydown", onKey, true);
    return () => removeEventListener("keydown", onKey, true);
  });
}
