// What a model is told while it explores a page: failed requests, ambiguous targets, dialogs and lasting targets.
import { beforeAll, expect, test } from "vitest";
import { project } from "../support/cli.ts";
import { connectMcp, refsOf } from "../support/mcp.ts";
import { serve } from "../support/site.ts";

const [COOKIE, BEARER, PASSWORD, ISSUED] = ["crumb-of-ada", "bearer-5512-xyz", "p4ss", "issued-9983-abc"];
const PAGE = `<button onclick="fetch('/late').then(() => saw('answered'))" id=late>Later</button>
  <button onclick="save()">Save</button><button onclick="edit.showModal()">Edit</button><dialog id=edit aria-label=Order></dialog>
  <ul><li>Tea <button onclick="saw('tea')">Drop</button><li>Rum <button onclick="saw('rum')">Drop</button></ul>
  <button id=old>Next</button><button onclick="turn()">Turn</button><svg width=200 height=40 tabindex=0></svg>
  <script>
    const post = (url, body) => fetch(url, { method: "POST", body, headers: { authorization: "Bearer ${BEARER}" } });
    async function save() {
      const form = new FormData();
      form.append("password", "${PASSWORD}");
      form.append("town", "Oslo");
      await post("/save", JSON.stringify({ town: "Oslo", password: "${PASSWORD}" }));
      await post("/save?as=form#top", "password=${PASSWORD}&town=Oslo");
      await post("/stream", form);
      await post("/long", "");
    }
    function turn() {
      old.insertAdjacentHTML("afterend", "<button onclick=saw('new')>Next</button>");
      old.animate({ opacity: 0 }, 900).onfinish = () => old.remove();
    }
  </script>`;

let site: Awaited<ReturnType<typeof serve>>;
let mcp: Awaited<ReturnType<typeof connectMcp>>;
const act = (...steps: unknown[]) => mcp.use("act", { steps });
const open = async (path = "/") => (await mcp.use("navigate", { url: site.origin + path }), site.seen.splice(0));

beforeAll(async () => {
  site = await serve({
    "/": ({ html }) => html(PAGE, 200, { "set-cookie": `who=${COOKIE}; HttpOnly` }),
    "/late": async ({ json, sees }) => (await sees("release"), json({}, 503)),
    "/save": ({ json, request: { headers } }) =>
      json({ error: "no column rev", echo: [headers.cookie, headers.authorization], token: ISSUED }, 500),
    "/stream": ({ response }) =>
      response.end(`data: {"access_token": "${ISSUED}"}\n\ndata: {"done": "yes\u2028\u0085"}\n`),
    "/long": ({ response }) => response.end("x".repeat(50_000)),
  });
  mcp = await connectMcp(["--allow-drive"], { cwd: project() });
});

test("a request that fails between two calls is told once, and never inside JSON", async () => {
  await open();
  await act({ eval: "late.click()", wait_for_work: false });
  await fetch(`${site.origin}/saw`, { method: "POST", body: "release" });
  await site.sees("answered");
  expect(JSON.parse(await mcp.use("snapshot", { format: "json" })).elements).not.toEqual([]);
  expect(await mcp.use("snapshot")).toContain(`failed request 503 "GET ${site.origin}/late"`);
  expect(await mcp.use("snapshot")).not.toContain("failed request");
});

test("requests shows bodies and no credentials, and an export leaves it out", async () => {
  await open();
  const reply = await mcp.use("click", { target: 'button "Save"' });
  expect(reply).toContain(`failed request 500 "POST ${site.origin}/save"`);
  expect(reply).not.toContain("console error");
  const text = await act({ requests: "**", method: "post", max: 4 });
  for (const secret of [COOKIE, BEARER, PASSWORD, ISSUED]) expect(text).not.toContain(secret);
  expect(text).not.toMatch(/[\u2028\u0085]/);
  const [json, form, stream, long] = JSON.parse(text.split("\n")[0]!);
  expect(json).toMatchObject({ method: "POST", status: 500, body: '{"town":"Oslo","password":"[redacted]"}' });
  expect(json.answer).toContain("no column rev");
  expect(form.body).toBe("password=[redacted]&town=Oslo");
  expect([stream.body, stream.answer]).toEqual([expect.stringContaining("Oslo"), expect.stringContaining("yes")]);
  expect(long.answer).toBe(`${"x".repeat(2000)}… 48000 more`);
  expect(await act({ requests: "**/s*", method: "POST", failed: false })).not.toContain("/save");
  const unseen = await mcp.call("act", { steps: [{ requests: "**/long", pick: "0.answer", not_contains: "y" }] });
  expect(unseen.text).toContain("over its length limit");
  expect(await mcp.use("export")).not.toMatch(/requests: "?\*\*"?$/m);
});

test("requests needs the drive grant", async () => {
  const reader = await connectMcp([], { cwd: project() });
  expect((await reader.call("act", { steps: [{ requests: "**" }] })).text).toContain("driving disabled");
});

test("an ambiguous target fails without its timeout, and its refs work", async () => {
  await open();
  const { isError, text } = await mcp.call("act", { steps: [{ click: 'button "Drop"', timeout: "1h" }] });
  expect([isError, text]).toEqual([true, expect.stringContaining("matches 2 elements")]);
  const [, rum] = refsOf(text, 'button "Drop"');
  const target = JSON.parse(await act({ target_for: rum }));
  expect(target).toEqual({
    role: "button",
    name: "Drop",
    within: { role: "listitem", has_text: expect.stringContaining("Rum") },
  });
  await act({ click: rum }, { click: target });
  expect(site.seen).toEqual(["rum", "rum"]);
});

test("a line whose state is not so fails, and names that state", async () => {
  await open();
  const { text } = await mcp.call("act", { steps: [{ click: 'button "Save" pressed', timeout: "200ms" }] });
  expect(text).toContain("`pressed` rules out these");
});

test("a twin that is fading out is waited for", async () => {
  await open();
  await act({ click: 'button "Turn"' }, { click: 'button "Next"' });
  expect(site.seen).toEqual(["new"]);
});

test("a dialog element is not worded like the browser's own", async () => {
  await open();
  const reply = await mcp.use("click", { target: 'button "Edit"' });
  expect(reply).toContain('the page shows a panel "Order"');
  expect(reply).not.toContain("dialog");
  expect(await mcp.use("snapshot")).toContain('dialog "Order" in-page');
  await act({ assert_visible: 'dialog "Order" in-page' });
  expect((await mcp.call("act", { steps: [{ dialog: "accept", timeout: "50ms" }] })).text).toContain(
    "click its button",
  );
});

test("a canvas keeps its ref while nodes are drawn on it, and target_for refuses a stale ref", async () => {
  await open();
  const snapshot = await mcp.use("snapshot");
  await act({
    eval: `document.querySelector("svg").innerHTML = '<g cursor=move><text y=20>start</text></g>'; late.textContent = "Now"`,
  });
  await act({ hover: refsOf(snapshot, 'generic ""')[0] });
  const { text } = await mcp.call("act", { steps: [{ target_for: refsOf(snapshot, 'button "Later"')[0] }] });
  expect(text).toContain("stale snapshot ref");
});
