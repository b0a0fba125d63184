// `snapref demo ref-integrity`: a ref acts only on the element that the snapshot showed, and a stale ref does nothing.
import { SnaprefError } from "../base/index.ts";
import type { BrowserChoice } from "../project/index.ts";
import { openSession } from "./open.ts";

/** A click pays the invoice and offers the next one in the same place, where a click by position would pay it too. */
const PAGE = `<title>Invoices</title><output>0</output> paid
<button onclick="const paid = ++this.previousElementSibling.value; this.textContent = 'Pay invoice ' + (paid + 1)">Pay invoice 1</button>`;

export interface RefIntegrityReceipt {
  ok: boolean;
  schema: "snapref.demo.ref-integrity.v1";
  first_ref: string;
  first_revision: string;
  second_revision: string;
  clicked: boolean;
  stale_rejected: boolean;
  stale_error: string;
}

export async function demoRefIntegrity(choice: BrowserChoice = {}): Promise<RefIntegrityReceipt> {
  const session = await openSession(choice);
  try {
    await session.navigate(`data:text/html,${encodeURIComponent(PAGE)}`);
    const first = await session.snapshot({ roles: "button" });
    const ref = first.elements[0]?.ref ?? "";
    await session.click(ref);
    const clicked = (await session.text("output")) === "1";

    const second = await session.snapshot();
    const refusal = await session.click(ref).then(
      () => undefined,
      (thrown: unknown) => SnaprefError.from(thrown),
    );
    const paidOnce = (await session.text("output")) === "1";
    const rejected = paidOnce && refusal?.errorClass === "selector" && refusal.message.includes("stale snapshot ref");
    return {
      ok: clicked && rejected && first.revision !== second.revision,
      schema: "snapref.demo.ref-integrity.v1",
      first_ref: ref,
      first_revision: first.revision,
      second_revision: second.revision,
      clicked,
      stale_rejected: rejected,
      stale_error: refusal?.message ?? "",
    };
  } finally {
    await session.close();
  }
}
