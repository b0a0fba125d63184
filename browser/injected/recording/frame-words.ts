// A frame tells Node which words it holds, since a click elsewhere may remove it before it can be searched.
import { wordsIn } from "../../recording/recording-api.ts";
import { newLook } from "../dom/look.ts";
import { allElements } from "../dom/tree.ts";
import { ownText } from "./seen.ts";
import { tell } from "./steps.ts";

const REST_MS = 500;
const LONGEST_NAMING_ATTRIBUTE = 200;

let told: string | undefined;
let toldAt = -Infinity;
let isDue = false;

function textsOf(element: Element): string[] {
  if (element.localName === "script" || element.localName === "style") return [];
  const values = element.getAttributeNames().map((name) => element.getAttribute(name) ?? "");
  return [ownText(element), ...values.filter(({ length }) => length <= LONGEST_NAMING_ATTRIBUTE)];
}

function tellWords(): void {
  isDue = false;
  if (document.readyState === "loading") return;
  newLook();
  const words = [...new Set(wordsIn(allElements().flatMap(textsOf).join(" ")))];
  if (words.join() !== told) tell({ words });
  [told, toldAt] = [words.join(), performance.now()];
}

export function tellWordsSoon(): void {
  if (window === top || isDue) return;
  isDue = true;
  setTimeout(tellWords, Math.max(0, toldAt + REST_MS - performance.now()));
}
