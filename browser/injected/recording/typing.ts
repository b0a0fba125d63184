// However a field is edited, the playbook gets one `fill` with what the field then holds.
import type { Seen } from "../../recording/recording-api.ts";
import type { Query } from "../../targets/query.ts";
import { closest } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { controlFor, FIELD_KINDS, isEditable, isSecretField, isTextField, kindOf, textIn } from "../input/controls.ts";
import { isEditingHost } from "../targets/roles.ts";
import { noteFocusMoved } from "./effects.ts";
import { codeEditorAround, enteredText, mayBePartlyDrawn, textOf } from "./field-text.ts";
import { noteCause, noteStillCausing, prepareFor } from "./openers.ts";
import { goesByText, see } from "./seen.ts";
import { amend, announce, beforeNextStep, begin, resume, type Step, whileAnswering } from "./steps.ts";

const FORMATTING = "b,strong,i,em,u,s,a,img,ul,ol,h1,h2,h3,table,blockquote,[contenteditable=false]";
/** No field holds this. */
const UNKNOWN = "\0";
const PARTLY_DRAWN = "The editor draws only some of its lines. Check that this text is whole.";

interface Edit {
  field: Element;
  target: Seen;
  /** What the field held before. */
  before: string;
  /** Text that is added after this keeps its formatting only if it is typed, and not filled in. */
  isFormatted: boolean;
  text: string;
  /** The page makes the text from key events, or answers them. */
  needsKeys?: boolean;
  step?: Step;
}

let open: Edit | undefined;
/** The edits since the last step of another kind. Coming back to one of their fields changes its step. */
let run: Edit[] = [];
/** How the field that the person has just gone to was called, before the focus changed it. */
let reached: { field: Element; target: Seen } | undefined;
let edits = 0;
const secrets = new Set<string>();
const fields = new Map<string, WeakRef<Element>>();

export const fieldOfStep = (step: string): Element | undefined => fields.get(step)?.deref();

/** The field that takes the text when this element is pressed or has the focus. */
export function fieldFor(element: Element): Element | undefined {
  const editor = element.matches("input,button,select,a") ? null : codeEditorAround(element);
  const own = editor ? controlFor(editor, FIELD_KINDS, true) : controlFor(element, FIELD_KINDS, false);
  const field = kindOf(own) === "rich" ? (closest(own, isEditingHost) ?? own) : own;
  return FIELD_KINDS.includes(kindOf(field)) && isEditable(field) ? field : undefined;
}

export const isMultiline = (field: Element): boolean => !(field instanceof HTMLInputElement);

export function seeField(field: Element): Seen {
  const editor = isVisible(field) ? null : codeEditorAround(field);
  // An editor with no label is named by its text, which is about to change.
  const text = textIn(field).trim();
  const fits = (query: Query): boolean =>
    isTextField(field) || !goesByText(query) || (query.role === "textbox" && query.name !== text);
  return editor ? see(editor, (query) => !goesByText(query)) : see(field, fits);
}

export function noteReached(field: Element, target: Seen): void {
  reached = { field, target };
  beforeNextStep(() => (reached = undefined));
}

export const targetOfField = (field: Element): Seen => (reached?.field === field ? reached.target : seeField(field));

function write(edit: Edit, isUnderWay: boolean): void {
  const { field, target, before, text } = edit;
  const isSecret = isSecretField(field) || secrets.has(before) || edit.step?.told.isSecret;
  if (isSecret && text !== "") secrets.add(text);
  const append = edit.isFormatted && text.startsWith(before) && text !== before;
  const told = {
    verb: append || edit.needsKeys ? "type" : "fill",
    fields: append ? { text: text.slice(before.length), append } : { text },
    state: text === "" && before === "" ? "left-out" : "kept",
    note: mayBePartlyDrawn(field) ? PARTLY_DRAWN : undefined,
    isSecret,
    isUnderWay,
  } as const;
  if (edit.step) return amend(edit.step, told);
  prepareFor(field, target);
  edit.step = begin(told.verb, field, { ...told, targets: { target } });
  fields.set(edit.step.told.id, new WeakRef(field));
  noteCause(edit.step);
  follow(edit);
}

function follow(edit: Edit): void {
  if (!run.includes(edit)) run.push(edit);
  beforeNextStep(function ends(next) {
    if (open === edit) endEdit();
    if (next?.verb === "tab") beforeNextStep(ends);
    else if (next?.verb !== "fill" && next?.verb !== "type") {
      run = [];
      if (next && edit.step?.told.isSecret) goOnIfRevealed(edit);
    }
  });
}

/** "Show password" does not end the entering of a password. */
function goOnIfRevealed(edit: Edit): void {
  const type = edit.field.getAttribute("type");
  whileAnswering(() => {
    if (edit.field.getAttribute("type") === type) return false;
    follow(edit);
    return true;
  });
}

/** Takes over what the field holds now. A page that empties the field has used the text, so that is kept. */
function read(edit: Edit, mayBeEmptied: boolean): void {
  const text = enteredText(edit.field);
  if (text === edit.text || !edit.field.isConnected || (text === "" && !mayBeEmptied)) return;
  edit.text = text;
  edits++;
  noteStillCausing();
  write(edit, true);
}

export function endEdit(): void {
  const edit = open;
  open = undefined;
  if (edit?.step) amend(edit.step, { isUnderWay: false });
}

function editOf(field: Element): Edit {
  const before = textOf(field);
  const isEmptied = (edit: Edit): boolean => before === "" && edit.text !== "";
  if (open?.field === field && !isEmptied(open)) return open;
  endEdit();
  const earlier = run.findLast((edit) => edit.field === field);
  if (earlier?.step && !isEmptied(earlier)) {
    announce({ verb: "fill", element: field });
    resume(earlier.step);
    // Its step keeps its place, so a replay may have gone on to another field.
    noteFocusMoved();
    noteCause(earlier.step);
    follow(earlier);
    return (open = earlier);
  }
  const isFormatted = kindOf(field) === "rich" && !codeEditorAround(field) && field.querySelector(FORMATTING) !== null;
  return (open = { field, target: targetOfField(field), before, text: before, isFormatted });
}

/** The person has done something that may change the field's text. `deletes` says that it may be left empty. */
export function mayEdit(field: Element, deletes: boolean): void {
  const edit = editOf(field);
  whileAnswering(() => (open === edit ? read(edit, deletes) : true));
}

/** The browser has changed the field's text, and the page is about to hear of it. */
export function edited(field: Element): void {
  const isUnannounced = open?.field !== field;
  const edit = open && !isUnannounced ? open : editOf(field);
  // Autofill and pickers give no warning, so what the field held before is not known.
  if (isUnannounced && !edit.step) Object.assign(edit, { before: UNKNOWN, text: UNKNOWN });
  // A code editor draws its text later.
  const isDrawnLater = codeEditorAround(field) !== null;
  if (!isDrawnLater) read(edit, true);
  whileAnswering(() => (open === edit ? read(edit, isDrawnLater) : true));
}

/** Grows whenever a field's text is changed. */
export const editCount = (): number => edits;

export const isEditing = (field: Element): boolean => open?.field === field;

export const wasEdited = (field: Element): boolean => open?.field === field && open.step !== undefined;

/** The page has done something in answer to a key of this edit, which a `fill` does not send. */
export function noteKeysMatter(): void {
  if (!open || open.needsKeys || !(open.field instanceof HTMLInputElement)) return;
  open.needsKeys = true;
  if (open.step) write(open, true);
}
