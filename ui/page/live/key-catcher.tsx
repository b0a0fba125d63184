import type { Ref, VNode } from "preact";
import { useRef } from "preact/hooks";
import type { LiveInput } from "../../../runner/index.ts";
import { IS_MAC } from "../shell/chords.ts";

/** What a browser reports for a key that an input method has taken. */
const COMPOSING_CODE = 229;

interface KeyCatcherProps {
  field: Ref<HTMLTextAreaElement>;
  /** The tests run on a Mac, where shortcuts are held with ⌘. */
  isForMac: boolean;
  send: (event: LiveInput) => void;
  onLeave: () => void;
}

/** An unseen field that has the focus while keys go to the live page. Only a field gets pasted and composed text. */
export function KeyCatcher({ field, isForMac, send, onLeave }: KeyCatcherProps): VNode {
  const held = useRef(new Set<string>()).current;
  // After a copy in the page, a paste means the page's own clipboard.
  const hasCopied = useRef(false);

  function sendKey(type: "keydown" | "keyup", { key, code, keyCode, location }: KeyboardEvent): void {
    if (type === "keydown") held.add(code);
    else if (!held.delete(code)) return;
    if (key === "Meta" && IS_MAC && !isForMac)
      send({ type, key: "Control", code: "ControlLeft", keyCode: 17, location: 1 });
    else send({ type, key, code, keyCode, location });
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing || event.keyCode === COMPOSING_CODE || event.key === "Dead") return;
    const shortcut = (IS_MAC ? event.metaKey : event.ctrlKey) && !event.altKey ? event.key.toLowerCase() : undefined;
    if (shortcut === "v" && !hasCopied.current) return;
    if (shortcut === "c" || shortcut === "x") hasCopied.current = true;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Escape" && event.shiftKey) return onLeave();
    sendKey("keydown", event);
    // A Mac never reports that a key was let go while ⌘ is held.
    if (IS_MAC && event.metaKey && event.location === 0) sendKey("keyup", event);
  }
  function sendTyped(textarea: HTMLTextAreaElement): void {
    if (textarea.value) send({ type: "text", text: textarea.value });
    textarea.value = "";
  }
  return (
    <textarea
      class="keys"
      ref={field}
      tabIndex={-1}
      aria-label="Keys for the live page. Shift+Escape leaves it."
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      onKeyDown={onKeyDown}
      onKeyUp={(event) => sendKey("keyup", event)}
      onInput={(event) => event.isComposing || sendTyped(event.currentTarget)}
      onCompositionEnd={(event) => sendTyped(event.currentTarget)}
      onBlur={() => {
        held.clear();
        hasCopied.current = false;
        send({ type: "release" });
      }}
    />
  );
}
