// Code that runs where its counts are easily lost. The scripts are served as they are in the repository.
import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { EVERYTHING, repository } from "./repository.ts";

const SPOTS = "before after hiding hidden frame popup worker nested service blob second login setup nobody".split(" ");
const opening = (steps: string, head = "") => `${head}steps:\n- navigate: /\n${steps}\n`;
const calling = (code: string) => `- eval: ${JSON.stringify(code)}`;

const PLAYBOOKS = {
  plain: opening("- wait_text: Home"),
  leaves: opening(
    `${calling("before()")}\n- reload\n${calling('location.href = "/?next"; after()')}\n- assert_url: /?next`,
  ),
  hides: opening(
    `${calling('addEventListener("pagehide", hiding); document.addEventListener("visibilitychange", hidden); elsewhere')}\n  capture: other\n- navigate: \${other}\n- wait_text: Home`,
  ),
  frame: opening(
    `${calling('document.body.append(Object.assign(document.createElement("iframe"), { src: elsewhere + "#frame" }))')}\n- wait_text: frame ran`,
  ),
  popup: opening(`${calling('void open("/#popup")')}\n- wait_text: popup ran`),
  worker: opening(`${calling('new Worker("code.js").onmessage = show')}\n- wait_text: worker ran\n- reload`),
  nested: opening(`${calling('new Worker("code.js", { name: "outer" }).onmessage = show')}\n- wait_text: nested ran`),
  service: opening(
    `${calling('navigator.serviceWorker.register("code.js").then(() => navigator.serviceWorker.ready).then(() => 1)')}`,
  ),
  blob: opening(
    `${calling('new Worker(URL.createObjectURL(new Blob(["postMessage((" + blob + ")())"]))).onmessage = show')}\n- wait_text: blob ran`,
  ),
  users: `steps:\n- navigate: /\n  as: bob\n${calling("second()")}\n  as: bob\n`,
  member: opening("- wait_text: Home", "login: ada\n"),
  unmapped: "steps:\n- navigate: /built.html\n",
};

const BARE_MAP = { version: 3, sources: ["../src/index.js"], names: [], mappings: "AAAA" };

const app = repository({
  ".gitignore": "www/b*.js\n",
  "snapref.config.mjs": `export default {
    webServer: { folder: "www" },
    setup: "playbooks/_setup.yaml",
    logins: { ada: { playbook: "playbooks/_ada.yaml", maxAge: "1h" } },
  };`,
  "www/index.html": "<h1>Home</h1><script src=code.js></script>",
  "www/built.html": "<script src=built.js></script><script src=bare.js></script><script src=notes.txt></script>",
  // A dev server makes a script of an imported text, and that holds no source file.
  "www/notes.txt": "0",
  "www/bare.js": `0\n//# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify(BARE_MAP))}`,
  "backend/index.js": "export const price = 1;\n",
  "www/built.js": "(()=>'nobody ran')",
  "www/code.js": `${SPOTS.map((name) => `function ${name}() {\n  return "${name} ran";\n}\n`).join("")}
var elsewhere = location.origin.replace("127.0.0.1", "localhost") + "/";
var show = (self.onmessage = (event) => document.body.append(event.data));
if (self.registration) service();
else if (self.name === "outer") new Worker("code.js", { name: "inner" }).onmessage = ({ data }) => postMessage(data);
else if (self.name === "inner") postMessage(nested());
else if (!self.document) postMessage(worker());
else if (location.hash === "#frame") parent.postMessage(frame(), "*");
else if (location.hash === "#popup") opener.postMessage(popup(), "*"), close();
`,
  "playbooks/_setup.yaml": opening(calling("setup()")),
  "playbooks/_ada.yaml": opening(calling("login()")),
  ...Object.fromEntries(Object.entries(PLAYBOOKS).map(([name, text]) => [`playbooks/${name}.yaml`, text])),
});

beforeAll(async () => {
  // This saves the login, which the recording must not take in place of signing in.
  expect((await app.run("playbooks/member.yaml")).code).toBe(0);
  const { code, text } = await app.run("--record-impact", "--coverage", "--fast");
  expect(text).toContain("no source map explains: /bare.js, /built.js, a blob:");
  expect(code, text).toBe(0);
});

const chosenBy = async (spot: string) => (await app.chosen({ "www/code.js": [`${spot} ran`, "changed"] })).split(" ");

test.each([
  ["before", "leaves"],
  ["after", "leaves"],
  ["hiding", "hides"],
  ["hidden", "hides"],
  ["frame", "frame"],
  ["popup", "popup"],
  ["worker", "worker"],
  ["nested", "nested"],
  ["service", "service"],
  ["blob", "blob"],
  ["second", "users"],
  ["login", "member"],
  ["nobody", "unmapped"],
])("a change in the function %s selects %s", async (spot, name) => {
  const chosen = await chosenBy(spot);
  expect(chosen).toContain(name);
  expect(chosen).not.toContain("plain");
});

test("a function that nobody ran selects only the tests whose counts are in doubt", async () => {
  expect(await chosenBy("nobody")).toEqual(["blob", "hides", "nested", "popup", "unmapped", "worker"]);
});

test("what the setup ran or read counts for every test, and a login's playbook for its users", async () => {
  const all = Object.keys(PLAYBOOKS).sort();
  expect(await chosenBy("setup")).toEqual(all);
  expect(await app.chosen({ "playbooks/_setup.yaml": ["setup()", "1"] })).toBe(all.join(" "));
  expect(await app.chosen({ "playbooks/_ada.yaml": ["login()", "1"] })).toBe("member");
});

test("syntax that only a bundler takes counts as a change of the whole file", async () => {
  expect(await app.chosen({ "www/code.js": ['"nobody ran"', "<b />"] })).toContain("plain");
  expect(await app.chosen({ "www/code.js": ['"nobody ran"', "/(/"] })).toContain("plain");
});

test("a source that the server imports runs everything, unless the config knows better", async () => {
  const change = { "www/code.js": ["second ran", "changed"] as [string, string] };
  const undo = app.edit({ "api/server.js": 'import "./rules.js";', "api/rules.js": 'require("../www/code");' });
  const rules = { map: { api: [] } };
  try {
    const { notices } = await app.selection(change, { changed: rules });
    expect(notices?.[0]).toMatch(/every test, because www\/code.js changed, and api\/\w+.js imports it/);
    expect(await app.chosen(change, { changed: { ...rules, browserOnly: "www" } })).not.toBe(EVERYTHING);
    expect(await app.chosen(change, { changed: { map: { api: [], "www/*.js": "playbooks/plain.yaml" } } })).toMatch(
      /plain.*users/,
    );
  } finally {
    undo();
  }
});

test("a name in a source map without the text does not make a file the browser's", async () => {
  expect(await app.chosen({ "backend/index.js": ["1", "2"] })).toBe(EVERYTHING);
});

test("a helper of unit tests is no sign of the server", async () => {
  const edits = {
    "www/code.js": ["second ran", "changed"] as [string, string],
    "support/render.js": 'import { render } from "@testing-library/dom";\nimport "../www/code.js";',
  };
  const chosen = (await app.chosen(edits, { changed: { map: { support: [] } } })).split(" ");
  expect(chosen).toContain("users");
  expect(chosen).not.toContain("plain");
});

test("coverage is reported beside the record", () => {
  expect(fs.readFileSync(path.join(app.cwd, "snapref-results/coverage/lcov.info"), "utf8")).toContain("FNDA:1,second");
});
