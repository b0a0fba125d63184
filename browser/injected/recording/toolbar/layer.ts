// A place to draw that the page's scripts cannot find. The body gets a closed shadow root, which shows the body's own
// children through a slot. So no query finds what is drawn, no observer hears of it, and no selector matches otherwise.
import { STYLE } from "./style.ts";

const layers = new WeakMap<Element, HTMLElement | undefined>();

export function make(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function attach(body: HTMLElement): HTMLElement | undefined {
  try {
    const root = body.attachShadow({ mode: "closed" });
    const [sheet, layer] = [new CSSStyleSheet(), make("div", "layer")];
    // Unlike a <style>, a constructed sheet is allowed by every content security policy.
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    layer.popover = "manual";
    layer.ariaHidden = "true";
    root.append(document.createElement("slot"), layer);
    return layer;
  } catch {
    // It is a frameset, or the page has given it a shadow root of its own.
    return undefined;
  }
}

/** Undefined if the document has no body that can hold it. */
export function layerNow(): HTMLElement | undefined {
  const { body } = document;
  if (!body) return undefined;
  if (!layers.has(body)) layers.set(body, attach(body));
  const layer = layers.get(body);
  if (layer && !layer.matches(":popover-open")) layer.showPopover();
  return layer;
}

/** Whatever entered the top layer last lies on top, modal dialogs included. */
export function raiseLayer(): void {
  hideLayer();
  layerNow();
}

export function hideLayer(): void {
  const layer = document.body && layers.get(document.body);
  if (layer?.matches(":popover-open")) layer.hidePopover();
}
