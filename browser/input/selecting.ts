import { type Deadline, quote, SnaprefError, Unmet } from "../../base/index.ts";
import type { ElementSummary } from "../evidence/evidence.ts";
import { isNotReady, type NotReady, type PageApi } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import { retry } from "../model/retry.ts";
import type { ElementHandle } from "../model/world.ts";
import { describeQuery } from "../targets/describe-query.ts";
import { summarize } from "../targets/element.ts";
import { ambiguous, listElements, missing } from "../targets/explain.ts";
import { locate, type LocateOptions } from "../targets/locate.ts";
import type { Query } from "../targets/query.ts";
import { aimAt, type Spot, withSpot } from "./aiming.ts";
import { deliver, type Warn } from "./delivery.ts";
import { keyNamed } from "./keys.ts";
import { clickSpot } from "./pointer.ts";
import { showsSoon, successorOf } from "./aftermath.ts";

/** Some comboboxes open on a key, not on a click. */
const OPEN_PATIENCE_MS = 500;

export interface Choice {
  by: "label" | "value";
  options: string[];
  warn?: Warn;
}

async function selectNative(
  { element }: Spot,
  query: Query,
  { by, options, warn }: Choice,
  deadline: Deadline,
): Promise<NotReady | undefined> {
  const { page } = element.world.frame;
  let outcome: ReturnType<PageApi["selectOptions"]> | undefined;
  await deliver(
    page,
    deadline,
    async () => (outcome = await element.world.call("selectOptions", element.node, by, options)),
  );
  if (isNotReady(outcome)) return outcome;
  if (!outcome) return undefined;
  const instead = outcome.kept ? await laterSelection(element, query, by, outcome.selected, deadline) : outcome;
  if (!instead) return undefined;
  const show = (list: string[]): string => page.context.show(list.map(quote).join(", "), 300) || "nothing";
  const problem = `${describeQuery(query)} did not keep the choice`;
  if (!("mayBeMeant" in instead && instead.mayBeMeant))
    throw new SnaprefError("product", problem, { expected: show(options), actual: show(instead.selected) });
  warn?.(`${problem} ${show(options)}, and now has ${show(instead.selected)}`);
  return undefined;
}

/**
 * What the list holds in place of `chosen`, if the page takes that back a moment later. It may be meant to: a menu of
 * commands returns to its prompt, and a list that was drawn again may be another row's.
 */
async function laterSelection(
  list: ElementHandle,
  query: Query,
  by: Choice["by"],
  chosen: string[],
  deadline: Deadline,
): Promise<{ selected: string[]; mayBeMeant: boolean } | undefined> {
  let instead: Awaited<ReturnType<typeof laterSelection>>;
  const isKept = await showsSoon(list.world.frame.page, deadline, async () => {
    await list.world.call("answered");
    let now = await list.world.call("selection", list.node, by);
    const successor = isNotReady(now) ? await successorOf(list, query, deadline) : undefined;
    if (successor) now = await successor.world.call("selection", successor.node, by);
    if (isNotReady(now)) return true;
    instead = { selected: now.selected, mayBeMeant: now.mayBePrompt || successor !== undefined };
    return JSON.stringify(now.selected) === JSON.stringify(chosen);
  });
  return isKept ? undefined : instead;
}

async function isExpanded({ world, node }: ElementHandle): Promise<boolean> {
  const state = await world.call("state", node);
  return !isNotReady(state) && state.read.expanded === true;
}

/** A combobox, which `opens`, or a listbox. */
type List = ElementHandle & { opens: boolean; query: Query };

/** Clicks an option. An ARIA list keeps no value that could be read back, so it is judged by what the page shows. */
async function choose(
  list: List,
  option: Spot,
  warn: Warn | undefined,
  deadline: Deadline,
): Promise<NotReady | undefined> {
  const { world, node } = option.element;
  const { page } = world.frame;
  const before = await world.call("choiceSigns", node, option.name);
  const report = isNotReady(before) ? before : await clickSpot(option, deadline);
  if (isNotReady(report)) return report;
  const isShown = await showsSoon(page, deadline, async () => {
    await world.call("answered");
    const now = await world.call("choiceSigns", node, option.name);
    return isNotReady(now) || isNotReady(before) || now.mayShow || now.text !== before.text;
  });
  if (!isShown)
    warn?.(
      `the option ${quote(page.context.show(option.name))} was clicked, but ${describeQuery(list.query)} shows no sign of the choice`,
    );
  return undefined;
}

/** An option of that name may be showing in another list, which says nothing about this one. */
async function missingOption(
  list: List,
  query: Query,
  scopes: ElementHandle[],
  deadline: Deadline,
): Promise<SnaprefError> {
  const { page } = list.world.frame;
  const find = async (wanted: Query, options?: LocateOptions): Promise<ElementHandle[]> =>
    (await locate(page, wanted, deadline, options)).elements;
  if ((await find(query)).length === 0) return missing(page, query, deadline, "selector");
  const [isHidden, own] = [
    (await find({ ...query, includeHidden: true }, { scopes })).length > 0,
    await find({ role: "option" }, { scopes }),
  ];
  const problem = isHidden ? `has ${describeQuery(query)}, but does not show it` : `has no ${describeQuery(query)}`;
  return new SnaprefError("selector", `${describeQuery(list.query)} ${problem}${own.length > 0 ? "; it shows" : ""}`, {
    candidates: await listElements(page, own),
    hint: "the one that is visible belongs to another list",
  });
}

async function clickOption(list: List, { by, warn }: Choice, text: string, deadline: Deadline): Promise<void> {
  const { page } = list.world.frame;
  const value = JSON.stringify(text);
  const query: Query =
    by === "label" ? { role: "option", name: text } : { role: "option", css: `[value=${value}],[data-value=${value}]` };
  const openAt = performance.now() + OPEN_PATIENCE_MS;
  let nudged = false;
  await retry(page, deadline, `${describeQuery(query)} to take a click`, async () => {
    const popup = await list.world.call("popupOf", list.node);
    const named = isNotReady(popup) ? [] : popup.nodes.map((node) => ({ world: list.world, node }));
    const overdue = performance.now() > openAt;
    // Until a combobox that names no list has opened, an option on the page would be another list's.
    const searchesPage = named.length === 0 && (overdue || (await isExpanded(list)));
    const isPlain = !isNotReady(popup) && popup.plain && by === "label";
    const { elements } = await locate(page, isPlain ? { text } : query, deadline, {
      inReach: true,
      scopes: searchesPage ? undefined : named,
    });
    const [option] = elements;
    if (!option && overdue && !nudged && list.opens && !(await isExpanded(list))) {
      nudged = true;
      await deliver(page, deadline, () => page.driver.input.pressAlone(keyNamed("ArrowDown"), []));
    }
    if (!option) return new Unmet(() => missingOption(list, query, named, deadline));
    if (elements.length > 1) return new Unmet(() => ambiguous(page, query, elements, "selector"));
    const state = await option.world.call("state", option.node);
    // In a list that takes several, a click on a chosen option would drop it.
    if (!isNotReady(state) && state.read.chosenAmongMany) return undefined;
    const spot = await aimAt(option, query, { purpose: "press" }, deadline);
    const result = isNotReady(spot) ? spot : await choose(list, spot, warn, deadline);
    return isNotReady(result)
      ? new Unmet(() => new SnaprefError("selector", `${describeQuery(query)} ${result.notReady}`))
      : undefined;
  });
}

export async function select(page: Page, query: Query, choice: Choice, deadline: Deadline): Promise<ElementSummary> {
  const open = (): Promise<{ summary: ElementSummary; list?: List }> =>
    withSpot(page, query, deadline, { waitingTo: "to offer the option", purpose: "select" }, async (spot, element) => {
      const summary = summarize(element, spot);
      if (spot.kind === "select") return (await selectNative(spot, query, choice, deadline)) ?? { summary };
      if (!spot.opensList && spot.role !== "listbox") return { notReady: "is not a select, combobox or listbox" };
      const clicked =
        spot.role === "listbox" || (await isExpanded(spot.element)) ? undefined : await clickSpot(spot, deadline);
      return isNotReady(clicked) ? clicked : { summary, list: { ...spot.element, opens: spot.opensList, query } };
    });
  const { summary, list } = await open();
  for (const [index, option] of list ? choice.options.entries() : []) {
    // Some lists close after each choice.
    const current = index === 0 || (list && (await isExpanded(list))) ? list : (await open()).list;
    if (current) await clickOption(current, choice, option, deadline);
  }
  return summary;
}
