// A file's `tests`: each entry's own keys, laid over those of the file.
import { isMap, limitError, type Limits, quote } from "../../base/index.ts";
import type { DataFile } from "../formats/read-data.ts";
import { isNothing } from "../schema/literal.ts";
import { Mistake } from "../schema/mistake.ts";
import { type PlaybookSettings, readSettings } from "./keys.ts";
import { layKey } from "./lay.ts";
import type { Playbook } from "./playbook.ts";

const USAGE = 'write each test as "- name: …", with its steps: under it';
export const ONLY_FOR_THE_FILE = ["tests", "session", "$schema"];
const LONGEST_KEY = 80;

export function testEntries(tests: unknown, limits: Limits): unknown[] {
  if (!Array.isArray(tests) || tests.length === 0) throw new Mistake([], "tests must be a list of tests", USAGE);
  if (tests.length > limits.maxRows) throw limitError("maxRows", limits, `there are ${tests.length} tests`);
  return tests;
}

/** What a test's id holds of its name: safe in a shell, and unchanged when other tests are added or moved. */
function keyOf(name: string): string {
  const words = name
    .normalize("NFC")
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["test"];
  return Array.from(words.join("-")).slice(0, LONGEST_KEY).join("");
}

/** Reads the entries of one file, in order. */
export class TestEntries {
  readonly #file: DataFile;
  readonly #shared: PlaybookSettings;
  readonly #names = new Set<string>();
  readonly #keys = new Set<string>();

  constructor(file: DataFile, shared: PlaybookSettings) {
    this.#file = file;
    this.#shared = shared;
  }

  /** Throws a mistake whose path starts at the entry. */
  read(written: unknown, index: number): PlaybookSettings & Pick<Playbook, "entry"> {
    if (!isMap(written)) throw new Mistake([], "a test is a map with a name and steps", USAGE);
    const stray = ONLY_FOR_THE_FILE.find((key) => !isNothing(written[key]));
    if (stray)
      throw new Mistake([stray], `one of the tests cannot have ${stray}`, "move it to the top of the file", true);
    const own = readSettings(written);
    const { name } = own;
    if (name === undefined) throw new Mistake([], "the test has no name", USAGE);
    if (this.#names.has(name))
      throw new Mistake(["name"], `another test in this file is named ${quote(name)}`, "give each its own name");
    this.#names.add(name);
    let key = keyOf(name);
    for (let twin = 2; this.#keys.has(key); twin++) key = `${keyOf(name)}-${twin}`;
    this.#keys.add(key);
    return { ...laidOver(this.#shared, own), entry: { key, ...this.#linesOf(index) } };
  }

  /** An entry ends where the next one, or the next key of the file, begins. */
  #linesOf(index: number): { line: number; lastLine: number } {
    const { source, data } = this.#file;
    const keys = isMap(data) ? data : {};
    const entries = source.placesIn(Object(keys.tests) as object);
    const start = entries.get(String(index))?.value ?? 0;
    const later = [entries.get(String(index + 1)), ...source.placesIn(keys).values()].flatMap((place) =>
      place && place.key > start ? source.positionAt(place.key).line - 1 : [],
    );
    const { line } = source.positionAt(start);
    return { line, lastLine: Math.max(line, Math.min(source.positionAt(source.text.length).line, ...later)) };
  }
}

/** Lists of names add up, maps are joined key by key, and for anything else the test's own wins. */
function laidOver(file: PlaybookSettings, own: PlaybookSettings): PlaybookSettings {
  const joined = (key: string, outer: unknown, inner: unknown): unknown =>
    Array.isArray(outer) && Array.isArray(inner) ? [...new Set([...outer, ...inner])] : layKey(key, outer, inner);
  const keys = Object.keys({ ...file, ...own }) as (keyof PlaybookSettings)[];
  const all = Object.fromEntries(keys.map((key) => [key, joined(key, file[key], own[key])])) as PlaybookSettings;
  return { ...all, browsers: own.browsers ?? file.browsers, name: [file.name, own.name].filter(Boolean).join(" › ") };
}
