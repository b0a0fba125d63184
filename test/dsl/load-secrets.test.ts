import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULT_LIMITS } from "../../base/limits.ts";
import { Redactor } from "../../base/secrets/redactor.ts";
import { Variables } from "../../dsl/variables/variables.ts";
import { importConfig } from "../../project/config/import.ts";
import { readStorageState } from "../../project/logins/storage-state.ts";
import { project } from "../support/cli.ts";
import { seeded } from "../support/sample.ts";
import { load } from "./harness.ts";

const table = (name: string, content: string, more = "") => ({
  "a.yaml": `${more}each: ${name}\nsteps: [back]`,
  [name]: content,
});

test.each<Record<string, string>>([
  { "a.yaml": "vars:\n  password: *Zebra99\nsteps: [back]" },
  { "a.yaml": "vars:\n  passwords:\n  - ok\n  - !Zebra99\nsteps: [back]" },
  { "a.yaml": "secrets:\n  - door\nvars: {door: Zebra99,Zebra}\nsteps: [back]" },
  { "a.yaml": "vars:\n  token: |\n      first\n    Zebra99\nsteps: [back]" },
  { "a.yaml": 'steps:\n- fill: label "Password"\n  text: @Zebra99' },
  { "a.yaml": "steps:\n- {include: _f.yaml, with: {password: Zebra99}}", "_f.yaml": "- clik: a" },
  { "a.json": '{"vars": {"password": "Zebra\\99"}, "steps": ["back"]}' },
  { "a.json": '{"vars": {"passwords": [\n  "Zebra99" "Zebra98"\n]}}' },
  { "a.star": 'password = "Zebra99\n' },
  { "a.star": "password = Zebra99\n" },
  { "a.star": 'playbook(vars = {"api_key": "Zebra99"} oops)\n' },
  { "a.star": `fil('label "x"', password = "Zebra99")\n` },
  { "a.star": `fill('label "Password"', "Zebra99"))\n` },
  table("_t.csv", "user,password\nbob,a,Zebra99\n"),
  table("_t.csv", 'user;door\nbob;"Zebra99\n', "secrets: [door]\n"),
  table("_t.yaml", "- user: bob\n  password: &Zebra99\n"),
])("a load error quotes no secret of %j", async (files) => {
  const { errors } = await load(files);
  expect(errors).not.toEqual([]);
  expect(JSON.stringify(errors)).not.toContain("Zebra");
});

test("whatever signs a password holds, YAML's complaint quotes none of its words", async () => {
  const sign = fc.constantFrom("", ..."*&!@#%`\"'[]{}|>,:\\ ", ": ", " #", ", ");
  await fc.assert(
    fc.asyncProperty(sign, sign, sign, fc.boolean(), async (a, b, c, inBraces) => {
      const entry = `password: ${a}Zebra${b}Zulu7${c}`;
      const { errors } = await load({ "a.yaml": `vars:\n  ${inBraces ? `{${entry}}` : entry}\nsteps: [back]` });
      expect(JSON.stringify(errors)).not.toMatch(/Zebra|Zulu7/);
    }),
    seeded(300),
  );
});

test("the rest of the line is still shown", async () => {
  const sourceOf = async (files) => (await load(files)).errors[0]!.position!.source;
  expect(await sourceOf({ "a.yaml": "vars: {password: *Zebra99, user: adam}" })).toBe(
    "vars: {password: [redacted], user: adam}",
  );
  expect(await sourceOf({ "a.star": 'token = parms["token"]' })).toBe('token = parms["token"]');
  expect(await sourceOf(table("_t.csv", "user,city\nbob,a,b\n"))).toBe("bob,a,b");
});

test.each([
  'export default { vars: { password: "Zebra99" }, retries: "many" };',
  'export default { vars: { password: "Zebra99" "b" } };',
  'export default { secrets: ["door"],\n vars: { door: process.env.DOOR ?? "Zebra99" }, wokers: 1 };',
  'export default { webServer: { command: "PGPASSWORD=Zebra99 npm start" } };',
  'export default { baseUrl: "http://ada:Zebra99@shop.test", wokers: 1 };',
])("a config's error quotes no secret of %s", async (source) => {
  const error = await importConfig(path.join(project({ "c.mjs": source }), "c.mjs")).catch((thrown) => thrown);
  expect(error.details.position.source).toBeDefined();
  expect(JSON.stringify(error.toData())).not.toContain("Zebra");
});

test("credentials keep their password secret, but not their user or fetch's mode", () => {
  const redactor = new Redactor();
  Variables.create(redactor).define({
    credentials: { username: "standard", pass: "Zebra99" },
    init: { credentials: "include" },
  });
  expect(redactor.text("standard Zebra99 include")).toBe("standard [redacted] include");
});

test.each([
  ['{"cookies": [\n{"name": "a", "value": Zebra99}]}', "line 2 is not valid JSON"],
  ['{"cookies": [{"name": "a", "value": "Zebra99"}]}', "cookie 1 lacks a name, value or domain"],
])("a bad storageState file is placed and not quoted (%#)", (text, cause) => {
  const file = path.join(project({ "s.json": text }), "s.json");
  expect(() => readStorageState(file, DEFAULT_LIMITS)).toThrow(new RegExp(`is not a storageState file: ${cause}$`));
});
