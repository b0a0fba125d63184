// Makes a target that its document proved at the moment of an event into one that holds in the whole tab.
import type { Deadline } from "../../base/index.ts";
import type { Frame } from "../model/frame.ts";
import { type DurableTarget, isNotReady } from "../model/page-api.ts";
import { durableTarget } from "../targets/durable.ts";
import { askFrame, isFrameMark } from "../targets/frames.ts";
import { locate } from "../targets/locate.ts";
import { inside } from "../targets/proven.ts";
import { type Query, withInnerTargets } from "../targets/query.ts";
import { TOP_DOCUMENT, wordsIn } from "./recording-api.ts";

/** The target of the element that holds a frame. */
export async function frameTarget(frame: Frame, deadline: Deadline): Promise<DurableTarget | undefined> {
  const world = frame.parent?.currentWorld;
  await world?.linkChildFrames();
  const owner = await world?.call("frameElement", frame.id);
  return world && owner && !isNotReady(owner) ? durableTarget({ world, node: owner.node }, deadline) : undefined;
}

const wordsOfFrames = new WeakMap<Frame, Set<string>>();

export function noteWords(frame: Frame, words: string[]): void {
  if (frame.parent) wordsOfFrames.set(frame, new Set(words));
}

/** Whether the frame, when it last told of its words, lacked one that a match must have. */
function lacksWordOf({ name, text, label, placeholder, testid }: Query, frame: Frame): boolean {
  const held = wordsOfFrames.get(frame);
  const needed = [name, text, label, placeholder, testid].flatMap((one) =>
    typeof one === "string" ? wordsIn(one) : [],
  );
  return held !== undefined && needed.some((word) => !held.has(word));
}

/** The page is already answering the event, so all frames are asked at once, and the slower whole search only if need be. */
async function hasRival(query: Query, own: Frame, deadline: Deadline): Promise<boolean | undefined> {
  const { page } = own;
  const { within: _within, nth: _nth, ...level } = query;
  const others = page.frames.all().filter((frame) => frame !== own);
  const answers = await Promise.all(
    others.map(async (frame) => {
      const answer = await askFrame(frame, deadline, (world) => world.call("query", level, null)).catch(
        () => undefined,
      );
      return !Array.isArray(answer) && lacksWordOf(level, frame) ? [] : answer;
    }),
  );
  const lists = answers.filter((answer) => Array.isArray(answer));
  if (lists.flat().every(isFrameMark)) return lists.length === answers.length ? false : undefined;
  // A frame's match may be hidden, or outside the scope. If the page has moved on, it has to count.
  const { elements } = await locate(page, { ...query, nth: undefined }, deadline).catch(() => ({ elements: [] }));
  const hasLostFrame = others.some((frame) => !frame.currentWorld && !lacksWordOf(level, frame));
  return hasLostFrame || elements.length === 0 || elements.some(({ world }) => world.frame !== own);
}

export const showsPartOfSecret = (query: Query, { page }: Frame): boolean =>
  withInnerTargets(query).some(
    ({ cutFrom }) => cutFrom !== undefined && page.context.options.redactor.reveals(cutFrom),
  );

/** `holder` is the target of the frame's own element, which may have gone by now. */
export async function provenInTab(
  targets: DurableTarget[],
  frame: Frame,
  holder: Promise<DurableTarget | undefined> | undefined,
  deadline: Deadline,
): Promise<DurableTarget | undefined> {
  const fit = targets.filter(({ query }) => !showsPartOfSecret(query, frame));
  const [best] = fit;
  if (!best) return undefined;
  const rivalled = (target: DurableTarget): Promise<boolean | undefined> =>
    hasRival(target.query, frame, deadline).catch(() => undefined);
  if (!frame.parent) {
    const rivals = await Promise.all(fit.map(rivalled));
    // A frame that went before it could answer may have had a match.
    const unrivalled =
      fit.find(({ query }, index) => (rivals[index] ?? query.css !== TOP_DOCUMENT) === false) ??
      fit.find((_, index) => rivals[index] === undefined);
    if (unrivalled) return unrivalled;
    const { elements } = await locate(frame.page, { ...best.query, nth: undefined }, deadline);
    const before = Math.max(
      0,
      elements.findIndex(({ world }) => world.frame === frame),
    );
    return { query: { ...best.query, nth: before + (best.query.nth ?? 0) }, positional: true };
  }
  const [isRivalled, outer] = await Promise.all([rivalled(best), holder]);
  if (isRivalled === false || !outer) return best;
  return { ...best, query: inside(best.query, outer.query), positional: best.positional || outer.positional };
}
