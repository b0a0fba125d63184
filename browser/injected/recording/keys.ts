// Which keys are steps of their own, and which only edit a field, move the focus or work the browser.
import type { PageStep } from "../../recording/recording-api.ts";
import { isControl, isSecretField, kindOf } from "../input/controls.ts";
import { markupOf } from "../dom/quoting.ts";
import { changeCounts } from "./changes.ts";
import { checkableFor, watchChecking } from "./choices.ts";
import { isFocusUnwritten, keepIfEffect, keepUnlessTyping, noteFocusMoved } from "./effects.ts";
import { codeEditorAround, isOpaque, textOf } from "./field-text.ts";
import { hasArrivedLate, hasOpenedPopup, noteCause, prepareFor, writeWaitForChoices } from "./openers.ts";
import { noteScrolling } from "./scrolls.ts";
import { see } from "./seen.ts";
import { writeWaitForDialog } from "./sliding.ts";
import {
  amend,
  announce,
  beforeNextStep,
  begin,
  keep,
  latestStep,
  leaveOut,
  resume,
  type Step,
  whileAnswering,
} from "./steps.ts";
import * as typing from "./typing.ts";

const MODIFIERS = { Control: "ctrlKey", Alt: "altKey", Meta: "metaKey", Shift: "shiftKey" } as const;
const NO_KEY = /^(Shift|Control|Alt|AltGraph|Meta|OS|Fn|CapsLock|NumLock|ScrollLock|Unidentified|)$/;
const CARET = /^(Shift\+|Control\+|Alt\+|Meta\+)*(ArrowLeft|ArrowRight|Home|End)$/;
const LINES = /(^|\+)(ArrowUp|ArrowDown|PageUp|PageDown)$/;
const DELETING = /(^|\+)(Backspace|Delete)$|^(Control|Meta)\+(Shift\+)?[xzy]$/;
const CLIPBOARD = /^(Control|Meta)\+(Shift\+)?[acv]$|Insert$/;
const SCROLLING = /^(Shift\+)?(Arrow\w+|Page\w+|Home|End|Space)$/;
/** These work the browser, unless the page takes them. */
const BROWSERS_OWN =
  /^((Control|Meta)\+(Shift\+)?([acdfghijlnpqrtuw\d=+-]|Tab|Page\w+|\[|\])|Alt\+(Tab|Arrow\w+|d|F4)|(\w+\+)*(F[35-7]|F1[12]|Browser\w+))$/;
const MOST_TIMES = 1000;

/** The step that last gave a field or a control the focus, if that was not kept. */
let arrival: Step | undefined;
/** The newest characters that went to no field. */
let typed: Step | undefined;

export const modifiersOf = (event: KeyboardEvent | MouseEvent): string[] =>
  Object.entries(MODIFIERS).flatMap(([name, flag]) => (event[flag] ? name : []));

export function isCharacter(event: KeyboardEvent): boolean {
  const isCommand = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  return Array.from(event.key).length === 1 && !isCommand;
}

function chordOf(event: KeyboardEvent): string {
  // With Option on a Mac, or on another alphabet, the key's letter is only in its code.
  const letter = /^[ -~]+$/.test(event.key) ? undefined : /^Key(\w)$/.exec(event.code)?.[1];
  const key = event.key === " " ? "Space" : (letter ?? event.key);
  return [...modifiersOf(event), key.length === 1 ? key.toLowerCase() : key].join("+");
}

export function noteArrival(step: Step): void {
  arrival = step;
}

/** A key goes to whatever has the focus, so it needs a target only if a replay may have the focus elsewhere. */
function targetsFor(focused: Element, key: string): PageStep["targets"] {
  const isThere = latestStep()?.element === focused && !isFocusUnwritten();
  const isAimed =
    isFocusUnwritten() || (key !== "Escape" && isControl(focused)) || window !== top || hasArrivedLate(focused);
  if (isThere || !isAimed || focused.matches("html,body")) return {};
  const target = typing.fieldFor(focused) ? typing.targetOfField(focused) : see(focused);
  prepareFor(focused, target);
  return { target };
}

function press(key: string, focused: Element, state: PageStep["state"] = "kept"): Step {
  if (arrival?.element === focused && hasOpenedPopup(arrival) && state === "kept" && key !== "Tab") keep(arrival);
  if (state === "kept" && /^(Arrow(Up|Down)|Enter|Escape)$/.test(key)) writeWaitForChoices(focused);
  if (state === "kept" && key === "Escape") writeWaitForDialog();
  const earlier = latestStep();
  const times = Number(earlier?.told.fields.times ?? 1) + 1;
  const isRepeat = earlier?.told.verb === "press" && earlier.told.fields.key === key && !isFocusUnwritten();
  if (earlier && isRepeat && state === "kept" && /Arrow|Page/.test(key) && times <= MOST_TIMES) {
    amend(earlier, { fields: { key, times } });
    noteCause(earlier);
    earlier.element = focused;
    return earlier;
  }
  const step = begin("press", focused, { targets: targetsFor(focused, key), fields: { key }, state });
  noteCause(step);
  return step;
}

/** For a key that is a step only if the page takes it. */
function pressIfTaken(
  event: KeyboardEvent,
  key: string,
  focused: Element,
  isTaken = (): boolean => event.defaultPrevented,
): void {
  const own = isFocusUnwritten() && !focused.matches("html,body") ? { target: see(focused) } : {};
  const step = begin("press", focused, { targets: own, fields: { key }, state: "left-out" });
  whileAnswering(() => {
    if (!isTaken()) return false;
    keepLate(step);
    noteCause(step);
    return true;
  });
}

function keepLate(step: Step): void {
  announce({ verb: "press", element: step.element });
  keep(step);
  resume(step);
}

/** Leaving a field that was edited may make the page check it, or choose from its list. Otherwise Tab only moves on. */
function onTab(event: KeyboardEvent, key: string, focused: Element): void {
  const last = latestStep();
  const isChoosing =
    last?.element === focused && /Arrow/.test(String(last.told.fields.key)) && typing.fieldFor(focused) !== undefined;
  if (!typing.wasEdited(focused) && !isChoosing) {
    // A dialog that keeps the focus inside takes the key too, and only moves the focus with it.
    pressIfTaken(event, key, focused, () => event.defaultPrevented && focused.matches(":focus"));
    return noteFocusMoved();
  }
  const [text, changes] = [textOf(focused), changeCounts.content];
  const step = press(key, focused);
  let isTaken = isChoosing;
  whileAnswering(
    () =>
      void (isTaken ||=
        event.defaultPrevented || (focused.matches("[role=combobox],[aria-autocomplete]") && textOf(focused) !== text)),
  );
  beforeNextStep((next) => {
    const takesFocus = next && ["fill", "type", "select", "tab"].includes(next.verb);
    if (!isTaken && next && (takesFocus || changeCounts.content === changes)) leaveOut(step);
  });
  noteFocusMoved();
}

/** Enter in a field of several lines, and a comma in a field of tags, may send the text in place of adding to it. */
function editOrSend(event: KeyboardEvent, key: string, field: Element): void {
  const before = textOf(field);
  const isSent = (): boolean => {
    const now = field.isConnected ? textOf(field) : "";
    return (
      before.trim() !== "" &&
      (now.trim() === "" ||
        (event.defaultPrevented && now === before && key.endsWith("Enter") && kindOf(field) === "text"))
    );
  };
  if (before !== "" && !/^[\p{L}\p{N}]$/u.test(event.key) && !isSecretField(field) && !codeEditorAround(field))
    pressIfTaken(event, key, field, isSent);
  typing.mayEdit(field, false);
}

function onKeyInField(event: KeyboardEvent, key: string, field: Element): void {
  const [isMultiline, isCode] = [typing.isMultiline(field), codeEditorAround(field) !== null];
  const isEmpty = textOf(field) === "";
  const changes = changeCounts.content;
  if (isCharacter(event) && !(event.altKey && /^[a-z\d]$/.test(event.key)))
    editOrSend(event, key.endsWith("Space") ? "Space" : event.key, field);
  else if (/^(Shift\+)?Enter$/.test(key) && isMultiline) editOrSend(event, key, field);
  else if (key === "Backspace" && isEmpty && !isMultiline)
    pressIfTaken(event, key, field, () => changeCounts.content > changes && textOf(field) === "");
  else if (DELETING.test(key) || (isCode && key.endsWith("Tab"))) typing.mayEdit(field, true);
  else if (/^(Control|Meta)\+a$/.test(key) && kindOf(field) === "rich" && !isCode)
    keepUnlessTyping(press(key, field, "left-out"));
  else if (CLIPBOARD.test(key) || CARET.test(key)) typing.mayEdit(field, false);
  else if (key.endsWith("Tab") && !BROWSERS_OWN.test(key)) onTab(event, key, field);
  else if (
    LINES.test(key) &&
    (isCode || kindOf(field) === "picker" || field.matches("[type=number],[role=spinbutton]"))
  )
    typing.mayEdit(field, false);
  else if ((LINES.test(key) && isMultiline) || (BROWSERS_OWN.test(key) && !isFormatting(key, field)))
    pressIfTaken(event, key, field);
  else if (isCode && !/Enter$|Escape$|\+s$/.test(key)) typing.mayEdit(field, true);
  else press(key, field);
}

const isFormatting = (key: string, field: Element): boolean =>
  /^(Control|Meta)\+[iu]$/.test(key) && kindOf(field) === "rich";

/** Characters with no field to take them: shortcuts, or text for a canvas or a terminal. */
function typeOutsideField(event: KeyboardEvent, focused: Element): void {
  const isBody = focused.matches("html,body");
  if (typed?.element === focused && typed.told.isUnderWay && !isFocusUnwritten())
    amend(typed, { fields: { text: `${String(typed.told.fields.text)}${event.key}` } });
  else {
    // A closed shadow root does not show what kind of field it has.
    const isSecret = !isBody && /passw|secret/i.test(markupOf(focused));
    // Keys that nothing answers were meant for a field that did not have the focus. What a canvas does cannot be seen.
    const state = isBody && !document.querySelector("canvas") ? "if-effect" : "kept";
    const parts = { targets: targetsFor(focused, event.key), fields: { text: event.key }, isUnderWay: true, isSecret };
    const step = (typed = begin("keys", focused, { ...parts, state }));
    beforeNextStep(() => amend(step, { isUnderWay: false }));
    noteCause(step);
  }
  const step = typed;
  keepIfEffect(step);
  whileAnswering(() => (event.defaultPrevented ? keep(step) : undefined));
}

function onKeyOutsideField(event: KeyboardEvent, key: string, focused: Element): void {
  const control = checkableFor(focused);
  const isTyping = typed?.told.isUnderWay === true;
  if (BROWSERS_OWN.test(key) && !typing.fieldFor(focused)) pressIfTaken(event, key, focused);
  else if (key.endsWith("Tab") && !typing.fieldFor(focused)) onTab(event, key, focused);
  else if (
    (focused instanceof HTMLSelectElement && !/Escape|Control|Meta/.test(key)) ||
    (focused.matches("input[type=radio]") && key.includes("Arrow"))
  )
    return;
  else if (control && key === "Space") watchChecking(press(key, focused), control)();
  else if (isCharacter(event) && !event.altKey && (key !== "Space" || isTyping)) typeOutsideField(event, focused);
  else {
    const step = press(key, focused);
    if (SCROLLING.test(key) && !isControl(focused)) dropIfItScrolls(event, step);
  }
}

function dropIfItScrolls(event: KeyboardEvent, step: Step): void {
  const listening = new AbortController();
  noteScrolling(true);
  const scrolled = (): void => (event.defaultPrevented ? undefined : leaveOut(step));
  addEventListener("scroll", scrolled, { capture: true, once: true, signal: listening.signal });
  beforeNextStep(() => listening.abort());
  addEventListener("wheel", () => listening.abort(), { capture: true, passive: true, signal: listening.signal });
}

export function onKey(event: KeyboardEvent, focused: Element): void {
  const field = focused instanceof HTMLLabelElement ? undefined : typing.fieldFor(focused);
  const isComposing = event.isComposing || event.key === "Process" || event.key === "Dead";
  if (isComposing && field) typing.mayEdit(field, true);
  if (isComposing || NO_KEY.test(event.key)) return;
  if (field && !isOpaque(field)) onKeyInField(event, chordOf(event), field);
  else onKeyOutsideField(event, chordOf(event), focused);
}

/** The Tab key has brought the focus here. That is a step only if it opens something. */
export function onTabbedTo(element: Element): void {
  const field = element instanceof HTMLSelectElement ? element : typing.fieldFor(element);
  const target = field ? typing.seeField(field) : see(element);
  if (field) typing.noteReached(field, target);
  arrival = begin("focus", element, { targets: { target }, state: "left-out" });
  noteCause(arrival);
}
