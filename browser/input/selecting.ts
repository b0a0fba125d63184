import { SnaprefError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import type { Deadline } from "../../base/time/deadline.ts";
import { Unmet } from "../../base/time/poll.ts";
import type { ElementSummary } from "../evidence/evidence.ts";
import { isNotReady, type NotReady, type PageApi } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import { retry } from "../model/retry.ts";
import type { ElementHandle } from "../model/world.ts";
import { describeQuery } from "../targets/describe-query.ts";
import { summarize, withElement } from "../targets/element.ts";
import { ambiguous, missing } from "../targets/explain.ts";
import { locate } from "../targets/locate.ts";
import type { Query } from "../targets/query.ts";
import { aimAt, type Spot } from "./aiming.ts";
import { deliver } from "./delivery.ts";
import { keyNamed } from "./keys.ts";
import { clickSpot } from "./pointer.ts";

/** Some comboboxes open on a key, not on a click. */
const OPEN_PATIENCE_MS = 500;

export interface Choice {
  by: "label" | "value";
  options: string[];
}

async function selectNative(
  { element }: Spot,
  query: Query,
  { by, options }: Choice,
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
  if (!outcome || outcome.kept) return undefined;
  const show = (list: string[]): string => page.context.show(list.map(quote).join(", "), 300);
  throw new SnaprefError("product", `${describeQuery(query)} did not keep the choice`, {
    expected: show(options),
    actual: show(outcome.selected),
  });
}

async function isExpanded({ world, node }: ElementHandle): Promise<boolean> {
  const state = await world.call("state", node);
  return !isNotReady(state) && state.read.expanded;
}

/** A combobox, which `opens`, or a listbox. */
type List = ElementHandle & { opens: boolean };

async function clickOption(list: List, by: Choice["by"], text: string, deadline: Deadline): Promise<void> {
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
      await deliver(page, deadline, () => page.driver.input.press(keyNamed("ArrowDown"), []));
    }
    if (!option) return new Unmet(() => missing(page, query, deadline, "selector"));
    if (elements.length > 1) return new Unmet(() => ambiguous(page, query, elements, "selector"));
    const state = await option.world.call("state", option.node);
    // In a list that takes several, a click on a chosen option would drop it.
    if (!isNotReady(state) && state.read.chosenAmongMany) return undefined;
    const spot = await aimAt(option, query, { purpose: "press" }, deadline);
    const result = isNotReady(spot) ? spot : await clickSpot(spot, deadline);
    return isNotReady(result)
      ? new Unmet(() => new SnaprefError("selector", `${describeQuery(query)} ${result.notReady}`))
      : undefined;
  });
}

export async function select(page: Page, query: Query, choice: Choice, deadline: Deadline): Promise<ElementSummary> {
  const open = (): Promise<{ summary: ElementSummary; list?: List }> =>
    withElement(page, query, deadline, { waitingTo: "to offer the option", acting: true }, async (element) => {
      const spot = await aimAt(element, query, { purpose: "select" }, deadline);
      if (isNotReady(spot)) return spot;
      const summary = summarize(element, spot);
      if (spot.kind === "select") return (await selectNative(spot, query, choice, deadline)) ?? { summary };
      if (!spot.opensList && spot.role !== "listbox") return { notReady: "is not a select, combobox or listbox" };
      const clicked =
        spot.role === "listbox" || (await isExpanded(spot.element)) ? undefined : await clickSpot(spot, deadline);
      return isNotReady(clicked) ? clicked : { summary, list: { ...spot.element, opens: spot.opensList } };
    });
  const { summary, list } = await open();
  for (const [index, option] of list ? choice.options.entries() : []) {
    // Some lists close after each choice.
    const current = index === 0 || (list && (await isExpanded(list))) ? list : (await open()).list;
    if (current) await clickOption(current, choice.by, option, deadline);
  }
  return summary;
}
