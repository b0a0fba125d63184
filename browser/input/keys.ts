// Key names, and the events that a US keyboard sends for them.
import { nearestName, SnaprefError } from "../../base/index.ts";
import type { Key } from "../driver/input.ts";

export const MODIFIERS = ["Alt", "Control", "Meta", "Shift"];

const KEY_CODES: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Shift: 16,
  Control: 17,
  Alt: 18,
  Pause: 19,
  CapsLock: 20,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  PrintScreen: 44,
  Insert: 45,
  Delete: 46,
  Meta: 91,
  ContextMenu: 93,
  ...Object.fromEntries(Array.from({ length: 24 }, (_, i) => [`F${i + 1}`, 112 + i])),
  NumLock: 144,
  ScrollLock: 145,
  BrowserBack: 166,
  BrowserForward: 167,
  BrowserRefresh: 168,
  BrowserStop: 169,
  BrowserSearch: 170,
  BrowserFavorites: 171,
  BrowserHome: 172,
  AudioVolumeMute: 173,
  AudioVolumeDown: 174,
  AudioVolumeUp: 175,
  MediaTrackNext: 176,
  MediaTrackPrevious: 177,
  MediaStop: 178,
  MediaPlayPause: 179,
  AltGraph: 225,
};

const onPad = (name: string, key: string, keyCode: number, text = key): Key => ({
  key,
  code: `Numpad${name}`,
  keyCode,
  text,
  location: 3,
});

/** The keys that a keyboard has twice, which go by their code. Num Lock is on. */
const PLACED: Key[] = [
  ...MODIFIERS.flatMap((key) => [
    { key, code: `${key}Left`, keyCode: KEY_CODES[key] ?? 0, location: 1 },
    { key, code: `${key}Right`, keyCode: key === "Meta" ? 92 : (KEY_CODES[key] ?? 0), location: 2 },
  ]),
  ...[..."0123456789"].map((digit, i) => onPad(digit, digit, 96 + i)),
  onPad("Multiply", "*", 106),
  onPad("Add", "+", 107),
  onPad("Subtract", "-", 109),
  onPad("Decimal", ".", 110),
  onPad("Divide", "/", 111),
  onPad("Equal", "=", 187),
  onPad("Enter", "Enter", 13, "\r"),
];
const PLACED_CODES = PLACED.map(({ code }) => code);

const PUNCTUATION: [characters: string, code: string, keyCode: number][] = [
  [";:", "Semicolon", 186],
  ["=+", "Equal", 187],
  [",<", "Comma", 188],
  ["-_", "Minus", 189],
  [".>", "Period", 190],
  ["/?", "Slash", 191],
  ["`~", "Backquote", 192],
  ["[{", "BracketLeft", 219],
  ["\\|", "Backslash", 220],
  ["]}", "BracketRight", 221],
  ["'\"", "Quote", 222],
  [" ", "Space", 32],
];
const DIGITS = [...")!@#$%^&*("].map((shifted, digit): (typeof PUNCTUATION)[number] => [
  `${digit}${shifted}`,
  `Digit${digit}`,
  48 + digit,
]);
const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((letter): (typeof PUNCTUATION)[number] => [
  letter.toLowerCase() + letter,
  `Key${letter}`,
  letter.charCodeAt(0),
]);
const PRINTING = [...LETTERS, ...DIGITS, ...PUNCTUATION];

const MOD = process.platform === "darwin" ? "Meta" : "Control";
const ALIASES: Record<string, string> = {
  esc: "Escape",
  return: "Enter",
  del: "Delete",
  ins: "Insert",
  ctrl: "Control",
  cmd: "Meta",
  command: "Meta",
  option: "Alt",
  mod: MOD,
  controlormeta: MOD,
  up: "ArrowUp",
  down: "ArrowDown",
  left: "ArrowLeft",
  right: "ArrowRight",
  pgup: "PageUp",
  pgdn: "PageDown",
  plus: "+",
  spacebar: " ",
};

const NAMES = new Map([
  ...[...Object.keys(KEY_CODES), ...PLACED_CODES].map((name) => [name.toLowerCase(), name] as const),
  ...PRINTING.map(([characters, code]) => [code.toLowerCase(), characters.charAt(0)] as const),
  ...Object.entries(ALIASES),
]);

/** The key that types one character. A character that the keyboard lacks still gets key events, with no code. */
export function keyForCharacter(character: string): Key {
  if (character === "\n") return keyNamed("Enter");
  const [characters = "", code = "", keyCode = 0] = PRINTING.find(([both]) => both.includes(character)) ?? [];
  return { key: character, code, keyCode, text: character, shifted: characters.indexOf(character) === 1 };
}

export function keyNamed(written: string): Key {
  const name = [...written].length === 1 ? written : NAMES.get(written.toLowerCase().replace(/[\s_-]/g, ""));
  if (name === undefined) {
    const nearest = nearestName(written, [...Object.keys(KEY_CODES), ...PLACED_CODES, "Space"]);
    throw new SnaprefError("usage", `unknown key ${JSON.stringify(written)}`, {
      hint: nearest
        ? `did you mean ${nearest}?`
        : "write a key like Enter, ArrowDown, a or Control+a; to enter text, use `type`",
    });
  }
  if (name === "AltGraph") return { key: name, code: "AltRight", keyCode: KEY_CODES[name] ?? 0, location: 2 };
  const placed = PLACED.find(({ code }) => code === name || code === `${name}Left`);
  if (placed) return placed;
  const keyCode = KEY_CODES[name];
  if (keyCode === undefined) return keyForCharacter(name);
  return { key: name, code: name, keyCode, text: name === "Enter" ? "\r" : undefined };
}

export function modifierNamed(written: string): Key {
  const key = keyNamed(written);
  if (MODIFIERS.includes(key.key)) return key;
  throw new SnaprefError("usage", `${JSON.stringify(written)} is not a modifier key`, {
    hint: "use Shift, Control, Alt, Meta or Mod",
  });
}

/** Reads `Control+Shift+p`. `keysDown` are those that an earlier step holds. */
export function parseChord(chord: string, keysDown: readonly Key[] = []): { held: Key[]; key: Key } {
  const names = chord.length === 1 ? [chord] : chord.trim().split(/\s*\+\s*(?=.)/);
  const held = names.slice(0, -1).map(modifierNamed);
  const key = keyNamed(names.at(-1) ?? "");
  const modifiers = [...keysDown, ...held].filter((other) => MODIFIERS.includes(other.key));
  if (modifiers.length === 0 || key.text === undefined || key.key === "Enter" || key.location) return { held, key };
  // In a chord, Shift alone decides the case: `Control+A` is `Control+a`.
  const both = PRINTING.find(([, code]) => code === key.code)?.[0] ?? key.key;
  const shifts = modifiers.some((modifier) => modifier.key === "Shift");
  const character = shifts ? (both.at(-1) ?? key.key) : key.code.startsWith("Key") ? both.charAt(0) : key.key;
  return { held, key: keyForCharacter(character) };
}
