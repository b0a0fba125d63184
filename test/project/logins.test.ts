import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import { project, readJson, snapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";
import { ALL_STORED, STORED_STATE_ROUTES } from "../support/stored-state.ts";
import { ownHome } from "../sessions/home.ts";
import { FAILS, firstError, statuses } from "../runner/samples.ts";

const sessions = new Set<string>();
const signIns: string[] = [];
const site = await serve({
  "/in": ({ url, html }) => {
    const id = `${url.search.slice(1)}-session-${signIns.push(url.search.slice(1))}`;
    sessions.add(id);
    html("", 200, { "set-cookie": `id=${id}; HttpOnly` });
  },
  "/me": ({ request, html }) => {
    const id = request.headers.cookie?.slice("id=".length) ?? "";
    html(`<title>${sessions.has(id) ? id.split("-")[0] : "nobody"}</title><p>${id}</p>`);
  },
});
const signIn = (user: string) => `steps:\n  - navigate: /in?${user}`;
const expectUser = (user: string) => `steps:\n  - navigate: /me\n  - {eval: document.title, equals: ${user}}`;

test("a login is made once in a run, and later runs reuse it only while maxAge and check allow", async () => {
  const users = ["plain", "young", "old", "checked"];
  const cwd = project({
    "snapref.config.mjs": `export default { baseUrl: "${site.origin}", logins: {
      plain: { playbook: "logins/plain.yaml" },
      young: { playbook: "logins/young.yaml", maxAge: "1h" },
      old: { playbook: "logins/old.yaml", maxAge: "1ms" },
      checked: { playbook: "logins/checked.yaml", check: "logins/check.yaml" },
    } };`,
    "logins/check.yaml": expectUser("checked"),
    ...Object.fromEntries(users.map((user) => [`logins/${user}.yaml`, signIn(user)])),
    ...Object.fromEntries(users.map((user) => [`playbooks/${user}.yaml`, `login: ${user}\n${expectUser(user)}`])),
  });
  const home = path.join(cwd, "home");
  const { path: chrome } = await resolveRuntime();
  async function signInsOf(...flags: string[]) {
    const before = signIns.length;
    const { code, text } = await snapref(["run", ...flags], {
      cwd,
      env: { SNAPREF_HOME: home, SNAPREF_CHROME: chrome },
    });
    expect(code, text).toBe(0);
    return signIns.slice(before).sort();
  }
  expect(await signInsOf("--repeat", "2", "--workers", "8")).toEqual(["checked", "old", "plain", "young"]);
  expect(await signInsOf()).toEqual(["old", "plain"]);

  const files = fs.readdirSync(path.join(home, "logins")).map((name) => path.join(home, "logins", name));
  expect(files.map((file) => [fs.statSync(file).mode & 0o777, readJson(file).version])).toEqual(
    users.map(() => [0o600, 1]),
  );
  sessions.clear();
  fs.writeFileSync(
    files.find((file) => file.includes("young"))!,
    "{ damaged",
  );
  expect(await signInsOf("--grep", "young|checked")).toEqual(["checked", "young"]);
});

test("a storageState file signs in with its cookie masked, and a broken login fails only its own tests", async () => {
  sessions.add("ada-from-a-file");
  const cookies = [{ name: "id", value: "ada-from-a-file", domain: "127.0.0.1", httpOnly: true }];
  const cwd = project({
    "snapref.config.mjs": `export default { baseUrl: "${site.origin}", logins: {
      file: { storageState: "state.json" }, garbled: { storageState: "garbled.json" }, broken: { playbook: "playbooks/sign-in.yaml" },
    } };`,
    "state.json": `\ufeff// Saved by hand\r\n{ "cookies": ${JSON.stringify(cookies)}, }`,
    "garbled.json": '{"cookies": [{"value": "hunter2!"',
    "playbooks/sign-in.yaml": FAILS,
    "playbooks/file.yaml": `login: file\n${expectUser("ada")}\n  - {text: p, capture: shown}`,
    "playbooks/garbled.yaml": `login: garbled\n${expectUser("ada")}`,
    "playbooks/broken.yaml": `login: broken\n${expectUser("ada")}`,
  });
  const { text } = await snapref(["run"], { cwd });
  const report = readJson(cwd, "snapref-results/report.json");
  expect(statuses(report), text).toEqual({ "broken.yaml": "failed", "file.yaml": "passed", "garbled.yaml": "failed" });
  expect(firstError(report, "broken")).toMatchObject({
    message: expect.stringContaining('the login "broken" failed'),
    position: { file: path.join(cwd, "playbooks/sign-in.yaml"), line: 2 },
  });
  expect(firstError(report, "garbled")?.message).toContain("is not a storageState file");
  expect(JSON.stringify(report)).toContain('"shown":"[redacted]"');
  expect(JSON.stringify(report) + text).not.toMatch(/from-a-file|hunter2/);
});

test("a stored cookie that the browser refuses or drops is named, without its value", async () => {
  const state = (...cookies: object[]) =>
    JSON.stringify({ cookies: cookies.map((cookie) => ({ value: "crumb-value", domain: "127.0.0.1", ...cookie })) });
  const cwd = project({
    "snapref.config.mjs": `export default { logins: { bad: { storageState: "bad.json" }, odd: { storageState: "odd.json" } } };`,
    "bad.json": state({ name: "fine" }, { name: "basket", value: "crumb-value;x" }),
    "odd.json": state(
      { name: "fine" },
      { name: "old", expires: 1000 },
      { name: "tracker", domain: "shop.test", sameSite: "None" },
    ),
    "playbooks/bad.yaml": "login: bad\nsteps:\n  - eval: '1'",
    "playbooks/odd.yaml": "login: odd\nsteps:\n  - eval: '1'",
  });
  const { text } = await snapref(["run"], { cwd });
  const report = readJson(cwd, "snapref-results/report.json");
  expect(statuses(report), text).toEqual({ "bad.yaml": "failed", "odd.yaml": "passed" });
  expect(firstError(report, "bad")?.message).toBe('the browser refuses the stored cookie "basket" of "127.0.0.1"');
  expect(report.tests.flatMap(({ attempts }) => attempts[0].warnings)).toEqual([
    expect.stringContaining('did not keep the stored cookie "tracker" of "shop.test"'),
  ]);
  expect(JSON.stringify(report) + text).not.toContain("crumb-value");
});

test("a login keeps localStorage, sessionStorage and IndexedDB of every site, in the run and on disk", async () => {
  const shop = await serve({ ...STORED_STATE_ROUTES });
  const visit = (page: string, text: string) =>
    `steps:\n${[shop.origin, shop.other].map((origin) => `  - navigate: ${origin}/${page}\n  - wait_text: ${text}\n`).join("")}`;
  const { run } = ownHome({
    "snapref.config.mjs": `export default { logins: { ada: { playbook: "_sign-in.yaml", maxAge: "1h" } } };`,
    "_sign-in.yaml": visit("store", "Stored"),
    "ada.yaml": `login: ada\n${visit("show", "Shown")}  - eval: localStorage.plan = "changed"`,
    "guest.yaml": visit("show", "Shown"),
  });
  async function seenBy(...args: string[]) {
    const { code, text } = await run("run", "--workers", "1", ...args);
    expect(code, text).toBe(0);
    return shop.seen.splice(0);
  }
  expect(await seenBy("ada.yaml", "--repeat", "2")).toEqual(Array(4).fill(ALL_STORED));
  delete shop.routes["/store"];
  expect((await seenBy("ada.yaml", "guest.yaml")).sort()).toEqual(["", "", ALL_STORED, ALL_STORED]);
});
