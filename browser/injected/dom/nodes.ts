import type { FrameMark, NodeId, NotReady } from "../../model/page-api.ts";
import { isInert, isVisible } from "./visibility.ts";

const ids = new WeakMap<Element, NodeId>();
const elements = new Map<NodeId, WeakRef<Element>>();
const forget = new FinalizationRegistry<NodeId>((id) => elements.delete(id));
let lastId = 0;

export const DETACHED: NotReady = { notReady: "was removed from the page", gone: true };

/** The number that `idOf` gives, without the cost of being able to find the element by it. */
export function numberOf(element: Element): NodeId {
  const id = ids.get(element) ?? ++lastId;
  ids.set(element, id);
  return id;
}

export function idOf(element: Element): NodeId {
  const id = numberOf(element);
  if (!elements.has(id)) {
    elements.set(id, new WeakRef(element));
    forget.register(element, id);
  }
  return id;
}

/** The element with that number, in the document or not. */
export function knownElement(id: NodeId): Element | undefined {
  return elements.get(id)?.deref();
}

export function attachedElement(id: NodeId): Element | undefined {
  const element = knownElement(id);
  return element?.isConnected && element.ownerDocument === document ? element : undefined;
}

/** Makes a function of an element into one of its number. */
export function onElement<Args extends unknown[], Result>(
  work: (element: Element, ...args: Args) => Result,
): (id: NodeId, ...args: Args) => Result | NotReady {
  return (id, ...args) => {
    const element = attachedElement(id);
    return element ? work(element, ...args) : DETACHED;
  };
}

const frameIds = new WeakMap<Element, string>();
const frameOwners = new Map<string, NodeId>();

/** Only the browser knows which element holds which frame, so Node says so once. */
export function linkFrame(owner: Element, frame: string): void {
  frameIds.set(owner, frame);
  frameOwners.set(frame, idOf(owner));
}

export function frameOwner(frame: string): Element | undefined {
  return attachedElement(frameOwners.get(frame) ?? 0);
}

export function frameIn(owner: Element): string | undefined {
  return frameIds.get(owner);
}

export const hasFrames = (): boolean => frameOwners.size > 0;

export function frameMark(element: Element, inScope: boolean): FrameMark | undefined {
  const frame = hasFrames() ? frameIds.get(element) : undefined;
  return frame === undefined ? undefined : { frame, inScope, inert: isInert(element), visible: isVisible(element) };
}
