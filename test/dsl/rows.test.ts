import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../support/sample.ts";
import { type Files, load, steps } from "./harness.ts";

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
  ["a title and a blank line", 'Cities, by post code\n\ncity;zip\nKöln;00420\n"Washington; DC, US";1.10'],
  ["two titles as a spreadsheet saves them", 'Cities,\nMay 2030,\ncity,zip\nKöln,00420\n"Washington; DC, US",1.10'],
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
  ["name\nDoe, Jo\nRoe, Al", 2, "if it is a title"],
  ["Orders\n\nAda,1\nBob,2", 3, "if it is a title"],
  ["a,b\n1,2\nTotal", 3, "1 cell"],
  ["Orders\na;b\nx;y", 2, "if it is a title"],
  ["```csv\na,b\n1,2\n```", 1, "Markdown fence"],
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

const firstRow = async (table: string, used = "") => {
  const { playbooks, errors } = await load({
    "a.yaml": `each: _t.csv\n${steps(`set: {a: "${used}"}`)}`,
    "_t.csv": table,
  });
  return errors[0]?.message ?? playbooks[0]!.row!.values;
};

test.each([
  ["name;price, EUR\nAda;1,50", { name: "Ada", "price, EUR": "1,50" }],
  ["name;price, EUR, net\nAda;1,50, x", { name: "Ada", "price, EUR, net": "1,50, x" }],
  ["name\ta,b,c\nAda\t1,2,3", { name: "Ada", "a,b,c": "1,2,3" }],
  ['name,"a;b"\nAda,"1;2"', { name: "Ada", "a;b": "1;2" }],
  ["name,a;b,c\nAda,1;2,3", { name: "Ada", "a;b": "1;2", c: "3" }],
  ["name,city\n\nAda,Rome\nBob,Oslo", { name: "Ada", city: "Rome" }],
  ["name\nA;B\nC", { name: "A;B" }],
])("the header of %j is found", async (table, row) => {
  expect(await firstRow(table)).toEqual(row);
});

test("the variables that the playbook uses tell a title from a header", async () => {
  for (const title of ["Orders\n", "Orders, May\n\n", "Exported:,today\n,\n"])
    expect(await firstRow(`${title}name,city\nAda,Rome`, "${name}")).toEqual({ name: "Ada", city: "Rome" });
  expect(await firstRow("Orders\n\nname\nAda", "${name}")).toEqual({ name: "Ada" });
  expect(await firstRow("name\n\nDoe,Jo\nRoe,Al", "${name}")).toContain("no column name");
  expect(await firstRow("field,value\nmail,x\nname,y", "${mail}${value}")).toEqual({ field: "mail", value: "x" });
});

const USES_NAME = steps("navigate: /${name}");
const reading = async (playbook: Files, table: string) => {
  const { playbooks, errors } = await load({ ...playbook, "_t.csv": table });
  expect(errors).toEqual([]);
  return { rows: playbooks.map(({ row }) => row!.values), warnings: playbooks[0]!.warnings ?? [] };
};

test.for([
  ["Prices, May 2026\nname,price\nTea,1", { name: "Tea", price: "1" }],
  ["Exported by,Bob,today\nname,price\nTea,1", { name: "Tea", price: "1" }],
  ["Title;x\nname;price\nTea;1", { name: "Tea", price: "1" }],
  ["Teas\nname\nTea", { name: "Tea" }],
] as const)("a name that only %j can give marks its header", async ([table, row]) => {
  const playbooks: Files[] = [
    { "a.yaml": `each: _t.csv\n${USES_NAME}` },
    { "a.yaml": `each: _t.csv\n${steps("include: _f.yaml")}`, "_f.yaml": USES_NAME },
    { "a.yaml": `each: _t.csv\nvars: { title: "a \${name}" }\n${steps("back")}` },
    { "a.star": 'playbook(each = "_t.csv")\nprint(params["name"])' },
    {
      "a.star": 'load("_m.star", "f")\nplaybook(each = "_t.csv")\nf()',
      "_m.star": "def f():\n  print(params['name'])",
    },
  ];
  for (const playbook of playbooks) expect(await reading(playbook, table)).toEqual({ rows: [row], warnings: [] });
});

test.for<Files>([
  { "a.yaml": `each: _t.csv\nvars: { name: Ada }\n${USES_NAME}` },
  { "a.yaml": `each: _t.csv\n${steps("set: { name: Ada }", "navigate: /${name}")}` },
  { "a.yaml": `each: _t.csv\n${steps("{ text: h1, capture: name }", "navigate: /${name}")}` },
  { "a.yaml": `each: _t.csv\n${steps("{ include: _f.yaml, with: { name: Ada } }")}`, "_f.yaml": USES_NAME },
  { "a.star": 'playbook(each = "_t.csv")\nprint(params.get("name"))' },
])("%j can do without the column, so the first line stays the header, with a warning", async (playbook) => {
  const { rows, warnings } = await reading(playbook, "field,value\nname,x\nmail,y");
  expect(rows.map(({ field }) => field)).toEqual(["name", "mail"]);
  expect(warnings).toMatchObject([{ message: expect.stringContaining('line 2 has "name"'), position: { line: 1 } }]);
});

test.each<[string, (items: number) => string, string, number]>([
  ["_t.yaml", (n) => `# rows\n---\n${"- a: |\n    - text\n  b:\n  - 1\n".repeat(n)}`, "rows", 15],
  ["_t.yaml", (n) => `[\n${"{a: [1, 2]},\n".repeat(n)}]`, "rows", 5],
  ["_t.json", (n) => `[\n${'{"a": [1, 2, 3, 4]},\n'.repeat(n)}]`, "rows", 5],
  ["a.yaml", (n) => `vars:\n  steps: [1, 2, 3, 4]\nsteps:\n${"- back\n".repeat(n)}teardown:\n- back\n`, "steps", 7],
  ["a.yaml", (n) => `steps: [back]\n"each": [ # a, b\n${` {a: it's, b: "}, ", c: '], '},\n`.repeat(n)} ]`, "rows", 6],
  ["a.json", (n) => `{"tags": ["a", "b", "c", "d"], "steps": [\n${'"back",\n'.repeat(n)}]}`, "steps", 5],
])("%s is refused at the first item too many, before the rest is parsed (%#)", async (name, write, items, line) => {
  const playbook = name.startsWith("_") ? { "a.yaml": `each: ${name}\nsteps: [back]` } : {};
  const errorsOf = async (text: string) =>
    (await load({ ...playbook, [name]: text }, { maxRows: 3, maxSteps: 3 })).errors;
  expect(await errorsOf(write(3))).toEqual([]);
  expect(await errorsOf(`${write(9)}\n}: ]`)).toMatchObject([
    { message: expect.stringContaining(`4 ${items} up to here`), position: { line } },
  ]);
});

const PADDING = `# ${"x".repeat(300_000)}\n`;

test.for([
  ["_t.yaml", "rows:\n  - {a: 1}", "no rows"],
  ["_t.yaml", "first: {a: 1}", "no rows"],
  ["_t.yaml", "{ rows: [{a: 1}] }", "no rows"],
  ["_t.yaml", "- [1, 2]", "must be a map"],
  ["a.yaml", "rows:\n  - {a: 1}", "no steps"],
  ["a.yaml", "each: { rows: [{a: 1}] }\nsteps: [back]", "no rows"],
])("a large %s that starts with %j is refused before the rest is parsed", async ([name, start, words]) => {
  const { errors } = await load({ "a.yaml": "each: _t.yaml\nsteps: [back]", [name!]: `${PADDING}${start}\n}: ]` });
  expect(errors).toMatchObject([{ message: expect.stringContaining(words!), position: { line: 2 } }]);
});

test.for(["- a: 1", "%YAML 1.2\n--- !!seq\n-\n  a: 1", "&all [{a: 1}]", "  - &first {a: 1}"])(
  "a large table written as %j is read",
  async (table) => {
    const { playbooks } = await loadTable(PADDING + table, "_t.yaml");
    expect(playbooks.map(({ row }) => row!.values)).toEqual([{ a: 1 }]);
  },
);

test("a large JSON table is refused at once if it is a map, and may start with a comment", async () => {
  const padding = " ".repeat(300_000);
  expect((await loadTable(`${padding}{"rows": [}`, "_t.json")).errors[0]!.message).toContain("no rows");
  expect((await loadTable(`${padding}// rows\n[{"a": 1}]`, "_t.json")).playbooks).toHaveLength(1);
});

test("a JSON table that was pasted with its Markdown fence says so", async () => {
  const { errors } = await loadTable('```json\n[{"a": 1}]\n```', "_rows.json");
  expect(errors[0]!.hint).toBe("remove the Markdown fence");
});
