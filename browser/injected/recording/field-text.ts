// What a field holds, as the text that a `fill` would be given to make it hold the same.
import { editorFedBy } from "../dom/editors.ts";
import { displayOf, styleOf } from "../dom/look.ts";
import { closest, subtree } from "../dom/tree.ts";
import { isTextField } from "../input/controls.ts";

const CODE_EDITOR = ".cm-editor,.CodeMirror,.monaco-editor,.ace_editor";
const CODE_LINE = ".cm-line,.CodeMirror-line,.view-line,.ace_line";
/** Editors draw these among the text. */
const NO_TEXT = ".cm-placeholder,[data-slate-placeholder],[data-mce-bogus=all]";

export const codeEditorAround = (element: Element): Element | null =>
  closest(element, (part) => part.matches(CODE_EDITOR));

/** A field that only passes keys on to something whose text cannot be read, such as a terminal. */
export const isOpaque = (field: Element): boolean => !codeEditorAround(field) && editorFedBy(field) !== null;

const plain = (text: string): string => text.replaceAll("\u00a0", " ").replace(/[\u200b\ufeff]/g, "");

/** A paragraph is one line, as Enter made it, and a space at its end counts. `innerText` has neither. */
function linesOf(block: Element): string[] {
  const lines: string[] = [];
  let line: string | undefined;
  const endLine = (): void => {
    if (line !== undefined) lines.push(line);
    line = undefined;
  };
  function visit(node: Node, parent: Element): void {
    if (node instanceof Text) {
      const text = styleOf(parent).whiteSpaceCollapse === "collapse" ? node.data.replace(/[ \t\n]+/g, " ") : node.data;
      const isIndentation = line === undefined && styleOf(parent).whiteSpaceCollapse === "collapse";
      if (!isIndentation || text !== " ") line = (line ?? "") + (isIndentation ? text.replace(/^ /, "") : text);
    } else if (node instanceof HTMLBRElement) {
      line ??= "";
      endLine();
    } else if (node instanceof Element && !node.matches(NO_TEXT) && displayOf(node) !== "none") {
      const isBlock = !/^(inline|contents)/.test(displayOf(node));
      if (isBlock) endLine();
      for (const child of node.childNodes) visit(child, node);
      if (isBlock) endLine();
    }
  }
  for (const child of block.childNodes) visit(child, block);
  endLine();
  return lines.map(plain);
}

function codeLinesOf(field: Element): Element[] | undefined {
  const editor = field instanceof HTMLInputElement ? null : codeEditorAround(field);
  const top = (line: Element): number => line.getBoundingClientRect().top;
  const lines = editor && subtree(editor).filter((line) => line.matches(CODE_LINE) && line.checkVisibility());
  return lines?.toSorted((a, b) => top(a) - top(b));
}

export function textOf(field: Element): string {
  const code = codeLinesOf(field)?.map((line) => (line.querySelector(NO_TEXT) ? "" : plain(line.textContent)));
  return code?.join("\n") ?? (isTextField(field) ? field.value : linesOf(field).join("\n"));
}

/** Without what the field suggests by itself, which stands selected after the caret. */
export function enteredText(field: Element): string {
  const text = textOf(field);
  const { selectionStart: start, selectionEnd: end } = field instanceof HTMLInputElement ? field : {};
  const suggests = field.matches("[aria-autocomplete=both],[aria-autocomplete=inline]");
  return suggests && start && end === text.length ? text.slice(0, start) : text;
}

/** A code editor draws only the lines that are in sight, and a few more. */
export function mayBePartlyDrawn(field: Element): boolean {
  const drawnPx = codeLinesOf(field)?.reduce((sum, line) => sum + line.getBoundingClientRect().height, 0) ?? 0;
  const roomPx = codeEditorAround(field)?.clientHeight ?? Infinity;
  return drawnPx > Math.min(roomPx, innerHeight);
}
