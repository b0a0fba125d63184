import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { namesForHost } from "../../skills/find.ts";
import { ownHome } from "../sessions/home.ts";
import { serve } from "../support/site.ts";

const site = await serve({
  "/": `<html lang=en><title>Sencha</title><meta name=description content="A green tea"><link rel=canonical href=/tea>
    <nav><a href=/basket>Basket</a><a href="javascript:void 0">Menu</a></nav>
    <main><h1 hidden>Old</h1><h1>Sencha</h1><li>Grassy</li><li>Bright</li></main>
    <input id=amount value=2><input id=pin type=password value=hunter22><div id=host></div>
    <script>setTimeout(() => host.attachShadow({ mode: "open" }).innerHTML = "<b class=price>9.50</b>", 200)</script>`,
});
const selectors = `selectors:
  - { field: name, selector: h1, required: true }
  - { field: price, selector: .price, required: yes }
  - { field: notes, selector: li, all: true }
  - { field: summary, selector: "meta[name=description]" }
  - { field: basket, selector: link "Basket", attribute: href }
  - { field: amount, selector: "#amount" }
  - { field: pin, selector: "#pin" }
  - { field: 404, selector: .gone }
`;
const { cwd, env, run, json } = ownHome({
  "skills/localhost/selectors.yaml": `\ufeff${selectors.replaceAll("\n", "\r\n")}`,
  "skills/localhost/extract.js": "// One expression.\n{ order: [...order, await Promise.resolve('extract')] }; // done",
  "skills/_helpers/b.js": "order.push('b') // no semicolon",
  "skills/_helpers/a.js": "const order = ['a']",
  "skills/localhost/_helpers/a.js": "[1].forEach(() => order.push('own'))",
  "skills/strict/selectors.yaml": "selectors:\n  - { field: stock, selector: .stock, required: true }",
  "skills/typo/selectors.yaml": "selectors:\n  - { field: a, selecter: h1 }",
  "skills/twice/selectors.yaml": "selectors:\n  - { field: a, selector: h1 }\n  - { field: a, selector: h2 }",
  "skills/bad-css/selectors.yaml": "selectors:\n  - { field: a, selector: 'h1 >> ' }",
  "skills/bad-code/extract.js": "({\n  a: 1\n  b: 2\n})",
  "skills/throws/extract.js": "document.querySelector('.gone').id",
  "skills/text/extract.js": "'a;//b'",
  "skills/empty/notes.txt": "",
});
env.SNAPREF_SKILLS = path.join(cwd, "skills");

beforeAll(async () => {
  await json("open", "desk");
  await json("exec", "desk", "navigate", site.origin);
});

test("the host's skill gives selected and computed fields, once the required ones show", async () => {
  expect(await json("skill", site.other)).toEqual({
    domain: "localhost",
    url: `${site.other}/`,
    fields: {
      name: "Sencha",
      price: "9.50",
      notes: ["Grassy", "Bright"],
      summary: "A green tea",
      basket: "/basket",
      amount: "2",
      pin: "[redacted]",
      404: null,
      order: ["a", "b", "own", "extract"],
    },
  });
});

test("a host with no skill gets the generic one, and is told", async () => {
  const { stdout, stderr } = await run("skill", "--session", "desk");
  expect(stderr).toContain('has no skill for "127.0.0.1"');
  expect(JSON.parse(stdout).fields).toEqual({
    title: "Sencha",
    description: "A green tea",
    canonical_url: `${site.origin}/tea`,
    image: "",
    language: "en",
    headings: [{ level: 1, text: "Sencha" }],
    links: [{ text: "Basket", url: `${site.origin}/basket` }],
    structured_data: [],
    text: "Sencha\nGrassy\nBright",
  });
});

test("a result that is no object is the field value, and a semicolon in a text is kept", async () => {
  expect((await json("skill", "--session", "desk", "--name", "text")).fields).toEqual({ value: "a;//b" });
});

test.each([
  ["strict", 1, /selector: .*selectors.yaml:2:31: the required field "stock" is missing: .stock matches nothing/],
  ["typo", 2, /selectors.yaml:2:17: .*\nhint: did you mean selector\?/],
  ["twice", 2, /selectors.yaml:3:14: the field "a" is listed twice/],
  ["bad-css", 2, /selectors.yaml:2:27: .*not valid CSS/],
  ["bad-code", 2, /extract.js:3:1: the JavaScript is not valid/],
  ["throws", 1, /product: the JavaScript threw TypeError[^]*the code is in .*extract.js/],
  ["empty", 2, /give it a selectors.yaml or an extract.js/],
  ["../skills/strict", 2, /there is no skill named/],
])("the skill %s is explained", async (name, code, stderr) => {
  expect(await run("skill", "--session", "desk", "--name", name, "--wait-for", "100ms")).toMatchObject({
    code,
    stderr: expect.stringMatching(stderr),
  });
});

test.each([
  ["www.Example.com.", ["www.example.com", "example.com", "example"]],
  ["jobs.lever.co", ["jobs.lever.co", "lever.co", "lever", "jobs"]],
  ["10.0.0.1", ["10.0.0.1"]],
])("the skill for %s is one of %j", (host, names) => {
  expect(namesForHost(host)).toEqual(names);
});
