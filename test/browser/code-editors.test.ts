// Editors whose unseen field holds only a part of the text.
import fs from "node:fs";
import { createRequire } from "node:module";
import { expect } from "vitest";
import { scenarios, TIME_TO_GET_THERE } from "../support/scenarios.ts";

const codeMirror = (file) => fs.readFileSync(createRequire(import.meta.url).resolve(`codemirror/${file}`), "utf8");

const FIELDS = {
  thin: `<textarea id=field style="position:absolute;width:1px;height:16px;padding:0;border:0"></textarea>`,
  clipped: `<div style="position:relative;overflow:hidden;width:2px;height:0"><textarea id=field style="position:absolute;bottom:-20px;width:400px"></textarea></div>`,
  editContext: `<div id=field role=textbox style="position:absolute"></div><textarea readonly aria-hidden=true style="position:absolute"></textarea>
    <script>field.editContext = new EditContext(); field.editContext.ontextupdate = ({ text }) => typed(text)</script>`,
};

/** It drains its field, draws in the next frame, and indents and closes brackets in what is typed. */
const editor = (field: keyof typeof FIELDS, selectsAll = true) => `
  <div id=editor style="position:relative;height:120px">${FIELDS[field]}<pre id=view style="position:absolute;inset:0;margin:0;background:white"></pre></div>
  <script>
    let [text, from, to] = ["first old line\\nsecond old line", 0, 0];
    const draw = () => (view.textContent = text ? text.split("\\n").map((line, i) => i + 1 + " " + line).join("\\n") : "Write here");
    const put = (part) => { text = text.slice(0, from) + part + text.slice(to); from = to = from + part.length; requestAnimationFrame(draw); };
    const typed = (part) => put(part.replaceAll("\\n", "\\n  ").replaceAll("(", "()"));
    field.oninput = () => { typed(field.value); field.value = ""; };
    field.onpaste = (event) => { const part = event.clipboardData.getData("text/plain"); (part.length > 1 ? put : typed)(part); return false; };
    field.onkeydown = ({ key, ctrlKey }) => {
      if (ctrlKey && key === "a") { if (${selectsAll}) [from, to] = [0, text.length]; }
      else if (ctrlKey && key === "End") from = to = text.length;
      else if (key === "Backspace") { if (from === to && from > 0) from--; put(""); }
      else if (key === "Delete") { if (from === to) to++; put(""); }
      else return true;
      return false;
    };
    draw();
  </script>`;

const holds = (text: string) => `- {eval: "JSON.stringify(text)", equals: '${JSON.stringify(text)}'}`;
const replacing = (field: keyof typeof FIELDS) => ({
  page: editor(field),
  steps: [
    `- {type: textbox, text: "!", append: true}`,
    holds("first old line\nsecond old line!"),
    `- {fill: textbox, text: "a = 1\\nb = 2"}`,
    holds("a = 1\nb = 2"),
    `- {fill: textbox, text: "f(a"}`,
    holds("f(a"),
    `- {fill: "#editor", text: "("}`,
    holds("("),
    `- {type: textarea, text: new}`,
    `- {press: s, target: textbox}`,
    holds("news"),
    `- {fill: "#editor", text: ""}`,
    holds(""),
  ].join("\n"),
  check: ({ attempt }) => expect(attempt.steps.flatMap(({ warnings }) => warnings ?? [])).toEqual([]),
});

scenarios({
  "an editor's whole text is replaced through a thin field": replacing("thin"),
  "an editor's whole text is replaced through a field that is clipped away": replacing("clipped"),
  "an editor's whole text is replaced through an EditContext": replacing("editContext"),
  "CodeMirror holds exactly what was filled in, with a field or without one": {
    page: `<style>${codeMirror("lib/codemirror.css")}</style><div id=textarea></div><div id=contenteditable></div>
      ${["lib/codemirror.js", "addon/edit/closebrackets.js"].map((file) => `<script>${codeMirror(file)}</script>`).join("")}
      <script>for (const box of [textarea, contenteditable]) box.editor = CodeMirror(box, {
        value: "old(line);\\n".repeat(200), inputStyle: box.id, lineNumbers: true, autoCloseBrackets: true })</script>`,
    steps: ["#textarea", "#contenteditable"]
      .flatMap((box) => [
        ...["{", "", "if (a) {\n\tb([1,\n\n    2\n", "words"].flatMap((text) => [
          { fill: box, text },
          { eval: "element.editor.getValue() === args", args: text, target: box, equals: true },
        ]),
        { eval: "element.editor.setCursor(0, 0); document.activeElement.blur()", target: box },
        { paste: box, text: "!" },
        { eval: "element.editor.getValue()", target: box, poll: true, equals: "words!" },
      ])
      .map((step) => `- ${JSON.stringify(step)}`)
      .join("\n"),
  },
  "an editor that cannot be emptied is refused": {
    page: editor("thin", false),
    steps: `- {fill: textbox, text: new, on_error: continue}\n- {fill: textbox, text: ""}`,
    fails: ["product", "did not take the text", "kept its text"],
    failsAt: [1, 2],
  },
  "an editor that drops the text is refused": {
    page: `${editor("thin")}<script>field.oninput = () => (field.value = "")</script>`,
    steps: `- {fill: textbox, text: here, timeout: ${TIME_TO_GET_THERE}}`,
    fails: ["product", "did not take the text"],
  },
  "a field in a closed panel takes no text, nor does a closed editor": {
    page: `<div style="height:50px"><div style="position:relative;height:0;overflow:hidden"><textarea id=plain style="position:absolute"></textarea></div></div>
      <div style="height:0;overflow:hidden">${editor("clipped")}</div>`,
    steps: `- {fill: "#plain", text: x, timeout: 100ms, on_error: continue}\n- {fill: "#field", text: x, timeout: 100ms}`,
    fails: ["selector", "not visible"],
    failsAt: [1, 2],
  },
  "a clipped field does not compete with a visible one": {
    page: `${editor("clipped")}<textarea oninput="saw(value)"></textarea>`,
    steps: "- {fill: textarea, text: plain}",
    seen: ["plain"],
  },
  "a field that loses one character in place of its text is warned of": {
    page: `<input value="old text" onkeydown="setSelectionRange(0, 0)">`,
    steps: `- {fill: input, text: ""}`,
    check: ({ attempt }) => expect(attempt.steps[1].warnings).toEqual([expect.stringContaining("only one character")]),
  },
});
