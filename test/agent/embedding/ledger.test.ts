import { expect, test } from "vitest";
import { createCheckpointLedger } from "../../../index.ts";
import { serve } from "../../support/site.ts";
import { host } from "./host.ts";

const STATE = { url: "https://shop.test/pay", stateHash: "sha256:1" };
const saved = { version: 1, checkpoints: { one: { ...STATE, references: { order: "7" } } } } as const;

test("a ledger keeps three things of a run, and refuses what it cannot read", () => {
  const ledger = createCheckpointLedger();
  ledger.record("one", { ...STATE, references: { order: "7" }, cookies: "a=1" });
  expect(JSON.parse(JSON.stringify(ledger))).toEqual(saved);
  expect(() => createCheckpointLedger({ saved: { ...saved, version: 2 } })).toThrow("ledger of version 1");
  expect(() => createCheckpointLedger({ saved: { version: 1, checkpoints: { one: STATE } } })).toThrow("references");
});

test("verify passes only after a reload, and only on the same state", async () => {
  const ledger = createCheckpointLedger({ saved });
  expect(await ledger.verify("one", STATE)).toBe(false);
  expect(() => ledger.record("one", saved.checkpoints.one)).toThrow("has not been verified");
  ledger.noteReload("one");
  expect(await ledger.verify("one", { ...STATE, stateHash: "sha256:2" })).toBe(false);
  expect(await ledger.verify("one", { ...STATE, url: "https://shop.test/" })).toBe(false);
  expect(await ledger.verify("one", STATE)).toBe(true);
});

test("a host's own verdict decides, unless the run was resumed again meanwhile", async () => {
  const ledger = createCheckpointLedger({
    saved,
    verify: async ({ checkpoint }) => checkpoint.references.order === "7",
  });
  const changed = { ...STATE, stateHash: "sha256:2" };
  ledger.noteReload("one");
  const overtaken = ledger.verify("one", changed);
  ledger.resume("one");
  expect(await overtaken).toBe(false);
  ledger.noteReload("one");
  expect(await ledger.verify("one", changed)).toBe(true);
});

test("a resumed run only reads until it has reloaded a page that is as it was", async () => {
  const site = await serve({
    "/": ({ html }) => html(`<h1>Paid ${site.seen.length} times</h1><button onclick="saw('paid')">Pay</button>`),
  });
  const ledger = createCheckpointLedger();
  const { manager, run } = host({ allowOrigins: [site.origin], ledger });
  const [model, pay] = [run("one"), { click: 'button "Pay"' }];
  await model.open(site.origin);
  expect(await manager.checkpoint("one", { order: "7" })).toEqual(ledger.get("one"));

  ledger.resume("one");
  expect(await model.snapshot()).toContain("Paid 0 times");
  for (const step of [pay, { navigate: `${site.origin}/other` }, "back"])
    expect(await model.act(step)).toMatch(/^policy: .*may only read until it has reloaded/);
  expect(await manager.verify("one")).toBe(false);
  expect(await model.act("reload", pay)).toMatch(/^ok reload.*\nok click/);

  // The payment went through after the checkpoint, and then the run was lost.
  await manager.closeRun("one");
  expect(await model.open(site.origin)).toContain("Paid 1 times");
  expect(await model.act(pay)).toMatch(/^policy: .*its checkpoint did not verify/);
  expect(site.seen).toEqual(["paid"]);
});
