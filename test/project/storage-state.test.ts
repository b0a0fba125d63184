import { expect, test } from "vitest";
import { toStorageState } from "../../project/logins/storage-state.ts";

test.for([
  [false, false],
  [true, true],
  [undefined, true],
])("a partitioned cookie whose _crHasCrossSiteAncestor is %s", ([written, hasCrossSiteAncestor]) => {
  const cookie = { name: "id", value: "1", domain: "a.test", partitionKey: "https://a.test" };
  const [read] = toStorageState({ cookies: [{ ...cookie, _crHasCrossSiteAncestor: written }] })!.cookies;
  expect(read!.partitionKey).toEqual({ topLevelSite: "https://a.test", hasCrossSiteAncestor });
  expect(read).not.toHaveProperty("_crHasCrossSiteAncestor");
});
