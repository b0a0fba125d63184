import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

const KEY = "snapref-theme";
const { dataset } = document.documentElement;

/** A CI server may show the page in a sandbox, where storage throws. The choice then lasts until a reload. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {}
}

export function restoreTheme(): void {
  withStorage((storage) => {
    const theme = storage.getItem(KEY);
    if (theme) dataset.theme = theme;
  });
}

export function ThemeButton(): VNode {
  const [isDark, setDark] = useState(() =>
    dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches,
  );
  function toggle(): void {
    const theme = isDark ? "light" : "dark";
    dataset.theme = theme;
    withStorage((storage) => storage.setItem(KEY, theme));
    setDark(!isDark);
  }
  return (
    <button class="square" aria-label="Dark" title="Dark theme" aria-pressed={isDark} onClick={toggle}>
      <Icon name="moon" />
    </button>
  );
}
