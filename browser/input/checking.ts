import { type Deadline, SnaprefError, Unmet } from "../../base/index.ts";
import type { ElementSummary } from "../evidence/evidence.ts";
import { unlessDialog } from "../model/dialogs.ts";
import { type ElementState, type Identity, isNotReady, type NotReady } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import { pollPage } from "../model/retry.ts";
import { describeQuery } from "../targets/describe-query.ts";
import { summarize, withElement } from "../targets/element.ts";
import { locate } from "../targets/locate.ts";
import { holdsRef, type Query } from "../targets/query.ts";
import { aimAt } from "./aiming.ts";
import { clickSpot } from "./pointer.ts";

/** The state of the control that took the place of one that the page redrew, if it is plainly the same control. */
async function successorState(
  page: Page,
  query: Query,
  was: Identity | NotReady,
  deadline: Deadline,
): Promise<ElementState | undefined> {
  if (holdsRef(query) || isNotReady(was)) return undefined;
  const [element, ...others] = (await locate(page, query, deadline)).elements;
  if (!element || others.length > 0) return undefined;
  const [now, state] = await Promise.all([
    element.world.call("identify", element.node, true),
    element.world.call("state", element.node),
  ]);
  const same = !isNotReady(now) && now.name === was.name && now.row?.whole === was.row?.whole;
  return same && !isNotReady(state) ? state.read : undefined;
}

export async function setChecked(
  page: Page,
  query: Query,
  wanted: boolean,
  deadline: Deadline,
): Promise<ElementSummary> {
  const [target, word] = [describeQuery(query), wanted ? "checked" : "unchecked"];
  const need = { waitingTo: `to be ready to be ${word}`, acting: true, orHidden: true };
  const { summary, pressed } = await withElement(page, query, deadline, need, async (element) => {
    const [state, identity] = await Promise.all([
      element.world.call("state", element.node),
      element.world.call("identify", element.node, true),
    ]);
    if (isNotReady(state)) return state;
    if (state.read.checked === null) return { notReady: "is not a checkbox, radio or switch" };
    if (!wanted && state.read.radio)
      throw new SnaprefError("usage", `${target} is a radio, which cannot be unchecked`, {
        hint: "check another one of its group",
      });
    if (state.read.checked === wanted && state.read.shown && !isNotReady(identity))
      return { summary: summarize(element, identity) };
    const spot = await aimAt(element, query, { purpose: "check" }, deadline);
    if (isNotReady(spot)) return spot;
    const report = await clickSpot(spot, deadline);
    return isNotReady(report)
      ? report
      : {
          summary: summarize(element, spot),
          pressed: { control: spot.element, identity, report, wasMixed: state.read.checked === "mixed" },
        };
  });
  if (!pressed || page.isClosed) return summary;

  const { control, identity, report, wasMixed } = pressed;
  // A click takes a partly checked box to checked; only the next one unchecks it.
  if (wasMixed && !wanted) {
    await pollPage(page, deadline, `${target} to leave its mixed state`, async () => {
      const state = await control.world.call("state", control.node);
      if (isNotReady(state) || state.read.checked !== "mixed") return undefined;
      return new Unmet(() => new SnaprefError("product", `${target} was clicked, but is still partly checked`));
    });
    return setChecked(page, query, wanted, deadline);
  }
  await pollPage(page, deadline, `${target} to be ${word}`, async () => {
    const last = await control.world.call("lastState", control.node);
    const state = !isNotReady(last) && last.attached ? last : await successorState(page, query, identity, deadline);
    // A control that left the page with its row is judged by how it left. An ARIA one cannot tell, and its click landed.
    const checked = state?.checked ?? report.checked ?? (isNotReady(last) || !last.native ? wanted : last.checked);
    if (checked === wanted) return undefined;
    const actual = checked === "mixed" ? checked : checked ? "checked" : "unchecked";
    return new Unmet(
      () =>
        new SnaprefError("product", `${target} was clicked, but did not become ${word}`, { expected: word, actual }),
    );
  }).catch(unlessDialog);
  return summary;
}
