const VALUES = { tea: "Sencha", grams: 100 };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const find = (selector) => document.querySelector(selector);

const editor = window.CodeMirror(find("[data-testid=wording]"), {
  value: "{tea}\n{grams} g",
  lineNumbers: true,
  autoCloseBrackets: true,
  screenReaderLabel: "Wording",
});
const wording = () => editor.getValue().replace(/\{(tea|grams)\}/g, (_, name) => VALUES[name]);

function lineOf(words, index) {
  const line = document.createElementNS(find("svg").namespaceURI, "text");
  line.setAttribute("x", 20);
  line.setAttribute("y", 40 + 28 * index);
  line.textContent = words;
  return line;
}
const preview = () => find(".lines").replaceChildren(...wording().split("\n").map(lineOf));
editor.on("change", preview);
preview();

find("#copy").addEventListener("click", () => void navigator.clipboard.writeText(wording()));
find("#dark").addEventListener("click", ({ target }) => (target.ariaPressed = find("svg").classList.toggle("dark")));

const seal = find("circle");
function moveSeal(x, y) {
  seal.setAttribute("cx", seal.cx.baseVal.value + x);
  seal.setAttribute("cy", seal.cy.baseVal.value + y);
}
let grip;
seal.addEventListener("pointerdown", (event) => {
  seal.setPointerCapture(event.pointerId);
  grip = event;
});
seal.addEventListener("pointermove", (event) => {
  if (!seal.hasPointerCapture(event.pointerId)) return;
  moveSeal(Math.round(event.clientX) - Math.round(grip.clientX), Math.round(event.clientY) - Math.round(grip.clientY));
  grip = event;
});
seal.addEventListener("keydown", (event) => {
  if (!ARROWS[event.key]) return;
  event.preventDefault();
  moveSeal(...ARROWS[event.key]);
});

const pen = find("canvas").getContext("2d");
pen.lineWidth = 4;
let startY;
pen.canvas.addEventListener("pointerdown", ({ offsetX, offsetY }) => {
  pen.beginPath();
  pen.moveTo(offsetX, offsetY);
  startY = offsetY;
});
pen.canvas.addEventListener("pointermove", ({ buttons, shiftKey, offsetX, offsetY }) => {
  if (buttons !== 1) return;
  pen.lineTo(offsetX, shiftKey ? startY : offsetY);
  pen.stroke();
});

find(".drop").addEventListener("dragover", (event) => event.preventDefault());
find(".drop").addEventListener("drop", (event) => {
  event.preventDefault();
  for (const { name } of event.dataTransfer.files)
    find("ul").append(Object.assign(document.createElement("li"), { textContent: name }));
});
