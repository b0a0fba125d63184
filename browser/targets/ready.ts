import { SnaprefError } from "../../base/errors.ts";
import type { Deadline } from "../../base/time/deadline.ts";
import { Unmet } from "../../base/time/poll.ts";
import type { Page } from "../model/page.ts";
import { pollPage } from "../model/retry.ts";
import { describeQuery } from "./describe-query.ts";
import { locate } from "./locate.ts";

/** Waits, once per loaded page, for the config's `ready` target. */
export async function awaitReadyTarget(page: Page, deadline: Deadline): Promise<void> {
  const { ready } = page.context.options;
  if (!ready || (page.readyIn === page.main.documentId && !page.main.pending)) return;
  const target = describeQuery(ready);
  await pollPage(page, deadline, `the ready target ${target}`, async () => {
    const { documentId, url, unreachable } = page.main;
    if (/^https?:/.test(url) && !unreachable && (await locate(page, ready, deadline)).elements.length === 0) {
      const hint = "the config's `ready` must show on every page that a playbook loads";
      return new Unmet(
        () =>
          new SnaprefError("timeout", `${page.context.showUrl(url)} never became ready: nothing matches ${target}`, {
            hint,
          }),
      );
    }
    page.readyIn = documentId;
    return undefined;
  });
}
