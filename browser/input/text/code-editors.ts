// A code editor's field holds only a part of its text. So it is worked with a person's keys, and judged by what it draws.
import type { Deadline, Unmet } from "../../../base/index.ts";
import { unlessDialog } from "../../model/dialogs.ts";
import type { CodeEditor } from "../input-api.ts";
import { isNotReady, type NotReady } from "../../model/page-api.ts";
import type { ElementHandle } from "../../model/world.ts";
import type { Query } from "../../targets/query.ts";
import { showsSoon } from "../aftermath.ts";
import type { Spot } from "../aiming.ts";
import { deliverTo, dispatch } from "../delivery.ts";
import { type Entry, refused, sendText, throwIfCutShort, undelivered } from "./entry.ts";
import { parseChord } from "../keys.ts";
import { drawsText, tookText } from "./read-back.ts";

const MOST_ROUNDS = 5;
/** No editor adds to these, and typed they open its suggestions. */
const PLAIN_WORDS = /^([\p{L}\p{N}_@][\p{L}\p{N}_@. ]*)?$/u;
const NOT_EMPTIED_HINT =
  "the editor kept its text after Select All and Backspace; empty it with its own keys, then `type` with `append`";

/** Editors disagree on what counts as a Mac. There, the usual shortcut only moves the caret, so both can be pressed. */
const shortcut = ({ mayBeMac }: CodeEditor, usual: string, onMac: string): string[] =>
  mayBeMac ? [usual, onMac] : [usual];

/** A read-only editor's field still has words that the editor shows. */
async function holdsText({ world, node }: ElementHandle, drawing: string): Promise<boolean> {
  const field = await world.call("value", node);
  const words = isNotReady(field) ? null : String(field.read?.text ?? "").match(/[\p{L}\p{N}]+/gu);
  return words?.some((word) => drawing.includes(word)) ?? false;
}

async function pressAll({ world }: ElementHandle, chords: string[], deadline: Deadline): Promise<void> {
  const { page, id } = world.frame;
  for (const { key, held } of chords.map((chord) => parseChord(chord)))
    await dispatch(page, deadline, () => page.driver.input.pressAlone(key, held, id));
}

/** The text that the field's editor shows. Undefined if that cannot be read now. */
async function drawingOf({ world, node }: ElementHandle): Promise<string | undefined> {
  const drawing = await world.call("editorDrawing", node).catch(unlessDialog);
  return isNotReady(drawing) ? undefined : drawing;
}

/** Whether the editor took the text as a paste. What is typed, it would indent and add closing brackets to. */
async function pasted(field: ElementHandle, text: string, before: string, deadline: Deadline): Promise<boolean> {
  if (PLAIN_WORDS.test(text)) return false;
  // Ace takes a paste of one character for a key, so that gets a space for company.
  const isLone = /^\S$/.test(text);
  if ((await field.world.call("paste", field.node, isLone ? `${text} ` : text)) !== true) return false;
  // Monaco inserts a paste a moment later.
  const hasArrived = async (): Promise<boolean> => (await drawingOf(field)) !== before;
  if (isLone && (await showsSoon(field.world.frame.page, deadline, hasArrived)))
    await pressAll(field, ["Backspace"], deadline);
  return true;
}

export function moveToEnd(field: ElementHandle, editor: CodeEditor, deadline: Deadline): Promise<void> {
  return pressAll(field, shortcut(editor, "Control+End", "Meta+ArrowDown"), deadline);
}

/**
 * Selects all and deletes it, and gives what the empty editor shows, or undefined if it does not become empty. An empty
 * one may show line numbers or a placeholder, so it is known by this: deleting in either direction changes nothing.
 */
async function emptyEditor(field: ElementHandle, editor: CodeEditor, deadline: Deadline): Promise<string | undefined> {
  let last = editor.drawing;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    // An application may close an empty editor on Backspace.
    const deleting = !editor.isBare ? ["Backspace", "Delete"] : last === "" ? [] : ["Backspace"];
    await pressAll(field, [...shortcut(editor, "Control+a", "Meta+a"), ...deleting], deadline);
    const now = (await drawingOf(field)) ?? last;
    if (editor.isBare && now === "") return now;
    if (!editor.isBare && now === last) return (await holdsText(field, now)) ? undefined : now;
    last = now;
  }
  return undefined;
}

export async function enterInEditor(
  spot: Spot,
  query: Query,
  entry: Entry,
  editor: CodeEditor,
  deadline: Deadline,
): Promise<NotReady | Unmet | undefined> {
  const { element } = spot;
  const { page } = element.world.frame;
  const progress = { left: entry.text.length };
  let before = editor.drawing;
  const report = await deliverTo(element, { kind: "keys", armed: true }, deadline, async () => {
    if (entry.append) await moveToEnd(element, editor, deadline);
    else {
      const empty = await emptyEditor(element, editor, deadline);
      if (page.guardReport?.outcome === "miss") return;
      if (empty === undefined) throw refused(spot, query, entry, (await drawingOf(element)) ?? "", NOT_EMPTIED_HINT);
      before = empty;
    }
    progress.left = 0;
    if (entry.keys || !(await pasted(element, entry.text, before, deadline)))
      await sendText(spot, entry, deadline, progress);
  });
  throwIfCutShort(page, progress);
  if (report.outcome !== "hit") return undelivered(spot, query);
  const { text } = entry;
  const held = report.beforeEnter ?? report.value ?? "";
  page.context.options.redactor.addHeld(text, held);
  if (text === "" || (!editor.isBare && tookText({ text, before: "", value: held }))) return undefined;
  let drawing: string | undefined;
  const isDrawn = await showsSoon(page, deadline, async () => {
    drawing = await drawingOf(element);
    return drawing === undefined || drawsText(text, before, drawing);
  });
  if (!isDrawn) throw refused(spot, query, entry, drawing || held);
  return undefined;
}
