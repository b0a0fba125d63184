import type { NodeId, NotReady, PageApi, Reading } from "../page-api.ts";
import { controlFor, FIELD_KINDS, isSecretField, stateOf, valueOf } from "./controls.ts";
import { attachedElement, DETACHED, knownElement, onElement } from "./nodes.ts";
import { readableText } from "./text.ts";
import { isVisible } from "./visibility.ts";

const READERS: { [Part in keyof Reading]: (element: Element) => Reading[Part] } = {
  text: (element) => readableText(element, isVisible(element)),
  value: (element) => valueOf(element) ?? valueOf(controlFor(element, [...FIELD_KINDS, "select"], true)),
  state: stateOf,
  visible: isVisible,
};

export function read<Part extends keyof Reading>(node: NodeId, part: Part): { read: Reading[Part] } | NotReady {
  const element = attachedElement(node);
  return element ? { read: READERS[part](element) } : DETACHED;
}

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
