import type { PageApi } from "../../model/page-api.ts";
import { controlFor, FIELD_KINDS, isSecretField, valueOf } from "../input/controls.ts";
import { stateOf } from "../targets/states.ts";
import { attachedElement, DETACHED, knownElement, onElement } from "../dom/nodes.ts";
import { readableText, textOutsideClosedPanels } from "../dom/text.ts";
import { intersectsViewport } from "../dom/waits.ts";
import { isVisible } from "../dom/visibility.ts";

export const readers: Pick<PageApi, "text" | "texts" | "style" | "inViewport" | "value" | "state" | "visible"> = {
  text: onElement((element, withOpen?: boolean) => ({
    read: readableText(element, isVisible(element)),
    open: withOpen && isVisible(element) ? textOutsideClosedPanels(element) : undefined,
  })),
  texts(nodes) {
    const elements = nodes.flatMap((node) => attachedElement(node) ?? []);
    if (elements.length < nodes.length) return DETACHED;
    return elements.map((element) => readableText(element, isVisible(element)));
  },
  style: onElement((element, property: string) => ({
    read: CSS.supports(property, "inherit") ? getComputedStyle(element).getPropertyValue(property).trim() : null,
  })),
  async inViewport(node) {
    const element = attachedElement(node);
    return element ? { read: await intersectsViewport(element) } : DETACHED;
  },
  value: onElement((element) => ({
    read: valueOf(element) ?? valueOf(controlFor(element, [...FIELD_KINDS, "select"], true)),
  })),
  state: onElement((element) => ({ read: stateOf(element) })),
  visible: onElement((element) => ({ read: isVisible(element) })),
};

export const attribute: PageApi["attribute"] = onElement((element, name: string) => ({
  read: element.getAttribute(name),
  secret: name.toLowerCase() === "value" && isSecretField(element),
}));

export const lastState: PageApi["lastState"] = (node) => {
  const element = knownElement(node);
  return element ? stateOf(element) : DETACHED;
};

export function html(): string {
  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "";
  return doctype + (document.documentElement?.outerHTML ?? "");
}
