import { type Deadline, lettersAndDigits, poll, Unmet } from "../../../base/index.ts";
import { unlessDialog } from "../../model/dialogs.ts";
import { isNotReady } from "../../model/page-api.ts";
import type { ElementHandle } from "../../model/world.ts";
import { describeQuery } from "../../targets/describe-query.ts";
import type { Query } from "../../targets/query.ts";
import { PATIENCE_MS, successorOf } from "../aftermath.ts";
import { numberFate } from "./numbers.ts";

const DRAWN_END = 20;
/** The letters and digits of "+358" or "USD". */
const LONGEST_FRAME = 3;
const UNFORMATTED = /^([1-9]\d*|[\p{L} ]+)$/u;

const essence = (text: string): string[] => [...lettersAndDigits(text)];

function survivesIn(wanted: string[], value: string[]): boolean {
  let found = 0;
  for (const character of value) if (character === wanted[found]) found++;
  return found >= wanted.length;
}

/** Whether a field that held `before` and now holds `value` took `text`. A mask may add, drop and change separators,
 * as long as a number keeps its value. */
export function tookText(entry: {
  text: string;
  before: string;
  value: string;
  append?: boolean;
  rich?: boolean;
}): boolean {
  const { text, before, value, append, rich } = entry;
  if (value === (append ? before + text : text)) return true;
  const [typed, old, now] = [essence(text), essence(before), essence(value)];
  // Digits that are added to a number are judged like any other text.
  const fate = append && /^\d*$/.test(text) ? undefined : numberFate(append ? before + text : text, value);
  if (fate === "changed") return false;
  if (fate === "kept" && survivesIn(essence(text.replace(/\p{N}/gu, "")), now)) return true;
  // A mask may leave its frame, such as "+1 (___)", in an emptied field.
  if (text === "") return now.length === 0 || value !== before;
  if (typed.length === 0)
    return text.trim() === "" || value.includes(text.trim()) || (value !== "" && value !== before);
  if (append) return survivesIn([...old, ...typed], now);
  // A field that still holds "100" did not take "10", and no mask would have made the one of the other.
  if (value === before && now.length > typed.length && UNFORMATTED.test(value)) return false;
  // An editor that ignored the selection has both texts.
  const keptOld =
    rich &&
    old.length > 0 &&
    [
      [...old, ...typed],
      [...typed, ...old],
    ].some((both) => both.join("") === now.join(""));
  return !keptOld && survivesIn(typed, now);
}

/** Whether a code editor that showed `before` took `text`. It may draw only the lines near the caret, so the end decides. */
export function drawsText(text: string, before: string, drawing: string): boolean {
  const lastLine = text.trim().split("\n").at(-1) ?? "";
  return (
    (drawing !== before || text.trim() === "") && survivesIn(essence(lastLine).slice(-DRAWN_END), essence(drawing))
  );
}

/** Whether clearing a field took only one character, as when the page undid the selection. A mask's frame is shorter. */
export function lostOneCharacter(before: string, value: string): boolean {
  return (
    essence(value).length > LONGEST_FRAME && value.length === before.length - 1 && survivesIn([...value], [...before])
  );
}

/** The text in the field, or in the one that the page drew in its place. Undefined when there is neither. */
async function readField(field: ElementHandle, query: Query, deadline: Deadline): Promise<string | undefined> {
  let now = await field.world.call("value", field.node);
  const successor = isNotReady(now) && (await successorOf(field, query, deadline));
  if (successor) now = await successor.world.call("value", successor.node);
  return isNotReady(now) ? undefined : String(now.read?.text ?? "");
}

/** What the field holds in place of its text, if it never `took` that. `last` is what it was last seen to hold. */
export async function wrongValue(
  field: ElementHandle,
  query: Query,
  took: (value: string) => boolean,
  deadline: Deadline,
  { last, before }: { last: string | undefined; before: string },
): Promise<string | undefined> {
  const { page } = field.world.frame;
  const patience = performance.now() + Math.min(PATIENCE_MS, deadline.remainingMs / 2);
  let value = last;
  return poll(deadline, `${describeQuery(query)} to take the text`, { pausesMs: [20] }, async () => {
    const now = await readField(field, query, deadline).catch(unlessDialog);
    value = now ?? value;
    // A dialog that the field's own handler opened hides the result; the input has landed.
    if (value === undefined ? page.context.dialogs.current : took(value)) return undefined;
    const isLastLook = now === undefined || performance.now() > patience || deadline.isUp;
    return isLastLook ? (value ?? before) : new Unmet(() => page.notAnswering());
  });
}
