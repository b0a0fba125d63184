// The page as a tree of roles and names, for `assert_snapshot`.
import type { FrameMark, NodeId } from "../../model/page-api.ts";
import type { OutlineNode } from "../../reading/listing-api.ts";
import { checkedState, isControl, isEnabled } from "../input/controls.ts";
import { bounded } from "../dom/quoting.ts";
import { styleOf } from "../dom/look.ts";
import { nameOf } from "../targets/names.ts";
import { attachedElement, frameMark } from "../dom/nodes.ts";
import { roleOf } from "../targets/roles.ts";
import { drawnChildren } from "../dom/text.ts";
import { contains } from "../dom/tree.ts";
import { isAriaHidden, isInert, isVisible } from "../dom/visibility.ts";
import { shownValue } from "./listing.ts";

type Part = OutlineNode | FrameMark | string;

/** Roles that only style or group what they hold. */
const TRANSPARENT = new Set("generic rowgroup strong emphasis code mark time subscript superscript".split(" "));

function joinTexts(parts: Part[]): (OutlineNode | FrameMark)[] {
  const joined: (OutlineNode | FrameMark)[] = [];
  let text = "";
  for (const part of [...parts, undefined]) {
    if (typeof part === "string") {
      text += part;
      continue;
    }
    if (text.trim()) joined.push({ role: "text", name: bounded(text), states: [], children: [] });
    text = "";
    if (part) joined.push(part);
  }
  return joined;
}

function statesOf(element: Element): string[] {
  const checked = checkedState(element);
  return [
    checked === "mixed" && "mixed",
    checked === true && "checked",
    isControl(element) && !isEnabled(element) && "disabled",
    element.getAttribute("aria-expanded") === "true" && "expanded",
    element.getAttribute("aria-selected") === "true" && "selected",
  ].filter((state) => typeof state === "string");
}

function partsOf(node: Node, masked: Set<Node | undefined>): Part[] {
  if (node instanceof Text) return [node.data];
  if (node instanceof HTMLBRElement) return [" "];
  if (!(node instanceof Element) || !isVisible(node) || isAriaHidden(node)) return [];
  if (masked.has(node)) return [{ role: "masked", name: "", states: [], children: [] }];
  const mark = frameMark(node, true);
  if (mark) return [mark];
  const inner = node.matches("textarea,select,svg")
    ? []
    : drawnChildren(node)
        .filter((child) => child instanceof Element || !isInert(node))
        .flatMap((child) => partsOf(child, masked));
  const role = roleOf(node);
  if (TRANSPARENT.has(role) || isInert(node)) return styleOf(node).display === "inline" ? inner : [" ", ...inner, " "];
  const children = joinTexts(inner);
  const name =
    role === "row" || [...masked].some((part) => part instanceof Element && contains(node, part))
      ? ""
      : bounded(nameOf(node));
  const [only] = children;
  const onlyText = children.length === 1 && only && "role" in only && only.role === "text" ? only.name : undefined;
  if (onlyText !== undefined && (name === "" || name === onlyText))
    return [{ role, name: onlyText, states: statesOf(node), children: [] }];
  return [{ role, name, states: statesOf(node), ...(children.length === 0 && shownValue(node)), children }];
}

export function outline(root: Element, masked: NodeId[]): (OutlineNode | FrameMark)[] {
  return joinTexts(partsOf(root, new Set(masked.map(attachedElement))));
}
