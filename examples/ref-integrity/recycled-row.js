import assert from "node:assert/strict";
import { openSession } from "snapref";

const session = await openSession();
try {
  await session.navigate(new URL("invoices.html", import.meta.url).href);
  console.log(await session.snapshot({ format: "text" }));
  const deleteSeven = await session.find({ role: "button", within: { role: "row", has_text: "Invoice 7" } });

  await session.click('button "Next page"');
  const refusal = await session.click(deleteSeven).catch((error) => error);
  assert.match(refusal?.message, /stale snapshot ref/);
  console.log(`\n${refusal.message}`);
  await session.assert_text("status", { equals: "Nothing deleted" });
} finally {
  await session.close();
}
