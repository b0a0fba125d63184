import { notInFirefox } from "../../driver/abilities.ts";
import type { Key } from "../../driver/input.ts";

const numbered = (name: string, first: number, count: number, value: number): [string, number][] =>
  Array.from({ length: count }, (_, index) => [`${name}${first + index}`, value + index]);

/** WebDriver names these keys by characters of Unicode's private area. They are listed by code, or else by key. */
const SPECIAL = new Map<string, number>([
  ...Object.entries({
    Backspace: 0xe003,
    Tab: 0xe004,
    Enter: 0xe006,
    NumpadEnter: 0xe007,
    Shift: 0xe008,
    Control: 0xe009,
    Alt: 0xe00a,
    Pause: 0xe00b,
    Escape: 0xe00c,
    PageUp: 0xe00e,
    PageDown: 0xe00f,
    End: 0xe010,
    Home: 0xe011,
    ArrowLeft: 0xe012,
    ArrowUp: 0xe013,
    ArrowRight: 0xe014,
    ArrowDown: 0xe015,
    Insert: 0xe016,
    Delete: 0xe017,
    NumpadEqual: 0xe019,
    NumpadMultiply: 0xe024,
    NumpadAdd: 0xe025,
    NumpadSubtract: 0xe027,
    NumpadDecimal: 0xe028,
    NumpadDivide: 0xe029,
    Meta: 0xe03d,
    ShiftRight: 0xe050,
    ControlRight: 0xe051,
    AltRight: 0xe052,
    MetaRight: 0xe053,
  }),
  ...numbered("Numpad", 0, 10, 0xe01a),
  ...numbered("F", 1, 12, 0xe031),
]);

export function valueOfKey({ key, code }: Key): string {
  const special = SPECIAL.get(code) ?? SPECIAL.get(key);
  if (special) return String.fromCodePoint(special);
  if (/^[A-Z]\w+$/.test(key)) throw notInFirefox(`the key ${key}`);
  return key;
}
