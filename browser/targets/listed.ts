// The lines of a whole tab as a snapshot shows them: masked, cut, and no two of them open to confusion.
import { collapseSpace, type Deadline, groupBy, REDACTED, withoutIcons } from "../../base/index.ts";
import type { BrowserContext } from "../model/context.ts";
import { isNotReady, LISTENER_EVENT } from "../model/page-api.ts";
import type { ListedElement, Listing, ListRequest, Surrounding } from "../reading/listing-api.ts";
import type { Page } from "../model/page.ts";
import type { ElementHandle } from "../model/world.ts";
import { type Found, gather, scopesIn } from "./frames.ts";
import { DETAIL_KEYS, type DetailKey, factOf, type Line, LINE_TEXTS } from "./line.ts";

export const LONGEST_TEXT = 200;
export const LONGEST_NAME = { element: LONGEST_TEXT, group: LONGEST_TEXT, landmark: 300, text: 2000 } as const;

type Item = ListedElement | Surrounding;

export interface Listed extends Found<Item> {
  /** The item's line, as it is shown. */
  line: Line;
}

export const handleOf = ({ world, item }: Found<Item>): ElementHandle => ({ world, node: item.node });

function shownLine(context: BrowserContext, item: Item, otherTexts: Set<string>): Line {
  const { role, name } = item.line;
  const facts = { ...item.line.facts };
  const shows = new Set(item.line.shows);
  if (item.kind === "element") {
    const { value, valueRedacted, visible } = item;
    if (valueRedacted || (value !== undefined && context.options.redactor.reveals(value))) facts.value = REDACTED;
    else if (value !== undefined) facts.value = collapseSpace(withoutIcons(value));
    if (facts.value) shows.add("value");
    if (!visible) {
      facts.hidden = true;
      shows.add("hidden");
    }
  }
  if (role === "text" && otherTexts.has(name)) shows.add("plain");
  for (const key of LINE_TEXTS) if (facts[key]) facts[key] = context.show(facts[key], LONGEST_TEXT);
  return { role, name: context.show(name, LONGEST_NAME[item.kind]), facts, shows: [...shows] };
}

const factsOn = ({ facts }: Line, keys: DetailKey[]): string => JSON.stringify(keys.map((key) => factOf(facts, key)));

/** `checkbox "A"` would also find `checkbox "A" checked`, so beside that line it reads `checkbox "A" unchecked`. */
function spellOutDifferences(namesakes: Line[]): void {
  const written = DETAIL_KEYS.filter((key) => namesakes.some(({ shows }) => shows.includes(key)));
  if (written.length === 0) return;
  // Lines that nothing tells apart must read the same.
  for (const alike of groupBy(namesakes, (line) => factsOn(line, written)).values()) {
    const shown = written.filter((key) => alike.some(({ shows }) => shows.includes(key)));
    for (const line of alike) line.shows = [...shown];
  }
  const byKeys = new Map<string, Map<string, Line[]>>();
  const countFound = (line: Line, keys: DetailKey[]): number => {
    const groups = byKeys.get(keys.join()) ?? groupBy(namesakes, (other) => factsOn(other, keys));
    byKeys.set(keys.join(), groups);
    return groups.get(factsOn(line, keys))?.length ?? 0;
  };
  const readings = groupBy(namesakes, (line) => line.shows.join() + factsOn(line, line.shows));
  for (const [line, twin] of readings.values()) {
    if (!line || twin) continue;
    for (const key of written)
      if (countFound(line, [...line.shows, key]) < countFound(line, line.shows)) line.shows.push(key);
  }
}

/** `documents` has the top one first, and is empty if that could not be read. */
export async function listPage(
  page: Page,
  request: Omit<ListRequest, "scopes">,
  scopes: ElementHandle[] | undefined,
  deadline: Deadline,
): Promise<{ items: Listed[]; documents: Listing[]; complete: boolean }> {
  const documents: Listing[] = [];
  const { found, complete } = await gather<Item>(
    page,
    deadline,
    async (world, path) => {
      world.frame.driver.markClickListeners?.(LISTENER_EVENT);
      const listing = await world.call("list", { ...request, scopes: scopesIn(world, path, scopes) });
      if (isNotReady(listing)) return listing;
      documents.push(listing);
      return listing.items;
    },
    (frame) => !frame.inert && (frame.visible || request.hidden),
  );
  const otherTexts = new Set(documents.flatMap((document) => document.otherTexts));
  const items = found.flatMap((each): Listed[] => {
    const { item, path } = each;
    if (path.some(({ visible }) => !visible)) {
      if (item.kind !== "element") return [];
      item.visible = false;
    }
    return [{ item, path, world: each.world, line: shownLine(page.context, item, otherTexts) }];
  });
  const lines = items.map(({ line }) => line);
  for (const namesakes of groupBy(lines, ({ role, name, facts }) => `${role} ${facts.hidden} ${name}`).values())
    if (namesakes.length > 1) spellOutDifferences(namesakes);
  return { items, documents, complete };
}
