import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

const SHOWN_MS = 2000;

/** For a page with no clipboard of its own, such as one served over plain HTTP. */
function copyByCommand(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}

export interface Copier {
  /** What the last copy came to. It is forgotten after a moment. */
  outcome?: "Copied" | "Not copied";
  copy: (text: string) => void;
}

export function useCopier(): Copier {
  const [outcome, setOutcome] = useState<Copier["outcome"]>();
  const timer = useRef(0);
  useEffect(() => () => clearTimeout(timer.current), []);
  async function copy(text: string): Promise<void> {
    let copied = true;
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      copied = copyByCommand(text);
    }
    setOutcome(copied ? "Copied" : "Not copied");
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => setOutcome(undefined), SHOWN_MS);
  }
  return { outcome, copy: (text) => void copy(text) };
}

/** `what` completes the button's name for a screen reader: "Copy the command". */
export function CopyButton({ text, what, copier }: { text: string; what: string; copier?: Copier }): VNode {
  const own = useCopier();
  const { outcome, copy } = copier ?? own;
  return (
    <button class="small" aria-live="polite" onClick={() => copy(text)}>
      <Icon name={outcome === "Copied" ? "check" : "copy"} />
      {outcome ?? "Copy"}
      {!outcome && <span class="unseen"> {what}</span>}
    </button>
  );
}

export function Command({ text }: { text: string }): VNode {
  return (
    <div class="command">
      <code>{text}</code>
      <CopyButton text={text} what="the command" />
    </div>
  );
}
