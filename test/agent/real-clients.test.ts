import { Ajv } from "ajv";
import { decode } from "jpeg-js";
import { describe, expect, test } from "vitest";
import { createBrowserManager, createBrowserTools } from "../../agent/embedding/manager.ts";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import { stepFromModel } from "../../dsl/step/from-model.ts";
import { defineVerb } from "../../dsl/step/verb.ts";
import { createRegistry } from "../../project/verbs.ts";
import { project } from "../support/cli.ts";
import { connectMcp } from "../support/mcp.ts";
import { serve } from "../support/site.ts";

const site = await serve({
  "/": `<input aria-label=Town value=Rome oninput="saw('town ' + value)">
    <select aria-label=Size onchange="saw('size ' + value)"><option>S<option>L<option value="">Any</select>`,
  "/noise": `<body style="margin:0"><canvas id=c width=1200 height=900></canvas><script>
    const pen = c.getContext("2d"), dots = pen.createImageData(1200, 900);
    dots.data.forEach((_, at) => (dots.data[at] = at % 4 === 3 ? 255 : Math.random() * 255));
    pen.putImageData(dots, 0, 0); pen.fillStyle = "red"; pen.fillRect(0, 0, 200, 200)</script>`,
  "/long": `<p style="height:9000px">Terms`,
});
const cwd = project({ "greet.yaml": "steps:\n  - assert_that: ${who}\n    equals: Ada" });
const env = { SNAPREF_HOME: project(), SNAPREF_CHROME: (await resolveRuntime()).path };
const flags = ["--allow-drive", "--allow-host-read", "--base-url", site.origin];
const { client, call, use } = await connectMcp(flags, { cwd, env });

interface Schema {
  type?: unknown;
  items?: Schema;
  properties?: Record<string, Schema>;
}
const levels = (schema: Schema, path: string): [string, Schema][] => [
  [path, schema],
  ...Object.entries({ ...schema.properties, ...(schema.items && { "[]": schema.items }) }).flatMap(([key, part]) =>
    levels(part, `${path}.${key}`),
  ),
];
/** What OpenAI's strict mode asks of a schema: every map is closed, and all of its keys are required. */
function strict(schema: Schema): Schema {
  const copy = structuredClone(schema);
  for (const [, level] of levels(copy, "").filter(([, { type }]) => type === "object"))
    Object.assign(level, { additionalProperties: false, required: Object.keys(level.properties ?? {}) });
  return copy;
}
const tools = [
  ...(await client.listTools()).tools,
  ...createBrowserTools(createBrowserManager({ allowOrigins: [site.origin] })),
];

describe("schemas", () => {
  test("every level has one type, every list its items, and every inner map a key", () => {
    const all = tools.flatMap(({ name, inputSchema }) => levels(inputSchema as Schema, name).slice(1));
    const isFaulty = ({ type, items, properties = {} }: Schema) =>
      typeof type !== "string" || (type === "array" && !items) || (type === "object" && !Object.keys(properties)[0]);
    expect(all.map(([path]) => path)).toContain("browser_eval.args");
    expect(all.filter(([, level]) => isFaulty(level))).toEqual([]);
  });

  test("steps can be written before and after a strict conversion", async () => {
    const step = { fill: 'label "Town"', text: "Oslo" };
    const wrapped = [{ as_json: JSON.stringify(step) }];
    for (const { inputSchema } of tools.filter(({ name }) => name === "browser_act")) {
      const { steps } = (inputSchema as Schema).properties!;
      expect([new Ajv().validate(steps!, [step]), new Ajv().validate(strict(steps!), wrapped)]).toEqual([true, true]);
    }
    site.seen.length = 0;
    await use("act", { steps: ['{"navigate": "/", "reload": true}', ...wrapped, { as_json: '"reload"' }] });
    expect(site.seen).toEqual(["town Oslo"]);
    expect(await use("eval", { js: "args[1]", args: { as_json: "[1, 2]" } })).toBe("2");
    await use("script_run", { file: "greet.yaml", vars: { as_json: '{"who": "Ada"}' }, max_steps: "" });
    const { text } = await call("act", { steps: [{ as_json: '{"fill": "#a", "text": hunter2}' }] });
    expect(text).toMatch(/^usage: as_json is not valid JSON/);
    expect(text).not.toContain("hunter2");
  });
});

describe("empty arguments", () => {
  test("mean none, except where they clear a field or choose an option", async () => {
    await use("navigate", { url: "/", reload: true, status: [], wait_until: "", session: [] });
    site.seen.length = 0;
    const blank = { within: "", settle: "", roles: [], role: "", filter: "", format: "", max: "" };
    expect(await use("snapshot", blank)).toMatch(/^textbox "Town"/m);
    await use("type", { target: 'label "Town"', text: "", delay: "", ref: "", selector: [] });
    await use("select", { target: 'label "Size"', option: "L", value: "", label: "" });
    await use("select", { target: 'label "Size"', option: [], value: "" });
    await use("act", { steps: [{ select: 'label "Size"', option: "", value: "S", timeout: "", capture: "" }] });
    await use("click", { target: 'label "Town"', position: { x: null, y: null }, modifiers: "" });
    expect(site.seen).toEqual(["town ", "size L", "size ", "size S"]);
    expect(await use("eval", { js: "JSON.stringify(args)", args: [] })).toBe("[]");
    expect((await call("press", { key: "" })).isError).toBe(true);
  });

  const tag = defineVerb({
    name: "tag",
    summary: "Tag.",
    fields: { names: { type: "array", items: { type: "string" } }, why: { type: "string" }, n: { type: "number" } },
    run() {},
  });
  test.each([
    [{ screenshot: "", mask: [] }, { verb: "screenshot" }],
    [{ snapshot: { within: "", max: 5 } }, { snapshot: { max: 5 } }],
    [{ back: "", when: "" }, { verb: "back" }],
    [{ retry: [{ click: "a", position: {} }] }, { retry: [{ click: "a" }] }],
    [
      { request: "/", json: { a: "" }, body: "" },
      { request: "/", json: { a: "" } },
    ],
    [
      { click: "", selector: "a" },
      { verb: "click", selector: "a" },
    ],
    [
      { tag: [], why: "", n: "" },
      { tag: [], why: "" },
    ],
    ...[
      { assert_value: "a", equals: "" },
      { dialog: "accept", text: "" },
      { select: "a", option: [] },
      { set: { a: "" } },
      { click: "a", when: { value: "", equals: "" } },
      { assert_that: [], equals: [] },
    ].map((step) => [step, step]),
  ])("the step %j", (written, meant) => {
    expect(stepFromModel(written, createRegistry([tag]))).toEqual(meant);
  });
});

describe("pictures", () => {
  test("share a reply of under a million characters, and still show the page", async () => {
    const { content, text } = await call("act", { steps: [{ navigate: "/noise" }, "screenshot", "screenshot"] });
    expect(JSON.stringify(content).length).toBeLessThan(1_000_000);
    const images = content.filter((part) => part.type === "image");
    expect(images.map(({ mimeType }) => mimeType)).toEqual(["image/jpeg", "image/jpeg"]);
    const { width, height, data } = decode(Buffer.from(images[0]!.data, "base64"));
    expect(text).toContain(`shrunk to ${width}x${height}`);
    expect([...data.subarray(0, 3)].map((value) => Math.round(value / 255))).toEqual([1, 0, 0]);
  });

  test("one that is too long to read says to ask for the viewport", async () => {
    await use("navigate", { url: "/long" });
    expect(await use("screenshot", { path: "" })).toContain("screenshot_mode: viewport");
    expect(await use("screenshot", { screenshot_mode: "viewport" })).not.toContain("too long");
  });
});
