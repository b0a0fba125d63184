import { type ChangeSpec, Compartment, EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { markDifference } from "../../../reporters/html/page/index.ts";
import { edit } from "../state/drafts.ts";
import { Observable } from "../state/observable.ts";
import { type LineMark, setMarks, setupFor } from "./editor-setup.ts";

/** By file, so that the cursor and what can be undone outlive a look at another test. */
const states = new Map<string, EditorState>();
const lock = new Compartment();

/** Set to have the editor take the focus, now or as soon as there is one. */
export const wantsFocus = new Observable(false);

/** Replaces only what differs, which leaves the cursor and the scroll position alone. */
function changeBetween(old: string, text: string): ChangeSpec {
  const {
    expected: [same, removed],
    actual: [, insert],
  } = markDifference({ expected: old, actual: text });
  const lineEnd = same.lastIndexOf("\n");
  const begun = same.slice(lineEnd);
  // New lines go in above a line that begins as they do, not into it, so that it keeps its mark.
  if (removed === "" && lineEnd >= 0 && insert.endsWith(begun))
    return { from: lineEnd, insert: begun + insert.slice(0, -begun.length) };
  return { from: same.length, to: same.length + removed.length, insert };
}

/** CodeMirror's own way would also scroll a narrow window, and take the live page from under the pointer. */
function reveal(editor: EditorView, offset: number): void {
  editor.requestMeasure({
    read: ({ state, scrollDOM: { scrollTop, clientHeight } }) => {
      const { top, bottom } = editor.lineBlockAt(Math.min(offset, state.doc.length));
      const margin = editor.defaultLineHeight;
      const isInSight = top >= scrollTop && bottom + margin <= scrollTop + clientHeight;
      return isInSight ? scrollTop : (top + bottom - clientHeight) / 2 + margin;
    },
    write: (top) => void (editor.scrollDOM.scrollTop = top),
  });
}

function stateFor(file: string, doc: string): EditorState {
  const report = EditorView.updateListener.of(
    ({ docChanged, state }) => docChanged && edit(file, state.doc.toString()),
  );
  return states.get(file) ?? EditorState.create({ doc, extensions: [setupFor(file), lock.of([]), report] });
}

interface EditorProps {
  /** It must not change: give the editor the file as its key. */
  file: string;
  text: string;
  readOnly: boolean;
  marks: LineMark[];
  /** The line to bring into sight. */
  line?: number;
}

export function Editor({ file, text, readOnly, marks, line }: EditorProps): VNode {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | undefined>(undefined);
  useLayoutEffect(() => {
    // In a shadow root CodeMirror needs no `<style>` element, which the page's security policy would refuse.
    const root = host.current?.attachShadow({ mode: "open" });
    const editor = (view.current = new EditorView({ state: stateFor(file, text), root, parent: root }));
    return () => {
      states.set(file, editor.state);
      editor.destroy();
    };
  }, []);
  useLayoutEffect(() => {
    const shown = view.current?.state.doc.toString() ?? text;
    if (shown !== text) view.current?.dispatch({ changes: changeBetween(shown, text) });
  }, [text]);
  useLayoutEffect(
    () => view.current?.dispatch({ effects: lock.reconfigure(EditorState.readOnly.of(readOnly)) }),
    [readOnly],
  );
  useLayoutEffect(() => view.current?.dispatch({ effects: setMarks.of(marks) }), [JSON.stringify(marks)]);
  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || line === undefined) return;
    const { to } = editor.state.doc.line(Math.max(1, Math.min(line, editor.state.doc.lines)));
    if (!editor.hasFocus) editor.dispatch({ selection: { anchor: to } });
    reveal(editor, to);
  }, [line]);
  useLayoutEffect(() => {
    function focusIfWanted(): void {
      if (!wantsFocus.value) return;
      wantsFocus.value = false;
      view.current?.focus();
    }
    focusIfWanted();
    return wantsFocus.follow(focusIfWanted);
  }, []);
  return <div class="editor" ref={host} />;
}
