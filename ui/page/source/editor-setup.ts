// How CodeMirror looks and behaves here.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yamlLanguage } from "@codemirror/lang-yaml";
import { HighlightStyle, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { python } from "@codemirror/legacy-modes/mode/python";
import { type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers, WidgetType } from "@codemirror/view";
import { tags } from "@lezer/highlight";

export interface LineMark {
  /** Counted from 1. */
  line: number;
  tone: "failed" | "current";
  /** Shown below the line. */
  note?: string;
}

class Note extends WidgetType {
  readonly text: string;

  constructor(text: string) {
    super();
    this.text = text;
  }

  override eq(other: Note): boolean {
    return other.text === this.text;
  }

  toDOM(): HTMLElement {
    return Object.assign(document.createElement("div"), { className: "note", textContent: this.text });
  }
}

function decorate(marks: LineMark[], text: Text): DecorationSet {
  const ranges = marks.flatMap(({ line, tone, note }) => {
    const { from, to } = text.line(Math.max(1, Math.min(line, text.lines)));
    const below = note ? [Decoration.widget({ widget: new Note(note), block: true, side: 1 }).range(to)] : [];
    return [Decoration.line({ class: tone }).range(from), ...below];
  });
  return Decoration.set(ranges, true);
}

export const setMarks = StateEffect.define<LineMark[]>();

/** A mark stays with its line as the text around it is edited. */
const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(shown, { effects, changes, newDoc }) {
    const given = effects.find((effect): effect is StateEffect<LineMark[]> => effect.is(setMarks));
    return given ? decorate(given.value, newDoc) : shown.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

const colours = HighlightStyle.define([
  { tag: [tags.propertyName, tags.keyword], color: "var(--accent)" },
  { tag: [tags.string, tags.number], color: "var(--literal)" },
  { tag: tags.comment, color: "var(--soft)", fontStyle: "italic" },
  { tag: [tags.punctuation, tags.meta], color: "var(--soft)" },
]);

const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "var(--mono)", lineHeight: "20px", scrollbarWidth: "thin" },
  ".cm-scroller .cm-content": { padding: "6px 0", caretColor: "var(--ink)" },
  ".cm-line": { padding: "0 12px 0 8px" },
  ".cm-scroller .cm-gutters": { border: "none", background: "var(--card)", color: "var(--soft)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "40px", padding: "0 10px" },
  ".current": { background: "var(--chosen)", boxShadow: "inset 2px 0 var(--accent)" },
  ".failed, .note": { background: "var(--fault-tint)", boxShadow: "inset 2px 0 var(--fault)" },
  ".note": { padding: "0 12px 4px 8px", color: "var(--fault)", font: "13px/1.5 var(--sans)", whiteSpace: "pre-wrap" },
});

/** Tab is left to the browser, so that the editor is no trap for the keyboard. */
export function setupFor(file: string): Extension {
  const isScript = file.endsWith(".star");
  return [
    // JSON is YAML too.
    isScript ? StreamLanguage.define(python) : yamlLanguage,
    indentUnit.of(isScript ? "    " : "  "),
    lineNumbers(),
    history(),
    keymap.of([...defaultKeymap, ...historyKeymap]),
    syntaxHighlighting(colours),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": `Source of ${file}`, tabindex: "0" }),
    marks,
    theme,
  ];
}
