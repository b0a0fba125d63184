// Readies the page for a picture, and puts it back.
import type { PageApi, PageMetrics, Point } from "../../model/page-api.ts";
import { isSecretField, isTextField } from "../input/controls.ts";
import { screenBox } from "../input/hit.ts";
import { styleOf } from "../dom/look.ts";
import { attachedElement, idOf } from "../dom/nodes.ts";
import { allElements, shadowRoots } from "../dom/tree.ts";

let undo: (() => void)[] = [];

/** A page that runs from the right or from the bottom counts its scroll position from there, in negative numbers. */
function scrollOrigin(root: Element): Point {
  const { writingMode, direction } = styleOf(document.body ?? document.documentElement);
  const [isLevel, isReversed] = [writingMode === "horizontal-tb", direction === "rtl"];
  const fromRight = isLevel ? isReversed : writingMode.endsWith("-rl");
  const fromBottom = !isLevel && isReversed !== (writingMode === "sideways-lr");
  return {
    x: fromRight ? root.scrollWidth - root.clientWidth : 0,
    y: fromBottom ? root.scrollHeight - root.clientHeight : 0,
  };
}

export function metrics(): PageMetrics {
  const root = document.scrollingElement ?? document.documentElement;
  const [screen, origin] = [screenBox(), scrollOrigin(root)];
  const scroll = { x: origin.x + scrollX, y: origin.y + scrollY };
  return {
    viewport: { width: innerWidth, height: innerHeight },
    document: { width: Math.max(root.scrollWidth, innerWidth), height: Math.max(root.scrollHeight, innerHeight) },
    scroll,
    visual: { x: scroll.x + screen.x, y: scroll.y + screen.y, width: screen.width, height: screen.height },
  };
}

export const fieldValues: PageApi["fieldValues"] = () =>
  allElements()
    .filter(isTextField)
    .filter((field) => field.value !== "" && field.type !== "password")
    .map((field) => ({ node: idOf(field), value: field.value, secret: isSecretField(field) }));

function cover(element: Element): void {
  const { left, top, width, height } = element.getBoundingClientRect();
  const box = document.createElement("div");
  box.popover = "manual";
  box.style.cssText = `all:initial;position:absolute;background:#f0f;left:${Math.floor(left + scrollX)}px;top:${Math.floor(top + scrollY)}px;width:${Math.ceil(width + (left % 1))}px;height:${Math.ceil(height + (top % 1))}px`;
  document.documentElement.append(box);
  // The top layer is above everything, modal dialogs too.
  box.showPopover();
  undo.push(() => box.remove());
}

function showAsDots(field: Element): void {
  if (!(field instanceof HTMLElement)) return;
  const { cssText } = field.style;
  const hadStyle = field.hasAttribute("style");
  field.style.setProperty("-webkit-text-security", "disc", "important");
  undo.push(() => {
    field.style.cssText = cssText;
    // Chrome writes the attribute lazily, and would bring it back unless it is read first.
    if (!hadStyle && field.getAttribute("style") === "") field.removeAttribute("style");
  });
}

function holdStill(root: Document | ShadowRoot): void {
  const noCaret = new CSSStyleSheet();
  noCaret.replaceSync("* { caret-color: transparent !important }");
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, noCaret];
  undo.push(() => (root.adoptedStyleSheets = root.adoptedStyleSheets.filter((sheet) => sheet !== noCaret)));
  for (const animation of root.getAnimations()) {
    if (animation.playState !== "running" || animation.playbackRate === 0 || animation.timeline !== document.timeline)
      continue;
    if (Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
    else {
      animation.cancel();
      undo.push(() => animation.play());
    }
  }
}

export const pose: PageApi["pose"] = async ({ boxes, dots, still }) => {
  if (still) {
    await document.fonts.ready;
    [document, ...shadowRoots()].forEach(holdStill);
  }
  boxes.flatMap((node) => attachedElement(node) ?? []).forEach(cover);
  dots.flatMap((node) => attachedElement(node) ?? []).forEach(showAsDots);
};

export function unpose(): void {
  for (const step of undo.reverse()) step();
  undo = [];
}
