// Lists in which one thing is chosen. Each is a single stop for Tab, and the arrow keys move within it.
import type { ComponentChildren, VNode } from "preact";

const MOVES: Record<string, number> = {
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

/** The place among `length` things that a key leads to from `at`. Undefined for any other key. */
export function placeAfter(event: KeyboardEvent, at: number, length: number): number | undefined {
  const move = MOVES[event.key];
  if (move === undefined || event.altKey || event.ctrlKey || event.metaKey) return undefined;
  event.preventDefault();
  return Math.max(0, Math.min(length - 1, at + move));
}

/** The key handler of an element that holds the choices. */
export function chooseByKey(event: KeyboardEvent): void {
  if (!(event.currentTarget instanceof Element)) return;
  const choices = [...event.currentTarget.querySelectorAll<HTMLElement>("[aria-selected]")];
  const at = choices.findIndex((choice) => choice === event.target);
  const next = choices[placeAfter(event, at, choices.length) ?? -1];
  next?.focus();
  next?.click();
}

interface TabsProps<Name> {
  label: string;
  tabs: { name: Name; content?: ComponentChildren }[];
  chosen: Name;
  onChoose: (name: Name) => void;
}

export function Tabs<Name extends string | number>({ label, tabs, chosen, onChoose }: TabsProps<Name>): VNode {
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={chooseByKey}>
      {tabs.map(({ name, content = name }) => (
        <button
          key={name}
          role="tab"
          aria-selected={name === chosen}
          tabIndex={name === chosen ? 0 : -1}
          onClick={() => onChoose(name)}
        >
          {content}
        </button>
      ))}
    </div>
  );
}
