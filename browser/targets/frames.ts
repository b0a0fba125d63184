// Asking all of a tab's frames, and putting their answers in document order.
import type { Deadline } from "../../base/index.ts";
import type { Frame } from "../model/frame.ts";
import { isNotReady, type FrameMark, type NodeId, type NotReady } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import type { ElementHandle, World } from "../model/world.ts";

/** A third party's frame that spins or is between pages must not hold up the rest of the tab for longer. */
const FRAME_PATIENCE_MS = 2000;

export interface Found<Item> {
  item: Item;
  world: World;
  /** The frames around it, outermost first. */
  path: FrameMark[];
}

export interface Gathered<Item> {
  found: Found<Item>[];
  /** False when a frame could not be asked, so that more may be there. */
  complete: boolean;
}

export const isFrameMark = (item: object): item is FrameMark => "frame" in item;

/** The nodes of `scopes` in one frame, or null when all of that frame lies within one. */
export function scopesIn(
  world: World,
  path: { inScope: boolean }[],
  scopes: ElementHandle[] | undefined,
): NodeId[] | null {
  if (!scopes || path.some(({ inScope }) => inScope)) return null;
  return scopes.filter((scope) => scope.world === world).map(({ node }) => node);
}

/** The frame's answer, or undefined if it is between documents or its process is not answering. */
export async function askFrame<T>(
  frame: Frame,
  deadline: Deadline,
  ask: (world: World) => Promise<T>,
): Promise<T | undefined> {
  const answer = async (): Promise<T | undefined> => {
    const world = frame.currentWorld ?? (await frame.world());
    return world && ask(world);
  };
  if (!frame.driver.isSeparate) return answer();
  if (frame.busy) return undefined;
  const pending = answer().then((value) => ({ value }));
  const answered = await deadline.atMost(FRAME_PATIENCE_MS, pending);
  if (answered) return answered.value;
  frame.busy = true;
  void pending.catch(() => {}).then(() => (frame.busy = false));
  return undefined;
}

export function askAllFrames<T>(
  page: Page,
  deadline: Deadline,
  ask: (world: World) => Promise<T>,
): Promise<(T | undefined)[]> {
  return Promise.all(page.frames.all().map((frame) => askFrame(frame, deadline, ask)));
}

/** One answer for each element, from one call to each of their documents. Undefined if one of those has gone. */
export async function askAbout<T>(
  elements: ElementHandle[],
  ask: (world: World, nodes: NodeId[]) => Promise<T[] | NotReady>,
): Promise<T[] | undefined> {
  const answers = new Map<ElementHandle, T>();
  const asking = [...new Set(elements.map(({ world }) => world))].map(async (world) => {
    const own = elements.filter((element) => element.world === world);
    const answer = await ask(
      world,
      own.map(({ node }) => node),
    );
    if (!isNotReady(answer)) own.forEach((element, index) => answers.set(element, answer[index] as T));
    return !isNotReady(answer);
  });
  return (await Promise.all(asking)).every(Boolean) ? elements.map((element) => answers.get(element) as T) : undefined;
}

/** Asks the top frame, then each child frame that its answer marks and `enters` accepts, and so on down. */
export async function gather<Item extends object>(
  page: Page,
  deadline: Deadline,
  ask: (world: World, path: FrameMark[]) => Promise<(Item | FrameMark)[] | NotReady>,
  enters: (mark: FrameMark) => boolean,
): Promise<Gathered<Item>> {
  let complete = true;
  async function visit(frame: Frame, path: FrameMark[]): Promise<Found<Item>[]> {
    const answer = await askFrame(frame, deadline, async (world) => {
      if (frame.children.size > 0) await world.linkChildFrames();
      return { world, items: await ask(world, path) };
    });
    if (!answer || isNotReady(answer.items)) {
      complete = false;
      return [];
    }
    const { world, items } = answer;
    if (!items.some(isFrameMark)) return (items as Item[]).map((item) => ({ item, world, path }));
    const parts = items.map(async (item) => {
      if (!isFrameMark(item)) return [{ item, world, path }];
      const child = page.frames.get(item.frame);
      return child && enters(item) ? visit(child, [...path, item]) : [];
    });
    return (await Promise.all(parts)).flat();
  }
  const found = await visit(page.main, []);
  return { found, complete };
}
