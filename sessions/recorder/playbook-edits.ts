// Where in a YAML playbook more steps go, and the smallest edits that put them and their secrets there.
import { isMap, isNode, isScalar, isSeq, type Node, type Pair, parseDocument, type YAMLMap } from "yaml";
import { count, quote, SnaprefError, type TextEdit } from "../../base/index.ts";
import type { JournalData, RecordedStep } from "../export/journal.ts";
import { stepText } from "../export/playbook-text.ts";

/** A playbook's text, and the test in it that is added to. */
export interface TestInText {
  text: string;
  top: YAMLMap;
  /** `top`, or an entry of its `tests`. */
  test: YAMLMap;
  /** Set for an entry of `tests`. */
  entry?: { name: unknown; index: number };
}

/** By a line of the file, or as it was found before. */
export type Choice = { line?: number } | NonNullable<TestInText["entry"]>;

const pairOf = (map: YAMLMap, key: string): Pair | undefined =>
  map.items.find((pair) => isScalar(pair.key) && pair.key.value === key);
const startOf = (node: unknown): number => (node as Node).range?.[0] ?? 0;
const lineStart = (text: string, at: number): number => text.slice(0, at).lastIndexOf("\n") + 1;
const lineOf = (text: string, at: number): number => text.slice(0, at).split("\n").length;
const columnOf = (text: string, node: unknown): number => startOf(node) - lineStart(text, startOf(node));
const indented = (lines: string, columns: number): string => lines.replace(/(?<=^|\n)(?=[^\n])/g, " ".repeat(columns));
const inserted = (at: number, text: string): TextEdit => ({ start: at, end: at, text });

/** The end of its last value, which a comment below it is no part of. */
function endOf(node: unknown): number {
  if (isMap(node) && !node.flow) return endOf(node.items.at(-1)?.value ?? node.items.at(-1)?.key);
  if (isSeq(node) && !node.flow) return endOf(node.items.at(-1));
  return isNode(node) ? (node.range?.[1] ?? 0) : 0;
}

/** Where the line after the node's last one begins. */
function lineAfter(text: string, node: unknown): number {
  const end = text.indexOf("\n", endOf(node) - 1);
  return end < 0 ? text.length : end + 1;
}

function linesAt(text: string, at: number, lines: string): TextEdit {
  return inserted(at, at > 0 && text[at - 1] !== "\n" ? `\n${lines}` : lines);
}

export function findTest(file: string, text: string, choice: Choice): TestInText {
  const refuse = (why: string, hint: string, candidates?: string[]): SnaprefError =>
    new SnaprefError("usage", `cannot add steps to ${file}: ${why}`, { hint, candidates });
  const { contents: top, errors } = parseDocument(text, { prettyErrors: false });
  if (errors[0]) {
    const place = `on line ${lineOf(text, errors[0].pos[0])}`;
    throw refuse(`it is not valid YAML ${place}`, "`snapref check` says what is wrong");
  }
  if (!isMap(top) || top.flow)
    throw refuse("it is not a map with `steps` on a line of its own", "record to a new file");
  const tests = top.get("tests");
  if (!isSeq(tests)) return { text, top, test: top };

  const entries = tests.items.filter((item) => isMap(item));
  const lines = entries.map((entry) => lineOf(text, startOf(entry)));
  const { line } = "index" in choice ? {} : choice;
  let index = line === undefined ? (entries.length === 1 ? 0 : -1) : lines.findLastIndex((own) => own <= line);
  if ("index" in choice) {
    const named = entries.findIndex((entry) => entry.get("name") === choice.name);
    index = named < 0 ? choice.index : named;
  }
  const test = entries[index];
  if (!test) {
    const candidates = entries.map((entry, at) => `${file}:${lines[at]} ${quote(String(entry.get("name")))}`);
    throw refuse(`it has ${count(entries.length, "test")}`, "say which, by its line after the file's name", candidates);
  }
  if (test.flow) throw refuse("the test is written in braces", "give each of its keys a line of its own");
  return { text, top, test, entry: { name: test.get("name"), index } };
}

/** Adds to the list or map under `key`, in its own style. `items` gives the new entries for either style. */
function additions(
  { text, test }: TestInText,
  key: string,
  items: { flow: string[]; block: string },
  whereNew: () => TextEdit,
): TextEdit[] {
  const pair = pairOf(test, key);
  if (items.flow.length === 0) return [];
  if (!pair) return [whereNew()];
  const { value } = pair;
  const isCollection = isSeq(value) || isMap(value);
  if (isCollection && !value.flow)
    return [linesAt(text, lineAfter(text, value), indented(items.block, columnOf(text, value)))];
  const last = isCollection ? value.items.at(-1) : undefined;
  if (last) return [inserted(endOf(isNode(last) ? last : (last as Pair).value), `, ${items.flow.join(", ")}`)];
  if (!isCollection && !(isScalar(value) && value.value === null)) {
    const written = text.slice(startOf(value), endOf(value));
    if (key === "secrets" && isScalar(value))
      return [{ start: startOf(value), end: endOf(value), text: `[${[written, ...items.flow].join(", ")}]` }];
    throw new SnaprefError("usage", `cannot add to the playbook's \`${key}\`: it is written somewhere else`, {
      hint: "write it out in place of the alias",
    });
  }
  const afterKey = text.indexOf(":", endOf(pair.key)) + 1;
  const empty = {
    start: afterKey,
    end: Math.max(afterKey, startOf(value) < endOf(value) ? endOf(value) : 0),
    text: "",
  };
  const lines = indented(items.block, columnOf(text, pair.key) + 2);
  return [empty, linesAt(text, lineAfter(text, empty.end > afterKey ? value : pair.key), lines)];
}

/** A new key goes before `steps`, unless that shares its line with the dash of its entry. */
function newKey({ text, test }: TestInText, lines: string): TextEdit {
  const first = test.items[0]?.key;
  const steps = pairOf(test, "steps")?.key;
  const block = indented(lines, columnOf(text, first));
  const isOnOwnLine = steps !== undefined && text.slice(lineStart(text, startOf(steps)), startOf(steps)).trim() === "";
  if (!isOnOwnLine) return linesAt(text, lineAfter(text, test), block);
  // A comment above `steps` stays with it.
  const above = test.items[test.items.findIndex(({ key }) => key === steps) - 1];
  return inserted(above ? lineAfter(text, above.value ?? above.key) : lineStart(text, startOf(steps)), block);
}

/** What the test's `vars`, or else the file's, give a name. */
export function variableIn({ top, test }: TestInText, name: string): unknown {
  return test.getIn(["vars", name]) ?? top.getIn(["vars", name]);
}

export function editsToAdd(place: TestInText, { steps, secrets }: JournalData): TextEdit[] {
  const isDeclared = (name: string): boolean =>
    [place.top, place.test].some((map) =>
      [(map.get("secrets", true) as Node | undefined)?.toJSON()].flat().includes(name),
    );
  const names = secrets.map(({ name }) => name).filter((name) => !isDeclared(name));
  const unset = secrets.filter(({ name }) => variableIn(place, name) === undefined);
  const vars = unset.map(({ name, env }) => `${name}: \${env.${env}}\n`).join("");
  const block = steps.map((step) => stepText(step)).join("");
  return [
    ...additions(place, "steps", { flow: steps.map((step) => stepText(step, true)), block }, () =>
      newKey(place, `steps:\n${indented(block, 2)}`),
    ),
    ...additions(place, "vars", { flow: unset.map(({ name, env }) => `${name}: "\${env.${env}}"`), block: vars }, () =>
      newKey(place, `vars:\n${indented(vars, 2)}`),
    ),
    ...additions(place, "secrets", { flow: names, block: names.map((name) => `- ${name}\n`).join("") }, () =>
      newKey(place, `secrets: [${names.join(", ")}]\n`),
    ),
  ];
}

/** Cuts off the end of the test as many of `steps` as still stand there, letter for letter as they were written. */
export function editToRemove({ text, test }: TestInText, steps: RecordedStep[]): { edit: TextEdit; removed: number } {
  const list = pairOf(test, "steps")?.value;
  const end = isSeq(list) && !list.flow ? lineAfter(text, list) : 0;
  let [start, removed] = [end, 0];
  for (const step of steps.toReversed()) {
    const lines = indented(stepText(step), columnOf(text, list ?? test));
    if (!text.slice(0, start).endsWith(`\n${lines}`)) break;
    start -= lines.length;
    removed++;
  }
  return { edit: { start, end, text: "" }, removed };
}
