import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../support/sample.ts";
import { load, steps } from "./harness.ts";

const loadTable = (content: string | Uint8Array, name = "_rows.csv") =>
  load({ "ship.yaml": `each: ${name}\n${steps("set: {a: 1}")}`, [name]: content });

const ROWS = [
  { city: "Köln", zip: "00420" },
  { city: "Washington; DC, US", zip: "1.10" },
];

test.each<[string, string | Uint8Array, string?]>([
  ["commas", 'city,zip\nKöln,00420\n"Washington; DC, US",1.10'],
  ["semicolons, a BOM and blank lines", '\uFEFF\r\ncity;zip\r\nKöln;00420\r\n\r\n;\r\n"Washington; DC, US";1.10\r\n'],
  [
    "Excel's Unicode text",
    Buffer.from("\uFEFFcity\tzip\r\nKöln\t00420\r\nWashington; DC, US\t1.10\r\n", "utf16le"),
    "_rows.txt",
  ],
  ["Windows-1252 and empty columns", Buffer.from('city,zip,,\nKöln,00420,,\n"Washington; DC, US",1.10,,\n', "latin1")],
  ["a sep= line", "sep=|\ncity|zip\nKöln|00420\nWashington; DC, US|1.10\n"],
  ["spaces after commas", 'city, zip\nKöln, 00420 \n"Washington; DC, US", "1.10"\n'],
  ["YAML", "- {city: Köln, zip: 00420}\n- {city: 'Washington; DC, US', zip: 1.10}", "_rows.yaml"],
  ["JSON", '[{"city": "Köln", "zip": "00420"}, {"city": "Washington; DC, US", "zip": 1.10},]', "_rows.json"],
])("a table with %s gives one test per row", async (_, content, name) => {
  const { playbooks, errors } = await loadTable(content, name);
  expect(errors).toEqual([]);
  expect(playbooks.map(({ name, row }) => [name, row])).toEqual(
    ROWS.map((values, index) => [`ship [${values.city}]`, { index, values }]),
  );
});

test("a row is named by its first column, unless that is secret", async () => {
  const name = async (table: string) => (await loadTable(table)).playbooks[0]!.name;
  expect(await name("plan,2026\nteam,12")).toBe("ship [team]");
  expect(await name("password,ok\nabc,no")).toBe("ship [[redacted]]");
});

test.each([
  ["a,b\n1,2,3", 2, "no column name"],
  ["Orders,\na,b\n1,2", 2, "no title"],
  ["a,b\n1,2\nTotal", 3, "1 cell"],
  ["Orders\na;b\n1;2", 2, "no title"],
  ["a,a\n1,2", 1, "two columns"],
  ['a,b\n1,2\n"3,4\n5,6', 3, "never closed"],
  ["a,b\n", 1, "no rows"],
])("%j is refused", async (table, line, words) => {
  const [error] = (await loadTable(table)).errors;
  expect(`${error!.message} ${error!.hint}`).toContain(words);
  expect(error!.position!.line).toBe(line);
});

test("any cells survive a spreadsheet's quoting", async () => {
  const cell = fc.array(fc.constantFrom(...'a1 ,;\t"\né')).map((parts) => parts.join(""));
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 4 }),
      fc.constantFrom(",", ";", "\t"),
      async (rows, delimiter) => {
        const save = (text: string) =>
          text.includes(delimiter) || /["\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
        const table = [["n", "a", "b"], ...rows.map((row) => ["x", ...row])]
          .map((row) => row.map(save).join(delimiter))
          .join("\r\n");
        expect((await loadTable(table)).playbooks.map(({ row }) => [row!.values.a, row!.values.b])).toEqual(rows);
      },
    ),
    seeded(100),
  );
});
