// The check at the press. The page can change between aiming and input, so the first real event decides: on the intended
// element it all goes through, anywhere else it is swallowed before the page sees it.
import type { GuardKind, GuardReport } from "../../input/input-api.ts";
import type { NodeId } from "../../model/page-api.ts";
import { listenForClipboard } from "../clipboard/pasting.ts";
import { isControl, isEnabled, isTextField, textIn } from "./controls.ts";
import { liesAt, reaches } from "./hit.ts";
import { tellNode } from "./tell-node.ts";
import { newLook } from "../dom/look.ts";
import { knownElement } from "../dom/nodes.ts";
import { roleOf } from "../targets/roles.ts";
import { closest, contains, focusedElement } from "../dom/tree.ts";
import { isCheckbox, isVisible } from "../dom/visibility.ts";

const CLICK = ["click", "auxclick", "dblclick", "contextmenu"];
const PRESS = ["pointerdown", "mousedown", "pointerup", "mouseup", ...CLICK];
/** The events of each kind of input. */
const EVENTS: Record<GuardKind, string[]> = {
  press: PRESS,
  click: CLICK,
  tap: [...PRESS, "touchstart", "touchend"],
  hover: ["pointermove"],
  keys: ["keydown", "keypress", "beforeinput", "keyup"],
};
/** A guard whose step was cut short must not swallow a person's input in a headful browser for ever. */
const LONGEST_GUARD_MS = 60_000;

interface Guard {
  kind: GuardKind;
  element: Element | undefined;
  seen: GuardReport;
  until: number;
  /** The page changed, or claimed the event, while it handled the press. */
  reacted: boolean;
  pressHandled: boolean;
  /** The page has handled the press, and left the element waiting under the pointer for the release. */
  awaitsRelease?: boolean;
  released?: boolean;
  /** The innermost element under the press, and how the intended one looked then. */
  pressed?: { part: Element | null; tag: string; id: string; text: string };
  /** The page cancelled the press, as an editor does that handles the mouse by itself. */
  claimed?: boolean;
  beforeFirstInput?: () => void;
}

let active: Guard | undefined;
const reactions = new MutationObserver(() => {
  if (active && !active.pressHandled) active.reacted = true;
});

function report(guard: Guard, change: Partial<GuardReport>): void {
  Object.assign(guard.seen, change);
  // Sent at once, because the input may end this document or open a dialog before Node can ask.
  tellNode(guard.seen);
}

function decide(guard: Guard, hit: Element | null): void {
  const { element, kind } = guard;
  newLook();
  const landed =
    element?.isConnected &&
    (kind === "keys"
      ? contains(element, hit) || (hit !== null && contains(hit, element) && hit !== document.body)
      : reaches(element, hit)) &&
    (kind === "hover" || isEnabled(element));
  report(guard, { outcome: landed ? "hit" : "miss" });
  if (!landed) return;
  guard.beforeFirstInput?.();
  if (kind === "press" || kind === "tap")
    guard.pressed = { part: hit, tag: element.localName, id: element.id, text: element.textContent };
  if (kind === "press")
    reactions.observe(element.getRootNode(), { subtree: true, childList: true, attributes: true, characterData: true });
}

/** Whether the browser will send the element no click, though that was not the page's answer to the press. */
function isClickLost(guard: Guard, release: MouseEvent, hit: Element | null): boolean {
  const { element } = guard;
  if (!element || !guard.pressHandled || guard.released) return false;
  // A timer redrew it under the button.
  if (!element.isConnected) return !guard.reacted;
  if (!guard.awaitsRelease) return false;
  // The press took the focus from a field, whose validation then disabled the element or pushed it aside.
  newLook();
  return !isEnabled(element) || (!reaches(element, hit) && isVisible(element) && !liesAt(element, release));
}

/** The element, or the one like it that the page drew in its place, if `hit` is in that. */
function elementOrTwin({ element, pressed }: Guard, hit: Element | null): Element | null {
  const isTwin = (other: Element): boolean =>
    other.localName === pressed?.tag && (pressed.id ? other.id === pressed.id : other.textContent === pressed.text);
  return closest(hit, (other) => other === element || isTwin(other));
}

/** The browser sends no click to an element that was drawn again between the press and the release. */
function isRedrawn(guard: Guard, release: MouseEvent, hit: Element | null): boolean {
  if (release.button !== 0 || guard.pressed?.part?.isConnected !== false) return false;
  newLook();
  const twin = elementOrTwin(guard, hit);
  if (!twin || !isEnabled(twin)) return false;
  // A list chooses on the press, and cancels it so that its field keeps the focus.
  return !guard.claimed || (isControl(twin) && roleOf(twin) !== "option");
}

function intercept(event: Event): void {
  const guard = active;
  if (!guard || !event.isTrusted || performance.now() > guard.until) return;
  const target = event.composedPath()[0];
  const hit = target instanceof Element ? target : null;
  if (event.type === "input") {
    const { element } = guard;
    if (!element || !contains(element, hit)) return;
    newLook();
    report(guard, isCheckbox(element) ? { checked: element.checked } : { value: textIn(element) });
  }
  if (!EVENTS[guard.kind].includes(event.type)) return;
  // A release that comes first had its press in another frame, which has gone since.
  if (guard.seen.outcome === "none") decide(guard, guard.kind === "press" && event.type === "pointerup" ? null : hit);
  // A tap's mouse events, which make its click, follow only once the finger is up.
  else if (event.type === (guard.kind === "tap" ? "mouseup" : "pointerup") && guard.seen.outcome === "hit") {
    if (event instanceof MouseEvent && isClickLost(guard, event, hit)) report(guard, { outcome: "lost" });
    if (event instanceof MouseEvent && !guard.released && isRedrawn(guard, event, hit)) guard.seen.unclicked = true;
    guard.released = true;
  } else if (event.type === "click" && guard.seen.unclicked && elementOrTwin(guard, hit)) guard.seen.unclicked = false;
  if (event instanceof KeyboardEvent && event.type === "keydown" && event.key === "Enter" && guard.element) {
    newLook();
    report(guard, { beforeEnter: (guard.seen.beforeEnter ?? "") + textIn(guard.element) });
  }
  if (guard.seen.outcome === "hit" || guard.kind === "hover") return;
  event.stopImmediatePropagation();
  // Cancelling pointerdown would hide the mousedown, whose default of moving the focus must be cancelled too.
  if (event.type !== "pointerdown" && event.cancelable) event.preventDefault();
}

function afterPress(event: MouseEvent): void {
  if (!active) return;
  const { element } = active;
  newLook();
  active.awaitsRelease = element && !event.defaultPrevented && isEnabled(element) && liesAt(element, event);
  active.pressHandled = true;
  active.claimed = event.defaultPrevented;
  active.reacted ||= event.defaultPrevented || !active.element?.isConnected;
}

/** Runs before the page's scripts, so that these listeners come first. `document.open` removes them. */
export function listenForInput(): void {
  for (const type of [...PRESS, ...EVENTS.keys, ...EVENTS.hover, "input"]) addEventListener(type, intercept, true);
  addEventListener("mousedown", afterPress);
  listenForClipboard();
}

export function guard(kind: GuardKind, node: NodeId | null, beforeFirstInput?: () => void): void {
  listenForInput();
  // A touch listener changes how the page scrolls, so it is there only when needed.
  if (kind === "tap")
    for (const type of ["touchstart", "touchend"]) addEventListener(type, intercept, { capture: true, passive: false });
  const element = node === null ? undefined : knownElement(node);
  const until = performance.now() + LONGEST_GUARD_MS;
  active = {
    kind,
    element,
    seen: { outcome: "none" },
    until,
    reacted: false,
    pressHandled: false,
    beforeFirstInput,
  };
}

/** The command raises no event that could be swallowed, so the guard decides first. */
export function insertText(text: string): void {
  const focused = focusedElement();
  if (!focused || !document.hasFocus() || "contentWindow" in focused) return;
  if (active?.kind === "keys" && active.seen.outcome === "none") decide(active, focused);
  const takesText = isTextField(focused) || (focused instanceof HTMLElement && focused.isContentEditable);
  // Elsewhere it would write wherever the selection last was.
  if (takesText && (active?.kind !== "keys" || active.seen.outcome === "hit"))
    document.execCommand("insertText", false, text);
}

export function endGuard(): GuardReport {
  const { seen = { outcome: "none" }, element, kind } = active ?? {};
  active = undefined;
  reactions.disconnect();
  for (const type of ["touchstart", "touchend"]) if (kind === "tap") removeEventListener(type, intercept, true);
  if (kind === "keys" && element?.isConnected) seen.value = textIn(element);
  if (seen.beforeEnter !== undefined) seen.beforeEnter += seen.value ?? "";
  return seen;
}
