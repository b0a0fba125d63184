// The fields whose value is chosen or set whole: lists, pickers and file inputs.
import { takeFocus } from "./fields.ts";
import { collapseSpace } from "../../../base/text.ts";
import type { NotReady, PageApi } from "../../model/page-api.ts";
import { controlFor, isEnabled } from "./controls.ts";
import { bounded } from "../dom/quoting.ts";
import { DETACHED, idOf, onElement } from "../dom/nodes.ts";
import { roleOf } from "../targets/roles.ts";
import { contains, parentOf, referencedBy, subtree } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";

function announceChange(element: Element): void {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

export const setPicker: PageApi["setPicker"] = onElement((element, text: string) => {
  if (!(element instanceof HTMLInputElement)) return DETACHED;
  // A twin shows what the browser makes of the text, so that a refused one leaves the field as it was.
  const twin = element.cloneNode() as HTMLInputElement;
  twin.value = text.trim();
  const plain = (value: string): string =>
    value
      .trim()
      .toLowerCase()
      .replace(" ", "t")
      .replace(/(\d\d:\d\d):00$/, "$1");
  const accepted =
    element.type === "range"
      ? text.trim() !== "" && Number(twin.value) === Number(text)
      : plain(twin.value) === plain(text);
  if (!accepted) return { accepted, value: twin.value };
  takeFocus(element);
  element.value = twin.value;
  announceChange(element);
  return { accepted, value: twin.value };
});

const OPTION_KEYS = {
  value: (option: HTMLOptionElement): string => option.value,
  label: (option: HTMLOptionElement): string => collapseSpace(option.label),
};

export const selection: PageApi["selection"] = onElement((element, by: "label" | "value") => {
  if (!(element instanceof HTMLSelectElement)) return DETACHED;
  const options = [...element.selectedOptions];
  // A prompt may have any value, so only its place or its being out of reach tells it from a choice.
  const isPrompt = ({ index, disabled, hidden }: HTMLOptionElement): boolean =>
    index === 0 || disabled || hidden !== false;
  return { selected: options.map(OPTION_KEYS[by]), mayBePrompt: options.every(isPrompt) };
});

export const selectOptions: PageApi["selectOptions"] = onElement((element, by: "label" | "value", wanted: string[]) => {
  if (!(element instanceof HTMLSelectElement)) return DETACHED;
  if (wanted.length !== 1 && !element.multiple) return { notReady: `takes one option, not ${wanted.length}` };
  const all = [...element.options];
  const keyOf = OPTION_KEYS[by];
  const chosen: HTMLOptionElement[] = [];
  for (const key of wanted) {
    const named = all.filter((option) => keyOf(option) === (by === "value" ? key : collapseSpace(key)));
    const usable = named.filter((option) => !option.matches(":disabled"));
    const problem = (what: string, detail: string): NotReady => ({
      notReady: `has ${what} with the ${by}`,
      detail: JSON.stringify(key) + detail,
    });
    if (named.length === 0)
      return problem(
        "no option",
        `; it has ${bounded(all.map((option) => JSON.stringify(keyOf(option))).join(", ")) || "none"}`,
      );
    if (usable.length !== 1)
      return problem(usable.length === 0 ? "only a disabled option" : `${usable.length} options`, "");
    chosen.push(...usable);
  }
  takeFocus(element);
  for (const option of all) if (element.multiple || chosen.includes(option)) option.selected = chosen.includes(option);
  const keys = chosen.map(keyOf);
  announceChange(element);
  const selected = [...element.selectedOptions].map(keyOf);
  return {
    selected,
    kept:
      !element.isConnected ||
      (keys.every((key) => selected.includes(key)) && selected.every((key) => keys.includes(key))),
  };
});

export const popupOf: PageApi["popupOf"] = onElement((element) => {
  const lists =
    roleOf(element) === "listbox"
      ? [element]
      : [...referencedBy(element, "aria-controls"), ...referencedBy(element, "aria-owns")];
  const filled = [...new Set(lists)].filter((list) => subtree(list).some((part) => roleOf(part) === "option"));
  const beside = filled.length === 1 && filled[0] && !isVisible(filled[0]) ? parentOf(filled[0]) : null;
  const drawn = beside && isVisible(beside) && !contains(beside, element) && element.ariaExpanded === "true";
  return drawn ? { nodes: [idOf(beside)], plain: true } : { nodes: filled.map(idOf) };
});

export const fileInput: PageApi["fileInput"] = onElement((element) => {
  const input = controlFor(element, ["file"], false);
  if (!(input instanceof HTMLInputElement) || input.type !== "file")
    return { node: null, multiple: true, enabled: true };
  return { node: idOf(input), multiple: input.multiple, enabled: isEnabled(input) };
});
