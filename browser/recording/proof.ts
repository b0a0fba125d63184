// Makes a target that its document proved at the moment of an event into one that holds in the whole tab.
import type { Deadline } from "../../base/index.ts";
import type { Frame } from "../model/frame.ts";
import { type DurableTarget, isNotReady } from "../model/page-api.ts";
import { durableTarget } from "../targets/durable.ts";
import { askFrame, isFrameMark } from "../targets/frames.ts";
import { locate } from "../targets/locate.ts";
import { inside } from "../targets/proven.ts";
import { type Query, withInnerTargets } from "../targets/query.ts";

/** The target of the element that holds a frame. */
export async function frameTarget(frame: Frame, deadline: Deadline): Promise<DurableTarget | undefined> {
  const world = frame.parent?.currentWorld;
  await world?.linkChildFrames();
  const owner = await world?.call("frameElement", frame.id);
  return world && owner && !isNotReady(owner) ? durableTarget({ world, node: owner.node }, deadline) : undefined;
}

/** The page is already answering the event, so all frames are asked at once, and the slower whole search only if need be. */
async function hasRival(query: Query, own: Frame, deadline: Deadline): Promise<boolean | undefined> {
  const { page } = own;
  const { within: _within, nth: _nth, ...level } = query;
  const others = page.frames.all().filter((frame) => frame !== own);
  const answers = await Promise.all(
    others.map((frame) => askFrame(frame, deadline, (world) => world.call("query", level, null))),
  );
  if (!answers.every((answer) => Array.isArray(answer))) return undefined;
  if (answers.flat().every(isFrameMark)) return false;
  const { elements, complete } = await locate(page, { ...query, nth: undefined }, deadline);
  return elements.some(({ world }) => world.frame !== own) || (!complete && undefined);
}

/** `holder` is the target of the frame's own element, which may have gone by now. */
export async function provenInTab(
  targets: DurableTarget[],
  frame: Frame,
  holder: Promise<DurableTarget | undefined> | undefined,
  deadline: Deadline,
): Promise<DurableTarget | undefined> {
  const { redactor } = frame.page.context.options;
  const showsPartOfSecret = ({ cutFrom }: Query): boolean => cutFrom !== undefined && redactor.reveals(cutFrom);
  const fit = targets.filter(({ query }) => !withInnerTargets(query).some(showsPartOfSecret));
  const [best] = fit;
  if (!best) return undefined;
  const rivalled = (target: DurableTarget): Promise<boolean | undefined> =>
    hasRival(target.query, frame, deadline).catch(() => undefined);
  if (!frame.parent) {
    const rivals = await Promise.all(fit.map(rivalled));
    return fit.find((_, index) => rivals[index] !== true) ?? best;
  }
  const [isRivalled, outer] = await Promise.all([rivalled(best), holder]);
  if (isRivalled === false || !outer) return best;
  return { ...best, query: inside(best.query, outer.query), positional: best.positional || outer.positional };
}
