import type { VNode } from "preact";
import { COMMAND_KEY } from "./chords.ts";
import { Modal } from "./modal.tsx";

const SHORTCUTS: Record<string, [what: string, ...keys: string[]][]> = {
  Run: [
    ["This test, or the row in the tree", "r"],
    ["All tests that are shown", "a"],
    ["The failed tests", "f"],
    ["Watch for changes", "w"],
    ["Stop", "s"],
  ],
  Mend: [
    ["Pick an element", "p"],
    ["Type a target", "t"],
    ["Edit the source", "e"],
    ["Save", COMMAND_KEY, "S"],
    ["Save, and resume or run", COMMAND_KEY, "Enter"],
  ],
  "Get around": [
    ["Search", "/"],
    ["Next test", "j"],
    ["Previous test", "k"],
    ["Hide or show the suite", "b"],
    ["New playbook", "n"],
  ],
  "Live page": [
    ["Send keys to the page", "Enter"],
    ["Take the keys back", "Shift", "Esc"],
    ["Aim while picking", "←", "↑", "↓", "→"],
    ["Take the element", "Enter"],
    ["Stop picking", "Esc"],
  ],
};

export function Help({ onClose }: { onClose: () => void }): VNode {
  return (
    <Modal title="Keyboard shortcuts" onClose={onClose}>
      <div class="shortcuts">
        {Object.entries(SHORTCUTS).map(([heading, shortcuts]) => (
          <div>
            <h3>{heading}</h3>
            <dl>
              {shortcuts.map(([what, ...keys]) => (
                <div class="bar">
                  <dt class="grows">{what}</dt>
                  <dd>
                    {keys.map((key) => (
                      <kbd>{key}</kbd>
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </div>
        ))}
      </div>
    </Modal>
  );
}
