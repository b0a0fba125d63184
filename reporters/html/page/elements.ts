// Everything on the page is built from text nodes, so nothing in a result can become markup.
import type { Counts } from "../../events.ts";

export type Child = Node | string | false | undefined;

type Attributes = Record<string, string | undefined>;

/** `attributes` may be just the class. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string,
  ...children: (Child | Child[])[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(
    typeof attributes === "string" ? { class: attributes || undefined } : attributes,
  )) {
    if (value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

export function button(
  attributes: Attributes | string,
  content: Child | Child[],
  onClick: () => void,
): HTMLButtonElement {
  const element = el("button", attributes, content);
  element.addEventListener("click", onClick);
  return element;
}

/** Its content is built when it is first opened, which keeps a report of thousands of tests quick. */
export function disclosure(
  className: string,
  summary: Child[],
  content: () => Child | Child[],
  open = false,
): HTMLDetailsElement {
  const details = el("details", className, el("summary", "", summary));
  const fill = (): void => {
    if (details.open && details.children.length === 1) details.append(el("div", "content", content()));
  };
  details.addEventListener("toggle", fill);
  details.open = open;
  fill();
  return details;
}

const MARKS: Record<keyof Counts, string> = {
  passed: "✓",
  failed: "✕",
  invalid: "!",
  flaky: "~",
  quarantined: "✕",
  skipped: "–",
  not_run: "–",
};

export function mark(kind: keyof Counts): HTMLElement {
  return el("span", { class: `mark ${kind}`, role: "img", "aria-label": kind, "data-mark": MARKS[kind] });
}

/** A list of names and values, without those that have no value. */
export function facts(entries: Record<string, Child | Child[]>): Child {
  const shown = Object.entries(entries).filter(([, value]) => [value].flat().some(Boolean));
  return (
    shown.length > 0 &&
    el(
      "dl",
      "facts",
      shown.flatMap(([name, value]) => [el("dt", "", name), el("dd", "", value)]),
    )
  );
}
