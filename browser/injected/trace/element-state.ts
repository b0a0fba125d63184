// What can change about an element without a change of the DOM.
import { type ElementPart, PSEUDO_CLASSES } from "../../trace/parts.ts";
import { frameIn } from "../dom/nodes.ts";
import { isSecretField } from "../input/controls.ts";
import type { PartList } from "./part-list.ts";
import { readPixels } from "./pixels.ts";

export type State = Partial<ElementPart>;
type Reader = (element: Element, list: PartList) => State | undefined;

const IN_SOME_CONDITION = ":hover,:active,:focus-within,:target,:user-invalid,:modal,:popover-open,:not(:defined)";
const KEYFRAME_FIELDS = new Set(["offset", "computedOffset", "easing", "composite"]);
/** Asking where an element is scrolled to would lay out a part that the browser has put off, and load its pictures. */
const LAID_OUT = { contentVisibilityAuto: true };

const layerOrder = new WeakMap<Element, number>();
let layers = 0;

const secretOf = (field: HTMLInputElement | HTMLTextAreaElement): State => ({
  value: field.value,
  secret: ((field.value || field.defaultValue) && isSecretField(field)) || undefined,
});

function inputState(input: HTMLInputElement): State | undefined {
  const { type } = input;
  if (type === "checkbox" || type === "radio")
    return { checked: input.checked, mixed: input.indeterminate || undefined };
  if (type === "file") return { files: [...(input.files ?? [])].map(({ name }) => name) };
  if (type === "image") return { source: input.src };
  return ["hidden", "submit", "reset", "button"].includes(type) ? undefined : secretOf(input);
}

function pictureState(picture: HTMLImageElement, list: PartList): State {
  const { currentSrc, naturalWidth: width, naturalHeight: height } = picture;
  if (width === 0) return picture.complete && currentSrc ? { source: "data:," } : {};
  if (currentSrc.startsWith("blob:"))
    return { size: [width, height], pixels: readPixels(picture, width, height, list) };
  return { size: [width, height], source: currentSrc };
}

function drawnState(
  element: HTMLCanvasElement | HTMLVideoElement,
  width: number,
  height: number,
  list: PartList,
): State {
  if (!element.checkVisibility(LAID_OUT)) return {};
  const style = getComputedStyle(element);
  const size: State["size"] = [Number.parseFloat(style.width) || 0, Number.parseFloat(style.height) || 0];
  return { size, pixels: readPixels(element, width, height, list) };
}

function videoState(video: HTMLVideoElement, list: PartList): State {
  const showsPoster = video.poster !== "" && video.played.length === 0;
  const drawn = drawnState(video, showsPoster ? 0 : video.videoWidth, video.videoHeight, list);
  return showsPoster ? { ...drawn, source: video.poster } : drawn;
}

/** Chosen once for each element. Most have none. */
export function readerFor(element: Element): Reader | undefined {
  if (element instanceof HTMLInputElement) return () => inputState(element);
  if (element instanceof HTMLTextAreaElement) return () => secretOf(element);
  if (element instanceof HTMLOptionElement) return () => ({ selected: element.selected });
  if (element instanceof HTMLImageElement) return (_, list) => pictureState(element, list);
  if (element instanceof HTMLCanvasElement)
    return (_, list) => drawnState(element, element.width, element.height, list);
  if (element instanceof HTMLVideoElement) return (_, list) => videoState(element, list);
  if (/^(iframe|frame|object|embed)$/.test(element.localName)) return () => ({ frame: frameIn(element) });
  return undefined;
}

export function scrollOf(element: Element): State | undefined {
  if (!element.checkVisibility(LAID_OUT)) return undefined;
  const [left, top] = [element.scrollLeft, element.scrollTop];
  return left || top ? { scroll: [left, top] } : undefined;
}

function conditionOf(element: Element): State {
  const is: string[] = PSEUDO_CLASSES.filter((name) => element.matches(`:${name}`));
  if (!element.matches(":defined")) is.push("undefined");
  const kind = element.matches("dialog:modal") ? "modal" : element.matches(":popover-open") ? "popover" : undefined;
  if (kind && !layerOrder.has(element)) layerOrder.set(element, ++layers);
  return { is, layer: kind && { kind, order: layerOrder.get(element) ?? 0 } };
}

function animatedStyles(effect: KeyframeEffect, target: Element): string {
  const style = getComputedStyle(target);
  return [...new Set(effect.getKeyframes().flatMap(Object.keys))]
    .filter((field) => !KEYFRAME_FIELDS.has(field))
    .map((field) => (field.startsWith("--") ? field : field.replace(/[A-Z]/g, "-$&").toLowerCase()))
    .map((property) => `${property}:${style.getPropertyValue(property)};`)
    .join("");
}

/** The few elements of a document or shadow root that are hovered, focused, open or animated. */
export function conditionsIn(root: Document | ShadowRoot): Map<Element, State> {
  const states = new Map([...root.querySelectorAll(IN_SOME_CONDITION)].map((found) => [found, conditionOf(found)]));
  for (const animation of root.getAnimations()) {
    const { effect } = animation;
    if (animation instanceof CSSAnimation || animation instanceof CSSTransition) continue;
    if (!(effect instanceof KeyframeEffect) || !effect.target || effect.pseudoElement) continue;
    const state = states.get(effect.target);
    states.set(effect.target, { ...state, animated: (state?.animated ?? "") + animatedStyles(effect, effect.target) });
  }
  return states;
}
