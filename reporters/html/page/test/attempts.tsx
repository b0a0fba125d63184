import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { AttemptResult } from "../../../../dsl/index.ts";
import { Mark, Time } from "../parts/badges.tsx";
import { Tabs } from "../parts/choices.tsx";
import { type Difference, firstDifference } from "./difference.ts";
import { useTrace } from "./use-trace.ts";

export interface Parting extends Difference {
  /** The two attempts that were compared, counted from 1. */
  numbers: [number, number];
}

/** Compares the last attempt with the one that is shown, or with the one before it. */
export function useParting(attempts: AttemptResult[], shown: number): Parting | undefined {
  const numbers: Parting["numbers"] = [Math.min(shown, attempts.length - 1), attempts.length];
  const [a, b] = numbers.map((number) => (attempts.length > 1 ? attempts[number - 1] : undefined));
  const [first, second] = [useTrace(a), useTrace(b)];
  const isOpening = (a?.trace && !first.trace && !first.problem) || (b?.trace && !second.trace && !second.problem);
  return useMemo(() => {
    if (!a || !b || isOpening) return undefined;
    const difference = firstDifference({ attempt: a, trace: first.trace }, { attempt: b, trace: second.trace });
    return difference && { ...difference, numbers };
  }, [a, b, isOpening]);
}

interface AttemptsProps {
  attempts: AttemptResult[];
  /** Counted from 1. */
  shown: number;
  parting?: Parting;
  onChoose: (attempt: number) => void;
  onStep: (index: number) => void;
}

export function Attempts({ attempts, shown, parting, onChoose, onStep }: AttemptsProps): VNode {
  const tabs = attempts.map(({ ok, duration_ms }, index) => ({
    name: index + 1,
    content: (
      <>
        <Mark kind={ok ? "passed" : "failed"} /> Attempt {index + 1} <Time ms={duration_ms} />
      </>
    ),
  }));
  return (
    <div class="attempts">
      <Tabs label="Attempts" tabs={tabs} chosen={shown} onChoose={onChoose} />
      {parting && (
        <p class="parting flaky">
          <button class="link" onClick={() => onStep(parting.step)}>
            The attempts first differ at step {parting.step + 1}
          </button>{" "}
          {parting.sides.map((side, index) => (
            <span>
              <b>Attempt {parting.numbers[index]}</b> {side}{" "}
            </span>
          ))}
        </p>
      )}
    </div>
  );
}
