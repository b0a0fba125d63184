const UNFORMATTED = /^([1-9]\d*|[\p{L} ]+)$/u;

const essence = (text: string): string[] =>
  text
    .normalize("NFC")
    .toUpperCase()
    .match(/[\p{L}\p{N}]/gu) ?? [];

function survivesIn(wanted: string[], value: string[]): boolean {
  let found = 0;
  for (const character of value) if (character === wanted[found]) found++;
  return found >= wanted.length;
}

/** Whether a field that held `before` and now holds `value` took `text`. A mask may add, drop and change separators. */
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
