import type { Query } from "../targets/query.ts";
import type { DurableTarget, FrameMark } from "./page-api.ts";

/** The function that the built picker.js defines. It takes a frame's window, and gives that frame's `Picker`. */
export const PICKER_NAME = "snaprefPicker";

/** A match, or a frame's place among the matches. */
export interface PickerItem<Element> {
  element: Element;
  inert: boolean;
  frame?: Pick<FrameMark, "inScope" | "visible">;
}

/** What steps know of targets, for one document of a replayed page. */
export interface Picker<Element> {
  useTestIdAttribute(name: string): void;
  /** What a person means by pointing at this element: the control or the drawing that it is a part of, or itself. */
  meantBy(element: Element): Element;
  durableTarget(element: Element, skip: number): DurableTarget;
  /** One level of a query, inside `scopes` if they are given. Throws if its CSS or XPath is not valid. */
  query(level: Query, scopes: Element[] | null): PickerItem<Element>[];
}
