// Whether anything came of a drag, judged by how the page differs once it has come to rest.
import type { Deadline } from "../../base/index.ts";
import { isNotReady } from "../model/page-api.ts";
import type { DragSigns } from "./input-api.ts";
import type { ElementHandle } from "../model/world.ts";
import { askAllFrames } from "../targets/frames.ts";
import { showsSoon } from "./aftermath.ts";

/** A clock that shows seconds ticks again within this time. */
const TICK_MS = 1200;

const differs = (sign: "arrangement" | "state" | "motion", one: DragSigns[], other: DragSigns[]): boolean =>
  String(one.map((signs) => signs[sign])) !== String(other.map((signs) => signs[sign]));

/** The elements whose digits differ. */
function recounted(one: DragSigns[], other: DragSigns[]): string[] {
  return one.flatMap(({ digits }, frame) =>
    Object.entries(digits)
      .filter(([node, found]) => other[frame]?.digits[Number(node)] !== found)
      .map(([node]) => `${frame} ${node}`),
  );
}

/** Call before the press. The function that it returns says whether the drag may have had an effect. */
export async function watchEffect(
  source: ElementHandle,
  withView: boolean,
  deadline: Deadline,
): Promise<() => Promise<boolean>> {
  const { page } = source.world.frame;
  const { requests, console } = page.context;
  const activity = (): number => requests.dropped + requests.entries.length + console.total;
  const look = async (): Promise<DragSigns[]> => {
    const answers = await askAllFrames(page, deadline, (world) =>
      world.call("dragSigns", world === source.world ? source.node : null, withView),
    );
    return answers.flatMap((signs) => (!signs || isNotReady(signs) ? [] : signs));
  };
  const [before, activityBefore] = [await look(), activity()];
  let [last, isNative, wasDropped] = [before, false, false];

  const hasChanged = (): boolean => {
    // A sortable list may move its item while the drag passes over it, and take no drop.
    if (differs("arrangement", last, before)) return true;
    if (isNative && !wasDropped) return false;
    return differs("state", last, before) || activity() > activityBefore || last.some(({ hasCanvas }) => hasCanvas);
  };
  const hasChangedAndRests = async (): Promise<boolean> => {
    const previous = last;
    last = await look();
    isNative ||= last.some((signs) => signs.isNative);
    wasDropped ||= last.some((signs) => signs.wasDropped);
    // A library's list takes every drop, even of an item that it refuses.
    if (!source.world.isCurrent || (wasDropped && before.some(({ isDraggable }) => isDraggable))) return true;
    return previous !== before && !differs("motion", last, previous) && hasChanged();
  };
  /** A number that the drag changed stays as it is. One that changes again is a clock. */
  const hasNewNumber = async (): Promise<boolean> => {
    const settled = last;
    let changed = isNative && !wasDropped ? [] : recounted(settled, before);
    const areAllClocks = async (): Promise<boolean> => {
      const ticking = new Set(recounted(await look(), settled));
      changed = changed.filter((element) => !ticking.has(element));
      return changed.length === 0;
    };
    if (changed.length > 0) await showsSoon(page, deadline, areAllClocks, TICK_MS);
    return changed.length > 0;
  };
  return async () => (await showsSoon(page, deadline, hasChangedAndRests)) || hasChanged() || hasNewNumber();
}
