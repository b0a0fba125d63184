import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Trace, TracePage, TraceStep } from "../../../../dsl/index.ts";
import type { TestInfo } from "../../../events.ts";
import { revealInFrame } from "../parts/scrolling.ts";
import type { Box } from "./replayed-tab.ts";
import { inPixels, useScale } from "./scale.ts";
import { TargetBar, useTriedTarget } from "./target-bar.tsx";
import { usePointer } from "./use-pointer.ts";
import { useReplay } from "./use-replay.ts";

const MOST_MARKED = 200;

const holds = ({ left, top, width, height }: Box, { x, y }: { x: number; y: number }): boolean =>
  x >= left && x <= left + width && y >= top && y <= top + height;

interface PageViewProps {
  trace: Trace;
  page: TracePage;
  step: TraceStep;
  side: "before" | "after";
  hasFailed: boolean;
  language: TestInfo["source"];
  testIdAttribute?: string;
}

/** The page as it was, with the step's element marked. A click on any element copies a target for it. */
export function PageView({ trace, page, step, side, hasFailed, language, testIdAttribute }: PageViewProps): VNode {
  const [screen, holder] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const { width, height } = page.viewport;
  const scale = useScale(screen, page.viewport);
  const { tab, replayed, problem } = useReplay(holder, trace, page, testIdAttribute);
  const tried = useTriedTarget(tab, language);
  const pointed = usePointer(tab, (element) => void tried.pick(element));
  const matches = tried.matches?.slice(0, MOST_MARKED) ?? [];

  const actedOn = step.element === undefined ? undefined : replayed?.elementOf(step.element);
  // An action scrolls to its element after the page before it was recorded, and a check does not scroll at all.
  const wanted = side === "before" || hasFailed ? actedOn : undefined;
  useLayoutEffect(() => revealInFrame(wanted), [wanted]);
  useLayoutEffect(() => revealInFrame(matches[0]), [tried.text]);

  const outline = (element: Element | undefined, kind: string): VNode | undefined =>
    tab && element?.isConnected ? <div class={`outline ${kind}`} style={inPixels(tab.boxOf(element))} /> : undefined;
  const { point } = step;
  const showsPoint =
    tab && point && (actedOn ? holds(tab.boxOf(actedOn), point) : side === "before" || step.element === undefined);
  return (
    <>
      {problem && <p class="strip failed">{problem}</p>}
      <div class="screen" ref={screen} style={{ "--shape": width / height }} aria-busy={!tab && !problem}>
        <div class="tab" style={{ ...inPixels({ width, height }), "--scale": scale }}>
          <div ref={holder} />
          {outline(actedOn, "acted-on")}
          {showsPoint && <div class="point" style={inPixels({ left: point.x, top: point.y })} />}
          {matches.map((match) => outline(match, "picked"))}
          {pointed && !matches.includes(pointed) && outline(pointed, "pointed")}
        </div>
      </div>
      <TargetBar tried={tried} />
    </>
  );
}
