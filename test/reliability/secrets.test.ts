// One secret, echoed by a page in each of its forms and across each place where a text is cut, reaches no output.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ownHome } from "../sessions/home.ts";
import { readReceipts, snapref } from "../support/cli.ts";
import { connectMcp, refsOf } from "../support/mcp.ts";
import { serve } from "../support/site.ts";
import { readEvents } from "../support/telemetry.ts";

const SECRET = 'Zq7Kx9&Wv4Nc1"Jm2Ld6<Yt8Gs0/Hp5Qw3+Rb3Vk7';
const FORMS = [
  SECRET,
  encodeURIComponent(SECRET),
  JSON.stringify(SECRET).slice(1, -1),
  SECRET.replace("&", "&amp;").replace('"', "&quot;").replace("<", "&lt;"),
  Buffer.from(SECRET).toString("base64"),
];
/** What a cut, or one more layer of escapes, would leave of any form. */
const TRACES = new RegExp([...SECRET.split(/\W/), ...FORMS.at(-1)!.match(/\w{8}/g)!].join("|"));
const CUTS = [60, 120, 160, 200, 300, 500, 1000, 2000, 3000, 10_000, 20_000];
const TEXTS = CUTS.flatMap((length) => FORMS.map((form) => `${".".repeat(length - 10)}${form}${".".repeat(100)}`));

const site = await serve({
  "/": `<meta charset=utf-8><label>Password <input type=password></label><button id=show>Show</button><main></main><script>
    const texts = ${JSON.stringify([...FORMS, ...TEXTS]).replaceAll("<", "\\u003c")};
    const add = (tag, textContent) => document.querySelector("main").appendChild(Object.assign(document.createElement(tag), { textContent }));
    show.onclick = async () => {
      document.title = texts.slice(0, 5).join(" ");
      history.replaceState(null, "", "/?q=" + texts[1] + "#" + texts[4]);
      for (const [index, text] of texts.entries()) {
        Object.assign(add("button", (index < 5 ? "" : index) + text), { id: "b" + index, className: "echo" }).style = "width: 60px; overflow: hidden";
        add("output", text).style = "display: block; height: 4px; overflow: hidden";
        console.error(text, { text });
        if (text.length < 1200) await fetch("/missing/" + encodeURIComponent(text));
      }
      add("h1", "Shown");
    };</script>`,
  "/fields": `<input id=cut maxlength=9><input id=upper oninput="value = value.toUpperCase()">`,
  "/echo": ({ json, body }) => json({ body, texts: TEXTS }, 500),
});

function expectNoTrace(outputs: Record<string, string>) {
  const around = new RegExp(`.{0,60}(${TRACES.source}).{0,20}`);
  const leaks = Object.entries(outputs).filter(([, text]) => TRACES.test(text));
  expect(leaks.map(([name, text]) => `${name}: ${around.exec(text)?.[0]}`)).toEqual([]);
}

test("every form, whole or cut, would be noticed", () => {
  for (const form of FORMS) expect(`...${form.slice(0, 8)}… 9 more`).toMatch(TRACES);
});

test("a run's terminal, receipts, reports, job summary and telemetry", async () => {
  const shown = `steps:\n  - navigate: /\n  - { fill: label "Password", text: "\${env.SHOP_PASSWORD}" }\n  - click: "#show"\n  - wait_text: Shown\n`;
  const readings = TEXTS.map((_, index) => `  - { text: "#b${index + FORMS.length}", capture: text${index} }\n`);
  const endings = {
    compared: `${readings.join("")}  - { console: {}, capture: logs }\n  - { snapshot: {}, capture: page }\n  - { text: main, equals: no, timeout: 1s }`,
    ambiguous: "  - { click: .echo, timeout: 1s }",
    thrown: '  - eval: "(() => { throw new Error(texts.slice(0, 30).join()); })()"',
    dialog: '  - eval: "void setTimeout(() => alert(texts[25]))"\n  - { dialog: accept, equals: no }',
    answered: '  - { request: /echo, method: POST, body: "${env.SHOP_PASSWORD}", pick: json, equals: no }',
  };
  const playbooks = Object.entries(endings).map(([name, steps]) => [`playbooks/${name}.yaml`, `${shown}${steps}\n`]);
  const { cwd, home, env } = ownHome(Object.fromEntries(playbooks));
  const [output, summary] = [path.join(cwd, "snapref-results"), path.join(cwd, "summary.md")];
  const { code, text } = await snapref(
    ["run", "--base-url", site.origin, "--reporter", "junit", "--reporter", "html"],
    {
      cwd,
      env: { ...env, SHOP_PASSWORD: SECRET, GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: summary },
    },
  );
  expect(code, text).toBe(1);
  const lastVerbs = readReceipts(output).map(({ steps }) => steps.find(({ ok }) => !ok).verb);
  expect(lastVerbs, text).toEqual(["click", "request", "text", "dialog", "eval"]);

  const read = (name: string) => fs.readFileSync(path.resolve(output, name), "utf8");
  const outputs = {
    terminal: text,
    receipts: JSON.stringify(readReceipts(output)),
    json: read("report.json"),
    junit: read("junit.xml"),
    html: read("report.html").replaceAll(/base64,[\w+/=]+/g, ""),
    summary: read(summary),
  };
  expectNoTrace({ ...outputs, telemetry: JSON.stringify(readEvents(home)) });
  expect(Object.entries(outputs).flatMap(([name, held]) => (held.includes("[redacted]") ? [] : name))).toEqual([]);
});

test("an agent's replies, its audit log and its export", async () => {
  const { cwd, env } = ownHome();
  const { call, use, audit } = await connectMcp(["--allow-drive", "--base-url", site.origin], { cwd, env });
  await use("navigate", { url: "/" });
  const replies: Record<string, string> = {
    typed: await use("type", { target: 'label "Password"', text: SECRET }),
    shown: await use("act", { steps: [{ click: "#show" }, { wait_text: "Shown" }] }),
    snapshot: await use("snapshot"),
  };
  const echoes = refsOf(replies.snapshot!, "button").slice(1, 1 + 3 * FORMS.length);
  expect(echoes).toHaveLength(3 * FORMS.length);
  replies.clicked = await use("act", { steps: echoes.map((ref) => ({ click: ref })) });
  replies.text = await use("text", { target: "main" });
  replies.console = await use("console");
  replies.failed = (await call("act", { steps: [{ click: ".echo", timeout: "1s" }] })).text;
  replies.export = await use("export");
  expect(replies.export).toContain("${env.TEST_PASSWORD}");
  expectNoTrace({ ...replies, audit: JSON.stringify(audit()) });
});

test("what a field makes of a secret", async () => {
  const playbook = (steps: string) => `vars: {token: "\${env.WORD}"}\nsteps:\n- navigate: /fields\n${steps}`;
  const { cwd, env } = ownHome({
    "playbooks/cut.yaml": playbook('- {fill: "#cut", text: "${token}", timeout: 3s}'),
    "playbooks/upper.yaml": playbook(
      '- {fill: "#upper", text: "${token}"}\n- {eval: upper.value, equals: x, timeout: 1s}',
    ),
    "playbooks/typed.yaml": playbook(
      '- click: "#cut"\n- {verb: type, text: "${token}"}\n- {eval: cut.value, equals: x, timeout: 1s}',
    ),
  });
  const { stdout } = await snapref(["run", "--json", "--base-url", site.origin], {
    cwd,
    env: { ...env, WORD: "opensesame" },
  });
  expect(stdout).not.toMatch(/opensesam/i);
  const shown = JSON.parse(stdout).tests.map(({ attempts }) => attempts[0].steps.at(-1).error.actual);
  expect(shown).toEqual(Array(3).fill(expect.stringContaining("[redacted]")));
});
