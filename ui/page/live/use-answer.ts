import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type ErrorData, SnaprefError } from "../../../base/index.ts";
import { server } from "../state/server.ts";

/** A page that animates sends pictures all the time, and is looked at again no more often than this. */
const LOOK_AGAIN_MS = 150;

export interface Answer<Question, Value> {
  question?: Question;
  value?: Value;
  error?: ErrorData;
}

/**
 * The live page's answer to a question that keeps changing, such as what is under the pointer. One is asked at a time,
 * and of those that came meanwhile only the last. It is asked again when the page's picture changes, with `isNew` false.
 */
export function useAnswer<Question, Value>(
  question: Question | undefined,
  ask: (question: Question, isNew: boolean) => Promise<Value>,
): Answer<Question, Value> {
  const [answer, setAnswer] = useState<Answer<Question, Value>>({});
  const asking = useRef({ wanted: question, isDue: false, isBusy: false }).current;
  async function askInTurn(): Promise<void> {
    asking.isDue = true;
    if (asking.isBusy) return;
    asking.isBusy = true;
    while (asking.isDue && asking.wanted !== undefined) {
      const { wanted } = asking;
      const isNew = wanted !== asked.current;
      [asking.isDue, asked.current] = [false, wanted];
      const outcome = await ask(wanted, isNew).then(
        (value) => ({ value }),
        (thrown: unknown) => ({ error: SnaprefError.from(thrown).toData() }),
      );
      if (asking.wanted !== undefined) setAnswer({ question: wanted, ...outcome });
    }
    asking.isBusy = false;
  }
  const asked = useRef<Question | undefined>(undefined);
  useLayoutEffect(() => {
    asking.wanted = question;
    if (question === undefined) return setAnswer({});
    void askInTurn();
    let timer: number | undefined;
    const unfollow = server.picture.follow(() => {
      timer ??= window.setTimeout(() => {
        timer = undefined;
        void askInTurn();
      }, LOOK_AGAIN_MS);
    });
    return () => {
      asking.wanted = undefined;
      clearTimeout(timer);
      unfollow();
    };
  }, [question]);
  return question === undefined ? {} : answer;
}
