// From a place in the live view to a target, and from a target to its places.
import type { Deadline } from "../../base/index.ts";
import {
  boxesOnScreen,
  durableTarget,
  type ElementHandle,
  isNotReady,
  locate,
  type Page,
  type Point,
  pointedAt,
  type Query,
} from "../../browser/index.ts";
import { type Call, parseTarget, readPastedTarget, targetToPaste } from "../../dsl/index.ts";
import { UNIQUE } from "../repair/step-targets.ts";
import type { Box, LiveCommands, Picked } from "./protocol.ts";

const MOST_BOXES = 100;

export async function boxesOf(page: Page, elements: ElementHandle[]): Promise<Box[]> {
  const boxes = (await boxesOnScreen(page, elements)) ?? [];
  return boxes.map(({ x, y, w, h }) => ({ x, y, width: w, height: h }));
}

/** Undefined if it would have to spell out a secret. */
function written(query: Query, { session, variables }: Call): string | undefined {
  const text = targetToPaste(query, "yaml", (literal) => literal.replaceAll(variables.unique, () => UNIQUE));
  return session.redactor.text(text) === text ? text : undefined;
}

export async function pick(page: Page, point: Point, call: Call, deadline: Deadline): Promise<Picked | undefined> {
  const { element } = (await pointedAt(page, point, deadline)) ?? {};
  if (!element) return undefined;
  const [[box], durable, value] = await Promise.all([
    boxesOf(page, [element]),
    durableTarget(element, deadline),
    element.world.call("value", element.node),
  ]);
  const [target, hasValue] = [durable && written(durable.query, call), !isNotReady(value) && value.read !== null];
  return box && { box, target, positional: durable?.positional, hasValue };
}

export async function match(
  page: Page,
  { target, reveal }: Parameters<LiveCommands["match"]>[0],
  call: Call,
  deadline: Deadline,
): Promise<ReturnType<LiveCommands["match"]>> {
  const reading = { substitution: call.variables.substitution(call.policy), live: false };
  const query = parseTarget(readPastedTarget(target), reading);
  const { elements } = await locate(page, query, deadline, { inReach: true, prefersLines: true });
  const [first] = elements;
  if (reveal) await first?.world.call("scrollIntoView", first.node);
  return { count: elements.length, boxes: await boxesOf(page, elements.slice(0, MOST_BOXES)) };
}
