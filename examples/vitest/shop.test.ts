// Run these from the top of the repository, after a build: npx vitest run --root examples/vitest
// The shop's server, its logins and `ready` all come from the snapref.config.ts there.
import { expect, test } from "snapref/vitest";

interface Tea {
  name: string;
  kind: string;
}

test("the catalogue lists the green teas that the API has", async ({ session }) => {
  const teas = (await session.request("/api/teas")).json as Tea[];
  const green = teas.filter(({ kind }) => kind.toLowerCase() === "green");

  await session.navigate("/");
  await session.select('combobox "Kind"', { option: "Green" });

  await session.assert_count({ role: "listitem", within: 'list "Teas"' }, { equals: green.length });
  const listed = await session.eval((list: { innerText: string }) => list.innerText, { target: 'list "Teas"' });
  for (const { name } of green) expect(listed).toContain(name);
});

test("a wrong password is refused", async ({ session, vars }) => {
  await session.navigate("/account");
  await session.fill('label "Email"', { text: "customer@shop.test" });
  await session.fill('label "Password"', { text: `not-${String(vars.password)}` });
  await session.click('button "Sign in"');
  await session.assert_text("alert", { contains: "do not match" });
});

test.describe("signed in", () => {
  test.override({ login: "customer", users: { staff: "editor" } });

  test("each user sees their own account", async ({ session }) => {
    await session.navigate("/account");
    await session.navigate("/account", { as: "staff" });
    await session.assert_text('testid "email"', { equals: "customer@shop.test" });
    await session.assert_text('testid "email"', { equals: "editor@shop.test", as: "staff" });
  });
});
