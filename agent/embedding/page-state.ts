import { createHash } from "node:crypto";
import { type Deadline, SnaprefError, Unmet } from "../../base/index.ts";
import { outlineOf, retry } from "../../browser/index.ts";
import type { Session } from "../../dsl/index.ts";
import type { PageState } from "./ledger.ts";

/** Reads the current tab for a checkpoint. It makes no new refs, and leaves the old ones usable. */
export async function readPageState(session: Session, deadline: Deadline): Promise<PageState> {
  const page = await (await session.browser()).page(deadline);
  const lines = await retry(
    page,
    deadline,
    "the page to be read",
    async () =>
      (await outlineOf(page.main, null, [], deadline)) ??
      new Unmet(() => new SnaprefError("timeout", "the page kept changing while it was read")),
  );
  const hash = createHash("sha256").update(lines.join("\n")).digest("hex");
  return { url: session.redactor.url(page.url), stateHash: `sha256:${hash}` };
}
