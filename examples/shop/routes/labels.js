// A designer for a gift tin's label, with a code editor, an SVG drawing and a canvas.
import { readFile } from "node:fs/promises";
import { html, page } from "../replies.js";

const EDITOR_SCRIPTS = ["lib/codemirror.js", "addon/edit/closebrackets.js"];

async function editorFiles(type, names) {
  const read = (name) => readFile(new URL(import.meta.resolve(`codemirror/${name}`)), "utf8");
  const parts = await Promise.all(names.map(read));
  return { headers: { "content-type": `${type}; charset=utf-8` }, body: parts.join("\n") };
}

const DESIGNER = html`<link rel="stylesheet" href="/editor.css" />
  <script src="/editor.js"></script>
  <h1>Design a label</h1>
  <div class="columns">
    <section class="card">
      <h2>Wording</h2>
      <p class="soft">{tea} and {grams} are filled in for you.</p>
      <div data-testid="wording"></div>
      <h2>Signature</h2>
      <p class="soft">Hold Shift to draw a level line.</p>
      <canvas width="280" height="80" role="img" aria-label="Signature"></canvas>
      <h2>Photos</h2>
      <p class="drop">Drop your photos here</p>
      <ul aria-label="Photos"></ul>
    </section>
    <section class="card">
      <h2>Preview</h2>
      <p class="soft">Drag the seal, or move it with the arrow keys.</p>
      <svg width="280" height="180" role="group" aria-label="Label">
        <rect width="280" height="180" rx="12" />
        <g class="lines"></g>
        <circle cx="240" cy="140" r="20" role="img" aria-label="Seal" tabindex="0" />
      </svg>
      <p class="bar">
        <button class="quiet" id="dark" aria-pressed="false">Dark paper</button>
        <button id="copy">Copy the wording</button>
      </p>
    </section>
  </div>`;

export const labelRoutes = {
  "GET /labels": (call) => page(call, "Design a label", DESIGNER, { script: "labels" }),
  "GET /editor.js": () => editorFiles("text/javascript", EDITOR_SCRIPTS),
  "GET /editor.css": () => editorFiles("text/css", ["lib/codemirror.css"]),
};
