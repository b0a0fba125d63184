// Checkboxes, lists and files: the playbook says what was chosen, and not how.
import { collapseSpace } from "../../../base/text.ts";
import type { Seen } from "../../recording/recording-api.ts";

import { isCheckbox, isVisible } from "../dom/visibility.ts";
import { checkedState, controlFor, kindOf } from "../input/controls.ts";
import { roleOf } from "../targets/roles.ts";
import { noteCause, prepareFor } from "./openers.ts";
import { isWeak, see, withoutHidden } from "./seen.ts";
import { amend, announce, begin, latestStep, leaveOut, type Step, whileAnswering } from "./steps.ts";
import { targetOfField } from "./typing.ts";

const filesOf = new Map<string, File[]>();
/** The step that opened each input's file chooser. */
const choosers = new WeakMap<HTMLInputElement, Step>();
const watchedInputs = new WeakSet<HTMLInputElement>();
const wasPutBack = new WeakSet<Step>();

export const fileOfStep = (step: string, index: number): File | undefined => filesOf.get(step)?.[index];

/** A menu's item closes with its menu, so it is simply clicked. */
export function checkableFor(element: Element): Element | undefined {
  const control = controlFor(element, ["checkable"], false);
  return kindOf(control) === "checkable" && !/^(menuitem|option|treeitem)/.test(roleOf(control)) ? control : undefined;
}

/** Makes a click or a key into `check` or `uncheck`, if the control's state changes. Call it before the page hears. */
export function watchChecking(step: Step, control: Element): () => void {
  const [before, plain] = [checkedState(control), step.told];
  const own = step.element === control && plain.targets.target;
  const target = withoutHidden(own || see(control));
  // A switch that says "On" or "Off" could not be found again to see that it has changed.
  const stillMatches = (): boolean => !control.isConnected || isCheckbox(control) || see(control).name === target.name;
  return () =>
    whileAnswering(() => {
      const now = checkedState(control);
      const isPlainPress = !plain.fields.modifiers && !plain.fields.button && step.told.verb !== "drag";
      if (now === before || now === "mixed" || !isPlainPress) return false;
      if (stillMatches()) amend(step, { verb: now ? "check" : "uncheck", targets: { target }, fields: {} });
      return true;
    });
}

/** An arrow key has moved on to this radio. Those that it passed on the way are no steps. */
export function arrowedTo(radio: HTMLInputElement): void {
  const earlier = latestStep();
  const passed = earlier?.element;
  if (earlier && passed instanceof HTMLInputElement && passed.type === "radio" && passed.name === radio.name)
    leaveOut(earlier);
  const target = withoutHidden(see(radio));
  prepareFor(radio, target);
  noteCause(begin("check", radio, { targets: { target } }));
}

export function selected(list: HTMLSelectElement): void {
  const labelOf = (option: HTMLOptionElement): string => collapseSpace(option.label);
  const labels = [...list.options].filter((option) => !option.matches(":disabled")).map(labelOf);
  const chosen = [...list.selectedOptions];
  const isTelling = chosen
    .map(labelOf)
    .every((label) => label !== "" && labels.indexOf(label) === labels.lastIndexOf(label));
  const names = chosen.map((option) => (isTelling ? labelOf(option) : option.value));
  const fields = { [isTelling ? "option" : "value"]: list.multiple ? names : names[0] };
  const earlier = latestStep();
  // A list that puts itself back after each choice is a menu of commands.
  if (earlier?.element === list && earlier.told.verb === "select" && !wasPutBack.has(earlier))
    return follow(earlier, fields);
  const target = targetOfField(list);
  prepareFor(list, target);
  follow(begin("select", list, { targets: { target }, fields }), fields);

  function follow(step: Step, now: Record<string, unknown>): void {
    amend(step, { fields: now });
    noteCause(step);
    whileAnswering(() => {
      if (chosen.every((option) => option.selected)) wasPutBack.delete(step);
      else wasPutBack.add(step);
    });
  }
}

function withFiles(step: Step, files: File[]): string[] {
  filesOf.set(step.told.id, files);
  return files.map(({ name }) => name);
}

function filesChosen(input: HTMLInputElement): void {
  const opener = choosers.get(input);
  choosers.delete(input);
  const isOwn = opener?.element !== undefined && controlFor(opener.element, ["file"], false) === input;
  const direct = input.isConnected && (!opener || isOwn) ? withoutHidden(see(input)) : undefined;
  const target = direct && (!opener || !isWeak(direct)) ? direct : opener?.told.targets.target;
  if (!target) return;
  if (opener) leaveOut(opener);
  else if (isVisible(input)) prepareFor(input, target);
  handOver("upload", input, target, [...(input.files ?? [])], input.webkitdirectory);
}

function handOver(verb: string, element: Element, target: Seen, files: File[], isFolder = false): void {
  const step = begin(verb, element, { targets: { target }, state: "left-out" });
  announce({ verb, element });
  const folder = isFolder ? files[0]?.webkitRelativePath : undefined;
  amend(step, { files: withFiles(step, folder ? files.slice(0, 1) : files), folder, state: "kept" });
  noteCause(step);
}

export function filesDropped(zone: Element, target: Seen, files: File[]): void {
  handOver("drop", zone, target, files);
}

const lastTaken = new WeakMap<HTMLInputElement, Event>();

export function onFilesEvent(event: Event, input: HTMLInputElement): void {
  // A browser on another machine is handed its files by a script, which is an answer to the chooser all the same.
  if (!(event.isTrusted || choosers.has(input)) || lastTaken.get(input) === event) return;
  lastTaken.set(input, event);
  const opener = choosers.get(input);
  if (event.type === "input") filesChosen(input);
  else if (opener) leaveOut(opener);
}

/** The input has opened its chooser. One that is in no document sends its events to nobody else. */
export function watchFiles(input: HTMLInputElement): void {
  const opener = latestStep();
  if (opener && ["click", "press"].includes(opener.told.verb) && opener.told.targets.target)
    choosers.set(input, opener);
  if (watchedInputs.has(input)) return;
  watchedInputs.add(input);
  for (const type of ["input", "cancel"]) input.addEventListener(type, (event) => onFilesEvent(event, input), true);
  if (!input.isConnected && input.files?.length && !lastTaken.has(input)) filesChosen(input);
}
