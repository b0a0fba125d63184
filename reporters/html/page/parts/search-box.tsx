import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { Icon } from "./icon.tsx";
import { useShortcuts } from "./keys.ts";

interface SearchBoxProps {
  placeholder: string;
  value: string;
  onInput: (value: string) => void;
}

export function SearchBox({ placeholder, value, onInput }: SearchBoxProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  useShortcuts({ "/": () => input.current?.focus() });
  return (
    <div class="search">
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label="Search"
        aria-keyshortcuts="/"
        placeholder={placeholder}
        spellcheck={false}
        value={value}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </div>
  );
}
