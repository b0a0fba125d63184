// Compiled, never run: what a strict consumer may write, and what it may not.
import * as snapref from "snapref";

const total = snapref.defineVerb({
  name: "total",
  summary: "Read a basket's total.",
  fields: { basket: { kind: "target" }, currency: { type: "string", enum: ["EUR", "USD"] } },
  required: ["basket"],
  run: async (_, context) => (await context.page()).url.length,
});
const session = await snapref.openSession({ verbs: [total] });

export const values: [string, number, string, snapref.Snapshot, string | undefined, number, snapref.Receipt] = [
  await session.navigate("/", { status: [200, 304] }),
  (await session.request("/api", { json: { a: 1 } })).status,
  await session.snapshot({ format: "text" }),
  await session.snapshot(),
  await session.text("h1", { when: { visible: "h1" } }),
  await session.total('list "Basket"', { currency: "EUR", at_least: 1 }),
  session.receipt(),
];
await session.click({ role: "button", name: "Pay", within: { role: "row", has_text: "7" } });
await session.fill('label "Name"', { text: "Ada", timeout: "2s" });
await session.type({ text: "Ada" });
await session.assert_title("Shop");
await session.viewport({ width: 390, height: 844 });
await session.set({ plan: "pro" });
await session.back();
export const evaluated: [number, string, unknown] = [
  await session.eval((args) => args.a + 1, { args: { a: 1 } }),
  await session.eval(async (element: { id: string }) => element.id, { target: "h1", poll: true }),
  await session.eval("1"),
];
// @ts-expect-error the function gets the args that it is given
await session.eval((args) => args.b, { args: { a: 1 } });

// @ts-expect-error no such verb
await session.clik("h1");
// @ts-expect-error no such field
await session.click("h1", { clics: 2 });
// @ts-expect-error the text is required
await session.fill('label "Name"');
// @ts-expect-error not one of the choices
await session.total("ul", { currency: "GBP" });
// @ts-expect-error a skipped step has no value
export const skipped: string = await session.text("h1", { when: { visible: "h1" } });
// @ts-expect-error a picked value may be anything
export const picked: { status: number } = await session.request("/api", { pick: "json" });
// @ts-expect-error another session does not have that verb
await (await snapref.openSession()).total("ul");

const manager = snapref.createBrowserManager({
  allowOrigins: ["shop.test"],
  verbs: [total],
  ledger: snapref.createCheckpointLedger(),
  beforeSideEffect: (action) => action.class !== "upload",
});
export const reply: snapref.ToolResult | undefined = await snapref
  .createBrowserTools(manager)[0]
  ?.execute({ url: "https://shop.test/" }, { runId: "one" });
export default snapref.defineConfig({ verbs: [total] });
