import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Button, Point } from "../../../browser/index.ts";
import { inPixels, useScale } from "../../../reporters/html/page/index.ts";
import type { Box, LiveInput, LiveState, Picked } from "../../../runner/index.ts";
import { useValue } from "../state/observable.ts";
import { attempt, connection, server } from "../state/server.ts";
import { InputQueue } from "./input-queue.ts";
import { KeyCatcher } from "./key-catcher.tsx";
import { StandIns } from "./stand-ins.tsx";
import { useAnswer } from "./use-answer.ts";

const BUTTONS: Button[] = ["left", "middle", "right"];
/** For a wheel that counts in lines. */
const LINE_PIXELS = 40;
const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
/** The room that a target needs beside its element. */
const LABEL_PIXELS = 44;
const AIM_PIXELS = { small: 12, large: 72 };

export const placed = ({ x, y, width, height }: Box): Record<string, string> =>
  inPixels({ left: x, top: y, width, height });

function LivePicture(): VNode | null {
  const jpeg = useValue(server.picture);
  return jpeg ? <img src={`data:image/jpeg;base64,${jpeg}`} alt="" draggable={false} /> : null;
}

/** The outline of the element under the pointer, and its target on the side where there is room. */
function Pointed({
  picked: { box, target },
  viewport,
  scale,
}: {
  picked: Picked;
  viewport: LiveState["viewport"];
  scale: number;
}): VNode {
  const lowest = viewport.height - LABEL_PIXELS / scale;
  const [isLeft, isHigh] = [box.x < viewport.width / 2, box.y + box.height < lowest];
  const across = isLeft ? { left: Math.max(0, box.x) } : { right: Math.max(0, viewport.width - box.x - box.width) };
  const down = isHigh ? { top: box.y + box.height } : { bottom: Math.min(viewport.height - box.y, lowest) };
  return (
    <>
      <div class="outline picked" style={placed(box)} />
      <code class="pointed-target" role="status" style={inPixels({ ...across, ...down })}>
        {target ?? "No target finds this element alone"}
      </code>
    </>
  );
}

export interface Picking {
  onPick: (at: Point) => void;
  onCancel: () => void;
}

interface ScreenProps {
  live: LiveState;
  /** The page takes input only while its test waits. */
  isOperable: boolean;
  /** The keys go to the page from the start, and again after each pick. */
  takesKeys: boolean;
  /** While set, the page gets no click and no key. */
  picking?: Picking;
  /** Outlines, in the page's pixels. */
  children?: ComponentChildren;
}

/** The picture of the test's page, scaled to fit, which passes on what the user does to it. */
export function Screen({ live, isOperable, takesKeys, picking, children }: ScreenProps): VNode {
  const { viewport } = live;
  const [room, surface] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const keys = useRef<HTMLTextAreaElement>(null);
  const scale = useScale(room, viewport);
  const [aim, setAim] = useState<Point & { byKey?: boolean }>();
  const pointed = useAnswer(picking && aim, ({ x, y }) => connection.ask("pick", { x, y })).value;
  const queue = useMemo(
    () =>
      new InputQueue(async (events) => {
        const sent = connection.ask("input", events);
        // The focus also leaves when the test goes on, and then nothing is held.
        if (events.some(({ type }) => type !== "release" && type !== "move")) attempt(sent);
        await sent.catch(() => {});
      }),
    [],
  );
  function send(event: LiveInput): void {
    if (isOperable) queue.add(event);
  }
  const isPicking = picking !== undefined;
  useLayoutEffect(() => (isPicking ? surface.current?.focus() : setAim(undefined)), [isPicking]);

  useLayoutEffect(() => {
    if (takesKeys && !isPicking) keys.current?.focus({ preventScroll: true });
  }, [takesKeys, isPicking]);

  function pointOf({ clientX, clientY }: MouseEvent): Point {
    const { left = 0, top = 0 } = surface.current?.getBoundingClientRect() ?? {};
    return { x: Math.round((clientX - left) / scale), y: Math.round((clientY - top) / scale) };
  }
  const pressed = useRef(new Set<Button>()).current;
  const beganPicking = useRef(false);
  // Mouse events, because pointer events count no clicks and tell of only one button at a time.
  function onButton(event: MouseEvent): void {
    event.preventDefault();
    const [button, isDown] = [BUTTONS[event.button], event.type === "mousedown"];
    if (!button || !isOperable) return;
    if (isDown && event.detail < 2) beganPicking.current = isPicking;
    // The first half of a double click ends the picking, and its second half is not for the page either.
    if (beganPicking.current || picking) {
      if (!isDown && button === "left") picking?.onPick(pointOf(event));
      return;
    }
    if (isDown) {
      keys.current?.focus({ preventScroll: true });
      pressed.add(button);
    } else if (!pressed.delete(button)) return;
    send({ type: isDown ? "down" : "up", button, clicks: Math.max(1, event.detail), ...pointOf(event) });
  }
  function onWheel(event: WheelEvent): void {
    if (!isOperable || event.ctrlKey) return;
    event.preventDefault();
    const unit = [1, LINE_PIXELS, viewport.height][event.deltaMode] ?? 1;
    send({ type: "wheel", by: { x: event.deltaX * unit, y: event.deltaY * unit }, ...pointOf(event) });
  }
  function onKeyDown(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    const { x, y } = aim ?? { x: viewport.width / 2, y: viewport.height / 2 };
    if (event.key === "Enter") {
      if (picking) picking.onPick({ x, y });
      else keys.current?.focus({ preventScroll: true });
    } else if (picking && event.key === "Escape") picking.onCancel();
    else if (picking && arrow) {
      const by = event.shiftKey ? AIM_PIXELS.large : AIM_PIXELS.small;
      const within = (value: number, size: number): number => Math.max(0, Math.min(size - 1, value));
      setAim({
        x: within(x + arrow.x * by, viewport.width),
        y: within(y + arrow.y * by, viewport.height),
        byKey: true,
      });
    } else return;
    event.preventDefault();
  }

  return (
    <div class="screen live" ref={room} style={{ "--shape": viewport.width / viewport.height }}>
      <div class="tab" style={{ ...inPixels(viewport), "--scale": scale }}>
        <div
          class={picking ? "surface picking" : "surface"}
          ref={surface}
          role={isOperable ? "application" : "img"}
          aria-label="Live page"
          aria-description={
            isOperable
              ? picking
                ? "Aim with the arrow keys. Enter takes the element."
                : "Enter sends your keys to the page."
              : undefined
          }
          tabIndex={isOperable ? 0 : undefined}
          onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
          onPointerMove={(event) => (picking ? setAim(pointOf(event)) : send({ type: "move", ...pointOf(event) }))}
          onPointerLeave={() => setAim(undefined)}
          onPointerCancel={() => send({ type: "release" })}
          onMouseDown={onButton}
          onMouseUp={onButton}
          onContextMenu={(event) => isOperable && event.preventDefault()}
          onWheel={onWheel}
          onKeyDown={onKeyDown}
        >
          <LivePicture />
        </div>
        {children}
        {pointed && <Pointed picked={pointed} viewport={viewport} scale={scale} />}
        {aim?.byKey && <div class="point" style={inPixels({ left: aim.x, top: aim.y })} />}
      </div>
      {isOperable && (
        <>
          <KeyCatcher
            field={keys}
            isForMac={server.suite.value?.isOnMac === true}
            send={send}
            onLeave={() => surface.current?.focus()}
          />
          <p class="key-hint typing" aria-hidden="true">
            Keys go to the page. <kbd>Shift</kbd> <kbd>Esc</kbd> leaves it.
          </p>
          {!picking && (
            <p class="key-hint waiting" aria-hidden="true">
              <kbd>Enter</kbd> sends your keys to the page.
            </p>
          )}
          <StandIns live={live} scale={scale} onDone={() => keys.current?.focus({ preventScroll: true })} />
        </>
      )}
    </div>
  );
}
