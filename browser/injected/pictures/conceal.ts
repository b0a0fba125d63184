// While a recording runs, fields that hold a secret show dots. No frame can be taken back, so this acts before each paint.
import type { PageApi } from "../../model/page-api.ts";
import { isSecretField, isTextField } from "../input/controls.ts";
import { newLook } from "../dom/look.ts";
import { attachedElement } from "../dom/nodes.ts";
import { allElements, focusedElement, shadowRoots } from "../dom/tree.ts";

const PROPERTY = "-webkit-text-security";
const CHANGES = { subtree: true, childList: true, attributeFilter: ["type", "name", "id", "autocomplete", "style"] };

const concealed = new Set<HTMLElement>();
let observer: MutationObserver | undefined;
let nextScan: number | undefined;

function conceal(field: Element | null | undefined): void {
  if (!field || !isTextField(field)) return;
  concealed.add(field);
  if (field.type !== "password" && field.style.getPropertyValue(PROPERTY) !== "disc")
    field.style.setProperty(PROPERTY, "disc", "important");
}

function scan(): void {
  nextScan = undefined;
  newLook();
  [...concealed, ...allElements().filter(isSecretField)].forEach(conceal);
  for (const root of [document, ...shadowRoots()]) observer?.observe(root, CHANGES);
}

export const concealSecrets: PageApi["concealSecrets"] = (nodes) => {
  observer ??= new MutationObserver(() => (nextScan ??= requestAnimationFrame(scan)));
  nodes.map(attachedElement).forEach(conceal);
  scan();
};

export function concealFocused(): void {
  conceal(focusedElement());
}

export function endConcealing(): void {
  observer?.disconnect();
  if (nextScan !== undefined) cancelAnimationFrame(nextScan);
  observer = nextScan = undefined;
  for (const field of concealed) field.style.removeProperty(PROPERTY);
  concealed.clear();
}
