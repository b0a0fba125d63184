import type { ComponentChildren, VNode } from "preact";
import { Icon, type IconName, useShortcuts } from "../../../reporters/html/page/index.ts";
import { useIsConnected } from "../state/server.ts";

interface ActionProps {
  icon?: IconName;
  /** Classes, such as `primary` or `small`. */
  look?: string;
  /** The key that does the same. */
  shortcut?: string;
  /** What it does, in a tooltip. For a button with no text this is also its name. */
  title?: string;
  pressed?: boolean;
  disabled?: boolean;
  /** Without it, the button submits its form. */
  onClick?: () => void;
  children?: ComponentChildren;
}

/** A button that needs the server. */
export function Action({ icon, look = "", shortcut, title, pressed, disabled, onClick, children }: ActionProps): VNode {
  const isOff = !useIsConnected() || disabled === true;
  useShortcuts(shortcut && !isOff ? { [shortcut]: onClick } : {});
  return (
    <button
      type={onClick ? "button" : "submit"}
      class={children ? look : `square ${look}`}
      title={title && shortcut ? `${title} (${shortcut})` : title}
      aria-label={children ? undefined : title}
      aria-keyshortcuts={shortcut}
      aria-pressed={pressed}
      disabled={isOff}
      onClick={onClick}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
