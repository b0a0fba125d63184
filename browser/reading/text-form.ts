import { quote } from "../../base/index.ts";
import { keyOf } from "../model/world.ts";
import { describeDetails } from "../targets/describe-query.ts";
import { factOf, IN_PAGE, type Line } from "../targets/line.ts";
import { handleOf, type Listed, LONGEST_NAME } from "../targets/listed.ts";
import type { Snapshot } from "./snapshot.ts";

const MOST_LANDMARKS = 200;
const MOST_TEXT_CHARACTERS = 50_000;

/** The lines with no ref that there is room for. `isCut.text` counts the lines of text that are left out. */
export function withinLimits(all: Listed[]): { kept: Set<Listed>; isCut: { any: boolean; text: number } } {
  let [landmarks, characters] = [0, 0];
  const kept = new Set(
    all.filter(({ item, line }) =>
      item.kind === "landmark"
        ? ++landmarks <= MOST_LANDMARKS
        : (characters += line.role.length + line.name.length) <= MOST_TEXT_CHARACTERS,
    ),
  );
  const any = kept.size < all.length || all.some(({ item, line }) => line.name.length > LONGEST_NAME[item.kind]);
  return { kept, isCut: { any, text: all.filter((found) => found.item.kind === "text" && !kept.has(found)).length } };
}

function lineText({ role, name, facts, shows }: Line, ref?: string): string {
  const details =
    shows.length === 0 ? [] : describeDetails(Object.fromEntries(shows.map((key) => [key, factOf(facts, key)])));
  return [
    role,
    quote(name),
    ...(ref ? [`[${ref}]`] : []),
    ...details,
    ...(role.endsWith("dialog") ? [IN_PAGE] : []),
  ].join(" ");
}

/** One line for each of `view`, under that of its row or card where it has one. Page text is always quoted. */
export function snapshotText(
  { url, title, matched, returned }: Snapshot,
  view: Listed[],
  all: Listed[],
  refOf: (listed: Listed) => string | undefined,
  textLeftOut: number,
): string {
  const heads = new Set(view.map(({ item }) => item.under));
  const byElement = new Map<string, Listed>();
  for (const found of all)
    if (heads.has(found.item.node) && found.line.role !== "text") byElement.set(keyOf(handleOf(found)), found);
  const lines = [`page ${quote(title)} ${quote(url)}`];
  let [open, previous]: (Listed | undefined)[] = [];
  for (const listed of view) {
    const { world, item } = listed;
    const group = item.under === undefined ? undefined : byElement.get(keyOf({ world, node: item.under }));
    // A row that can be clicked has just had its line.
    if (group && group !== open && (group !== previous || open !== undefined)) lines.push(lineText(group.line));
    lines.push(`${group ? "  " : ""}${lineText(listed.line, refOf(listed))}`);
    [open, previous] = [group, listed];
  }
  if (textLeftOut > 0) lines.push(`… ${textLeftOut} more lines of text`);
  if (matched > returned) lines.push(`… ${matched - returned} more`);
  return lines.join("\n");
}
