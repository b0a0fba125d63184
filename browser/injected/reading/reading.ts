import type { PageApi } from "../../model/page-api.ts";
import { controlFor, FIELD_KINDS, isSecretField, valueOf } from "../input/controls.ts";
import { stateOf } from "../targets/states.ts";
import { DETACHED, knownElement, onElement } from "../dom/nodes.ts";
import { readableText, textOutsideClosedPanels } from "../dom/text.ts";
import { isVisible } from "../dom/visibility.ts";

export const readers: Pick<PageApi, "text" | "value" | "state" | "visible"> = {
  text: onElement((element, withOpen?: boolean) => ({
    read: readableText(element, isVisible(element)),
    open: withOpen && isVisible(element) ? textOutsideClosedPanels(element) : undefined,
  })),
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
