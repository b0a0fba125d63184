import type { VNode } from "preact";
import { Icon } from "./icon.tsx";

/** The button that gives a panel the room of its neighbours. */
export function Enlarger({ isOn, onClick }: { isOn: boolean; onClick: () => void }): VNode {
  return (
    <button class="square small enlarge" aria-label="Enlarge" title="Enlarge" aria-pressed={isOn} onClick={onClick}>
      <Icon name="grow" />
    </button>
  );
}
