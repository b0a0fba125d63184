// How the toolbar looks. A modal dialog makes it inert, so what is under the pointer is worked out from boxes.
import type { Point } from "../../../model/page-api.ts";
import type { ToolbarState } from "../../../recording/recording-api.ts";
import { make } from "./layer.ts";

export type Part = NonNullable<ToolbarState["tool"]> | "undo" | "grip";

const MARGIN_PX = 8;
const SVG = "http://www.w3.org/2000/svg";
const BUTTONS: [Part, tip: string, icon: string][] = [
  [
    "pick",
    "Pick a target, and copy it",
    "M8 15H4.5A1.5 1.5 0 0 1 3 13.5v-9A1.5 1.5 0 0 1 4.5 3h9A1.5 1.5 0 0 1 15 4.5V8M9.5 9.5l8 3-3.5 1.5-1.5 3.5z",
  ],
  [
    "visible",
    "Check that an element is visible",
    "M2 10c2-3.7 4.7-5.5 8-5.5s6 1.8 8 5.5c-2 3.7-4.7 5.5-8 5.5S4 13.7 2 10zM10 7.7a2.3 2.3 0 1 0 0 4.6 2.3 2.3 0 0 0 0-4.6z",
  ],
  ["text", "Check an element’s text", "M4 6.5V4h12v2.5M10 4v12M7.5 16h5"],
  [
    "value",
    "Check a field’s value",
    "M3.5 5.5h13A1.5 1.5 0 0 1 18 7v6a1.5 1.5 0 0 1-1.5 1.5h-13A1.5 1.5 0 0 1 2 13V7a1.5 1.5 0 0 1 1.5-1.5zM5.5 8.2v3.6",
  ],
  ["undo", "Take back the last step", "M7 4 3.5 7.5 7 11M3.5 7.5H12a4.2 4.2 0 0 1 0 8.5H8"],
];

function iconOf(outline: string): Element {
  const [icon, path] = [document.createElementNS(SVG, "svg"), document.createElementNS(SVG, "path")];
  icon.setAttribute("viewBox", "0 0 20 20");
  path.setAttribute("d", outline);
  icon.append(path);
  return icon;
}

function isIn(element: Element, { x, y }: Point): boolean {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return x >= left && x < right && y >= top && y < bottom;
}

export class Bar {
  readonly element: HTMLElement;
  readonly #parts = new Map<Part, HTMLElement>();
  readonly #count = make("div", "count");
  readonly #message = make("div", "message");

  constructor() {
    const tip = make("div", "tip", "Recording. Drag to move the toolbar");
    this.#parts.set("grip", make("div", "button grip", make("div", "dot"), this.#count, tip));
    for (const [part, words, icon] of BUTTONS)
      this.#parts.set(part, make("div", "button", iconOf(icon), make("div", "tip", words)));
    const rows = [...this.#parts].flatMap(([part, row]) =>
      part === "pick" || part === "undo" ? [make("div", "rule"), row] : row,
    );
    this.element = make("div", "bar", ...rows, this.#message);
  }

  draw({ tool, steps, place = { x: 1, y: 0.5 } }: ToolbarState): void {
    this.#count.textContent = String(steps);
    for (const [part, row] of this.#parts) row.classList.toggle("chosen", part === tool);
    this.#parts.get("undo")?.classList.toggle("off", steps === 0);
    this.element.classList.toggle("left", place.x < 0.5);
    const along = (share: number, size: number): string =>
      `clamp(${MARGIN_PX}px, ${share * 100}% - ${size / 2}px, 100% - ${size + MARGIN_PX}px)`;
    const { offsetWidth, offsetHeight, style } = this.element;
    Object.assign(style, { left: along(place.x, offsetWidth), top: along(place.y, offsetHeight) });
  }

  /** Its edge counts as its grip. */
  partAt(point: Point): Part | undefined {
    if (!isIn(this.element, point)) return undefined;
    return [...this.#parts].find(([, row]) => isIn(row, point))?.[0] ?? "grip";
  }

  point(at: Part | undefined): void {
    for (const [part, row] of this.#parts) row.classList.toggle("under", part === at);
  }

  /** With no title, the message goes away. */
  say(title?: string, text = ""): void {
    this.#message.replaceChildren(...(title ? [make("div", "title", title), make("div", "code", text)] : []));
  }
}
