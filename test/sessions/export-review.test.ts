// What a reviewer of an export looks for: targets that last, and no step that does nothing.
import { beforeEach, expect, test } from "vitest";
import { parse } from "yaml";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import { basisOfCss, isLastingClass, lastingOf } from "../../browser/targets/lasting.ts";
import { project, snapref, writeFiles } from "../support/cli.ts";
import { connectMcp, refsOf } from "../support/mcp.ts";
import { serve } from "../support/site.ts";

/** Each load has other generated names, and `turn` puts the lists in another order. */
function board(turn: <T>(items: T[]) => T[], load: string): string {
  const each = <T>(items: T[], html: (item: T, at: number) => string) => `<p>${turn(items).map(html).join("")}</p>`;
  const box = (says: string | number, attributes: string, inside = "") =>
    `<span id="e${load}${says}" onclick="saw('${says}')" ${attributes}>${inside}</span>`;
  return `<style>span, b, u { display: inline-block; width: 30px; height: 30px } i { padding: 4px }</style>
    ${each(["inject", "debug"], (kind, at) => box(kind, `data-index=${at} class="css-${load}${at}" data-kind=${kind}`))}
    ${each(["pen", "bin"], (icon, at) => box(icon, `class="${at ? "last" : "first"}"`, `<i class="icon-${icon}"></i>`))}
    ${each([1041, 1042], (order) => box(order, `data-order=${order}`))}
    ${each(["todo", "done"], (lane) => `<u data-lane=${lane}><b onclick="saw('${lane}')"></b></u>`)}
    ${each(["Tick", "Tock"], (name) => box(name, "class=node", `<i>${name}</i>`))}<div onclick="">Tick</div>
    <div id=pair><div id="e${load}">${box("left", "")}${box("right", "")}</div></div>
    <button id=cart onclick="saw('cart')">Cart (${load})</button><button class=go onclick="saw('go')">Go</button>`;
}
const site = await serve({
  "/": `<h1 id=h>Tea</h1><input id=n value=Ada><script>n = 0; localStorage.mood = "calm"; ready = Promise.resolve(1);
    later = async () => { await 0; n++ }</script>`,
  "/lines": `<style>a { padding: 9px }</style><a href=# id=ember412 data-action=menu></a><a href=# id=help></a>
    <button><span aria-hidden=true>Close</span></button><button aria-pressed=true>Bold</button><input aria-label=Town value=Oslo>
    <ul><li tabindex=0>New<li tabindex=0>Old</ul><div onclick="">inject</div><svg id=chart>
    ${["inject", "debug"].map((name, at) => `<g cursor=move><text y=${20 + 40 * at}>${name}</text></g>`).join("")}</svg>`,
  "/order": `<h1>Order "7"</h1><input aria-label=Note oninput="saw(value)">`,
});
const [cwd, env] = [project(), { SNAPREF_HOME: project(), SNAPREF_CHROME: (await resolveRuntime()).path }];
const { call, use } = await connectMcp(["--allow-drive", "--allow-host-read", "--base-url", site.origin], { cwd, env });
beforeEach(async () => {
  await use("close");
  site.seen.length = 0;
});

test("an export finds the same elements after the page is rebuilt and reordered", async () => {
  site.routes["/board"] = board((items) => items, "4f9a1c7b");
  const given = [
    ...[1, 2, 3].map((line) => `p:nth-of-type(${line}) > span:nth-child(2)`),
    "u:last-child b",
    "#pair span + span",
    "#cart",
    "button.go",
    "#e4f9a1c7bTick",
  ];
  await use("act", { steps: [{ navigate: "/board" }, ...given.map((click) => ({ click }))] });
  const clicked = site.seen.splice(0);
  const yaml = await use("export");
  expect(yaml).toMatchInlineSnapshot(`
    "name: Exported session
    steps:
      - navigate: /board
      - click: span[data-kind="debug"]
      - click: span:has(i.icon-bin)
      # Found by a number. Check that it belongs to this element, and not to its place in a list.
      - click: span[data-order="1042"]
      - click: { css: b, within: 'u[data-lane="done"]' }
      # Found by position: only that tells it from its twins. Give it a name or a test id.
      - click: '#pair span + span'
      - click: '#cart'
      - click: button "Go"
      - click: { css: span.node, has_text: Tick }

    # This test has no assertion: it passes whenever its steps can run. Add an assert_ step.
    "
  `);
  site.routes["/board"] = board((items) => items.toReversed(), "0d3e8b2a");
  writeFiles(cwd, { "board.yaml": yaml });
  const run = await snapref(["run", "board.yaml", "--base-url", site.origin], { cwd, env });
  expect([run.code, site.seen]).toEqual([0, clicked]);
});

test("a snapshot's lines and refs are exported by name, and not by a state, a generated id or a position", async () => {
  await use("navigate", { url: "/lines" });
  const snapshot = await use("snapshot");
  const lines = ['link "" id="ember412"', 'link "" id="help"', 'button "Bold" pressed', 'textbox "Town" value="Oslo"'];
  const names = ['button "Close"', 'listitem "Old"', 'generic "debug"'];
  const refs = [...names, 'generic "inject"'].map((line) => refsOf(snapshot, line).at(-1));
  expect(await use("act", { steps: [{ target_for: refs[2] }] })).toBe('generic "debug"');
  await use("act", { steps: [...lines, ...refs].map((hover) => ({ hover })) });
  const targets = [
    'a[data-action="menu"]',
    'link "" id="help"',
    'button "Bold"',
    'textbox "Town"',
    ...names,
    { role: "generic", name: "inject", within: "#chart" },
  ];
  expect(parse(await use("export", { verify: true })).steps.slice(1)).toEqual(targets.map((hover) => ({ hover })));
});

test("names are told apart by whether somebody chose them", () => {
  const names = {
    stable: "main-menu saveButton oauth2client i18n-title core:show-help red-ui-header-button-deploy setup2fa e2eLogin",
    numbered: "row-3 invoice_1042 item7 /orders/12",
    generated: `:r1: «r2» radix-:R3a: _r_4_ ember412 mui-7 mat-input-0 react-select-2-input ui-id-3 v-0-1 kXhGtY
      9f3c2ab47d01e5f6 550e8400-e29b-41d4-a716-446655440000 field-x7k2p item-1735689600000 f1e2d3c4.b5a697`,
  };
  for (const [kind, list] of Object.entries(names))
    expect(list.split(/\s+/).filter((name) => lastingOf(name) !== kind)).toEqual([]);
  const classes = "card__title btn-primary Button_root__aBcDe css-qwerty sc-bdVaJa mt-2 hover:underline is-active odd";
  expect(classes.split(" ").filter(isLastingClass)).toEqual(["card__title", "btn-primary"]);
  const selectors = ['a[title="1 + 1:last-x"]', "#a .b", "ul > li.b", "#a ~ b", "[data-index='1']", "#\\39 f3c2ab4"];
  expect(selectors.map(basisOfCss)).toEqual(["numbered", "stable", "styling", "position", "position", "generated"]);
});

test("an eval is left out only if it changed nothing, and either way it runs once", async () => {
  await use("navigate", { url: "/" });
  const readings = {
    "document.body.querySelectorAll('*').length": "3",
    "() => [...document.querySelectorAll('h1')].map((one) => one.innerText)": '["Tea"]',
    "const field = document.getElementById('n'); return field.value + localStorage.getItem('mood')": "Adacalm",
    "[document.getElementById('none'), localStorage.getItem('none'), 'document.getElementById(']":
      '[null,null,"document.getElementById("]',
    "async () => [h.closest('body').tagName, h?.closest('p'), h.matches('h1'), 'await']": '["BODY",null,true,"await"]',
    "window.getComputedStyle(h).getPropertyValue('font-weight')": "700",
    "Object.keys(JSON.parse(JSON.stringify(h.getBoundingClientRect()))).join()":
      "x,y,width,height,top,right,bottom,left",
    "({ getItem: (key) => key }).getItem('own')": "own",
  };
  for (const [js, value] of Object.entries(readings)) expect(await use("eval", { js })).toBe(value);
  expect(await use("eval", { js: "element.id + args.mark", target: "h1", args: { mark: "!" } })).toBe("h!");
  const kept = [
    ...[
      "n++",
      "void later()",
      "void ready.then(() => n++)",
      "({ toJSON: () => n++ })",
      "({ then: (done) => done(n++) })",
      "() => { n++ }",
      "(async () => ({ then: () => n++ }))(); 1",
      "h.closest('body').append('')",
      "try { await (later()) } catch {}",
      "ready",
      "void setTimeout(() => {})",
      "document.getElementById('h').hidden = false",
      "localStorage.mood = 'calm'",
      "document.cookie = 'a=1'",
      "void fetch('/')",
      "var declared",
      "if (!document.body) throw new Error('no body')",
    ].map((js) => ({ eval: js })),
    { eval: "document.title", capture: "title" },
    { eval: "'snapref.read' in {}", equals: false },
    { eval: "n", poll: true },
    { eval: "n", equals: 8 },
  ];
  await use("act", { steps: kept });
  expect(parse(await use("export")).steps).toEqual([{ navigate: "/" }, ...kept]);
});

test("a script's variables reach later calls and the export, and its failure names the step", async () => {
  writeFiles(cwd, {
    "start.yaml": `vars: { who: Ada, pin: "8421" }\nsecrets: [pin]\nsteps:\n  - navigate: /order
  - { text: h1, capture: order }\n  - { fill: label "Note", text: "\${unique}" }`,
    "next.yaml": `steps:\n  - { fill: label "Note", text: "\${order}" }
  - { assert_text: h1, equals: Paid, timeout: 1ms, label: is paid }`,
  });
  await use("script_run", { file: "start.yaml" });
  await use("act", { steps: [{ fill: 'label "Note"', text: "${who} ${unique}" }, { wait: 'heading "${order}"' }] });
  expect(await use("act", { steps: [{ eval: "'${pin}'" }] })).toBe("[redacted]");
  const { text } = await call("script_run", { file: "next.yaml" });
  expect(text).toContain('failed: step 2 "is paid" (next.yaml:3): assert_text h1');
  expect(site.seen).toEqual([expect.stringMatching(/^u\w{11}$/), `Ada ${site.seen[0]}`, 'Order "7"']);
  expect(await use("export", { verify: true })).toMatch(/capture: order[^]*Ada \$\{unique\}[^]*text: \$\{order\}/);
});
