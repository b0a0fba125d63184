import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { TracePage } from "../../../../dsl/index.ts";
import type { Box } from "./replayed-tab.ts";

type Size = TracePage["viewport"];

/** How much a tab must shrink to fit into an element. */
export function useScale(screen: RefObject<HTMLElement | null>, { width, height }: Size): number {
  const [room, setRoom] = useState<Size>({ width, height });
  useLayoutEffect(() => {
    const element = screen.current;
    if (!element) return undefined;
    const measure = (): void => setRoom({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return Math.min(1, room.width / width, room.height / height) || 1;
}

export const inPixels = (box: Partial<Box & { right: number; bottom: number }>): Record<string, string> =>
  Object.fromEntries(Object.entries(box).map(([side, pixels]) => [side, `${pixels}px`]));
