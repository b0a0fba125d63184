// Text that goes into a password field, or is a secret already, is masked in whatever form the page gives it.
import type { Deadline } from "../../../base/index.ts";
import { unlessDialog } from "../../model/dialogs.ts";
import { isNotReady, type NotReady } from "../../model/page-api.ts";
import type { Page } from "../../model/page.ts";
import type { ElementHandle } from "../../model/world.ts";
import { describeQuery } from "../../targets/describe-query.ts";
import { askAllFrames } from "../../targets/frames.ts";
import type { Query } from "../../targets/query.ts";
import { aimAt, type Spot } from "../aiming.ts";
import type { AimRequest } from "../input-api.ts";

/** What the page makes of a secret later, as when the field loses the focus, must be masked too. */
export function followSecret({ world, node }: ElementHandle, text: string): void {
  const { redactor } = world.frame.page.context.options;
  if (!redactor.isSecret(text)) return;
  redactor.addHeld(text, text);
  world.post("followSecret", node);
}

/** Lets `send` put the text wherever the focus is. */
export async function enterAtFocus(
  page: Page,
  text: string,
  deadline: Deadline,
  send: () => Promise<unknown>,
): Promise<void> {
  const focused = await askAllFrames(page, deadline, (world) => world.call("focused"));
  if (focused.some((field) => field && !isNotReady(field) && field.secret)) page.context.options.redactor.add(text);
  await page.context.camera?.beforeTyping(page, text, deadline);
  await send();
  const { redactor } = page.context.options;
  if (!redactor.reveals(text) || page.context.dialogs.current) return;
  await askAllFrames(page, deadline, async (world) => {
    const field = await world.call("focused");
    if (!field || isNotReady(field)) return;
    redactor.addHeld(text, field.text);
    followSecret({ world, node: field.node }, text);
  }).catch(unlessDialog);
}

/** A secret field makes the text a secret, even if it is not ready for it. */
export async function aimForText(
  element: ElementHandle,
  query: Query,
  request: AimRequest,
  text: string,
  deadline: Deadline,
): Promise<Spot | NotReady> {
  const spot = await aimAt(element, query, request, deadline);
  const field = isNotReady(spot) ? await element.world.call("value", element.node) : { read: spot };
  if (!isNotReady(field) && field.read?.secret) element.world.frame.page.context.options.redactor.add(text);
  return spot;
}

/** The failure quotes the playbook's line, and a field that was never found could not say that it takes a password. */
export function maskingOnFailure<T>(page: Page, query: Query, text: string, entering: Promise<T>): Promise<T> {
  return entering.catch((error: unknown) => {
    if (/passw(or)?d/i.test(describeQuery(query))) page.context.options.redactor.add(text);
    throw error;
  });
}
