import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { WebSocket } from "ws";
import { project, snapref, writeFiles } from "../support/cli.ts";
import { descendants, ended, kill } from "../support/processes.ts";
import { serve } from "../support/site.ts";
import { connect, startUi } from "./socket.ts";

const SECRET = "lantern-9981";
const opens = (title: string) => `steps:\n  - navigate: /\n  - { assert_title: ${title}, timeout: 1ms }\n`;
const FILES = {
  "snapref.config.ts": `export default { targets: { buy: 'button "Buy"' } };`,
  "package.json": "{}",
  "playbooks/good.yaml": opens("Home"),
  "playbooks/bad.yaml": opens("Away"),
  "playbooks/invalid.yaml": "steps:\n  - clik: button\n",
  "playbooks/named.yaml": 'steps:\n  - navigate: /\n  - { click: "${targets.buy}", timeout: 1ms }\n',
  "playbooks/download.yaml": 'steps:\n  - navigate: /\n  - download: link "Get"\n',
  "playbooks/secret.yaml": `\ufeff# Signs in.\r\nvars:\r\n  password: ${SECRET}\r\nsteps:\r\n  - include: ../shared/open.yaml\n`,
  "playbooks/twice.yaml": 'steps:\n  - navigate: /\n  - { assert_visible: link "Got", timeout: 1ms }\n',
  "playbooks/rows.yaml":
    'each: [{ word: Got }]\nsteps:\n  - navigate: /\n  - assert_visible: link "${word}"\n    timeout: 1ms\n',
  "playbooks/pageless.yaml": "steps:\n  - { assert_that: a, equals: b }\n",
  "playbooks/pageless.star": 'assert_that("a", equals = "b")\n',
  "shared/open.yaml": "steps:\n  - navigate: /\n",
};

describe("a running snapref ui", () => {
  let [folder, ui, page] = [] as unknown as [
    string,
    Awaited<ReturnType<typeof startUi>>,
    Awaited<ReturnType<typeof connect>>,
  ];
  const read = (file: string) => fs.readFileSync(path.join(folder, file), "utf8");
  const get = (address: string, headers = {}) =>
    new Promise<http.IncomingMessage>((resolve) => {
      const { port } = new URL(ui.url);
      http.get({ host: "127.0.0.1", port, path: address, headers }, (answer) => resolve(answer.resume()));
    });

  beforeAll(async () => {
    const site = await serve({ "/": `<title>Home</title><a href="/page" download="page.html">Get</a>`, "/page": "Hi" });
    folder = project(FILES);
    fs.symlinkSync(path.join(folder, "shared/open.yaml"), path.join(folder, "playbooks/link.yaml"));
    ui = await startUi(["--base-url", site.origin], { cwd: folder });
    page = await connect(ui.url);
  });
  afterAll(() => ui.stop());

  test("needs its token, a local Host and its own Origin", async () => {
    const { pathname, host, hostname } = new URL(ui.url);
    const status = async (address: string, headers = {}) => (await get(address, headers)).statusCode;
    expect(hostname).toBe("127.0.0.1");
    expect([await status(pathname), await status(pathname, { host: "localhost:9000" })]).toEqual([200, 200]);
    const refusals = [
      await status("/"),
      await status(`/${"x".repeat(pathname.length - 2)}/`),
      await status(pathname, { host: "shop.example.test" }),
      await status(pathname, { origin: "http://127.0.0.1:1" }),
    ];
    expect(refusals).toEqual([403, 403, 403, 403]);
    for (const [address, origin] of [
      [`ws://${host}/socket`, `http://${host}`],
      [`ws://${host}${pathname}socket`, "http://shop.example.test"],
      [`ws://${host}${pathname}socket`, "null"],
    ] as const) {
      const [error] = await once(new WebSocket(address, { origin }), "error");
      expect(error.message).toContain("403");
    }
  });

  test("outlives messages that make no sense", async () => {
    for (const text of ["", "null", "[]", '{"command":"constructor"}', '{"command":"run","request":7}'])
      page.socket.send(text);
    await expect(page.ask("run", { ids: ["nothing.yaml"] })).rejects.toThrow("there is no test nothing.yaml");
  });

  test("runs several tests to their end, keeps each one's files while others run, and serves them as data", async () => {
    const ids = ["good", "bad", "invalid", "download"].map((name) => `playbooks/${name}.yaml`);
    await page.ask("run", { ids });
    await page.idle();
    expect(ids.map((id) => page.now.standings[id]!.status)).toEqual(["passed", "failed", "invalid", "passed"]);
    expect(page.now.suite.tests.find(({ id }) => id === ids[2])!.errors![0]!.position!.line).toBe(2);
    await page.ask("run", { ids: [ids[0]!] });
    await page.idle();

    await page.ask("show", { id: ids[3] });
    const { files, result } = page.now.details;
    const inRun = `${new URL(ui.url).pathname}${files}`;
    const { headers } = await get(inRun + result!.attempts[0]!.steps[1]!.attachments![0]!.path);
    expect(headers).toMatchObject({ "content-type": "application/octet-stream", "content-disposition": "attachment" });
    const way = path.relative(os.tmpdir(), path.join(folder, "package.json"));
    for (const up of ["../../", "%2e%2e/%2e%2e/"]) expect((await get(inRun + up + way)).statusCode).toBe(404);
    expect(fs.existsSync(path.join(folder, "snapref-results"))).toBe(false);
  });

  test("saves an edit of a masked playbook, and leaves its secret and every other byte as they were", async () => {
    const file = "playbooks/secret.yaml";
    const source = await page.ask("read", { file });
    expect(source.text).toContain("password: [redacted 1]");
    const saved = await page.ask("save", { ...source, text: source.text.replace("1]", "1] # Ours.") });
    expect(read(file)).toBe(FILES[file].replace(SECRET, `${SECRET} # Ours.`));

    writeFiles(folder, { [file]: `${FILES[file]}# From an editor.\n` });
    await expect(page.ask("save", { ...saved, text: "steps: []" })).rejects.toThrow("has been changed since");
    expect(read(file)).toContain("From an editor");

    // As with "Save mine over it" or an undo, the text is of an older version, in which the first secret was another.
    writeFiles(folder, { [file]: FILES[file].replace(`password: ${SECRET}`, "api_token: beacon-7720") });
    const theirs = await page.ask("read", { file });
    await page.ask("save", { ...theirs, text: source.text });
    expect(read(file)).toBe(FILES[file]);
    expect(page.now.heard).not.toContain(SECRET);
  });

  test("reads only playbooks, and writes only among them", async () => {
    for (const file of ["package.json", "snapref.config.ts", "../nothing.yaml"])
      await expect(page.ask("read", { file })).rejects.toThrow("is not a playbook of this suite");
    for (const file of ["shared/open.yaml", "playbooks/link.yaml"]) {
      const source = await page.ask("read", { file });
      expect(source.readOnly).toContain("is not among the playbooks");
      await expect(page.ask("save", { ...source, text: "" })).rejects.toThrow("is not among the playbooks");
    }
    const create = (file: string) => page.ask("recordNew", { file, name: "A", url: "/" });
    await expect(create("playbooks/../a.yaml")).rejects.toThrow("is not among the playbooks");
    await expect(create("playbooks/_a.yaml")).rejects.toThrow("would not be a test");
    await expect(create("playbooks/good")).rejects.toThrow("is already there");

    const id = "playbooks/named.yaml";
    await page.runToPause(id);
    await expect(page.ask("retarget", { id, step: 1, target: "link" })).rejects.toThrow("set targets.buy to link");
    await page.ask("stop");
    expect([read("shared/open.yaml"), read("snapref.config.ts")]).toEqual([
      FILES["shared/open.yaml"],
      FILES["snapref.config.ts"],
    ]);
  });

  test("replaces the target of the step that failed, though a step like it has taken its line", async () => {
    const id = "playbooks/twice.yaml";
    await page.runToPause(id);
    const [head, open, step] = FILES[id].split(/(?<=\n)/) as [string, string, string];
    writeFiles(folder, { [id]: head + step.replace("1ms", "2ms").repeat(2) + open + step });
    await page.ask("retarget", { id, step: 1, target: "link" });
    await page.ask("retarget", { id, step: 1, target: 'link "Get"' });
    expect(read(id).match(/G.t/g)).toEqual(["Got", "Got", "Get"]);
    await page.ask("stop");
  });

  test("does not put one row's value in the place of its variable", async () => {
    const [file, id] = ["playbooks/rows.yaml", "playbooks/rows.yaml#0"] as const;
    await page.runToPause(id);
    await expect(page.ask("retarget", { id, step: 1, target: 'link "Get"' })).rejects.toThrow("keep ${word} in");
    await page.ask("retarget", { id, step: 1, target: 'text "${word}"' });
    expect(read(file)).toBe(FILES[file].replace("link", "text"));
    await page.ask("stop");
  });

  test.each(["playbooks/pageless.yaml", "playbooks/pageless.star"] as const)(
    "%s pauses though it has no page, and its pause is no part of its duration",
    async (id) => {
      await page.runToPause(id);
      const pausedAt = Date.now();
      const source = await page.ask("read", { file: id });
      await page.ask("save", { ...source, text: source.text.replace(/\bb\b/, "a") });
      const paused = Date.now() - pausedAt;
      await page.ask("resume");
      await page.idle();
      const { status, attempts } = page.now.details.result!;
      const { started_at, ended_at, duration_ms } = attempts[0]!;
      expect(status).toBe("resumed");
      // Each of the times is rounded.
      expect(Date.parse(ended_at) - Date.parse(started_at) - duration_ms).toBeGreaterThanOrEqual(paused - 2);
    },
  );

  test("a result that is out of date stays so when the next run is stopped", async () => {
    const id = "playbooks/slow.yaml";
    writeFiles(folder, { [id]: "steps:\n  - navigate: /\n" });
    await expect.poll(() => page.now.suite.tests.map((each) => each.id)).toContain(id);
    await page.ask("show", { id });
    await page.ask("run", { ids: [id] });
    await page.idle();
    const source = await page.ask("read", { file: id });
    await page.ask("save", { ...source, text: `${source.text}  - wait: button\n` });
    await page.ask("run", { ids: [id] });
    await expect.poll(() => page.now.details.current?.title).toBe("wait button");
    await page.ask("stop");
    expect(page.now.standings[id]).toMatchObject({ status: "passed", outdated: true });
  });

  test("runs a playbook as it is at that moment, and a stop may overtake a resume", async () => {
    const id = "playbooks/good.yaml";
    writeFiles(folder, { [id]: opens("Elsewhere") });
    await page.runToPause(id);
    writeFiles(folder, { [id]: FILES[id] });
    await Promise.all([page.ask("resume"), page.ask("stop")]);
    expect([page.now.standings[id]!.doing, page.now.activity.errors]).toEqual([undefined, []]);
  });

  test("while watching, a save in an editor ends the pause and runs the test again", async () => {
    const id = "playbooks/bad.yaml";
    await page.ask("watch", { on: true });
    await page.runToPause(id);
    writeFiles(folder, { [id]: opens("Home") });
    await expect.poll(() => page.now.standings[id]).toMatchObject({ status: "passed", outdated: false });
    await page.ask("watch", { on: false });
    writeFiles(folder, { [id]: FILES[id] });
    await expect.poll(() => page.now.standings[id]).toMatchObject({ status: "passed", outdated: true });
  });

  test("shows a config that breaks, until it is mended", async () => {
    await page.idle();
    writeFiles(folder, { "snapref.config.ts": "export default { wrokers: 1 };" });
    await expect.poll(() => page.now.suite.problem?.message).toContain("wrokers");
    writeFiles(folder, { "snapref.config.ts": FILES["snapref.config.ts"] });
    await expect.poll(() => page.now.suite.problem).toBeUndefined();
  });

  test("says so when its port is taken", async () => {
    const { code, stderr } = await snapref(["ui", "--no-open", "--port", new URL(ui.url).port], { cwd: folder });
    expect([code, stderr]).toEqual([3, expect.stringMatching(/it is in use[^]*leave --port out/)]);
  });
});

test.each(["SIGINT", "SIGKILL"] as const)("after %s during a pause, no browser is left", async (signal) => {
  const [site, temporary] = [await serve({ "/": "Home" }), project()];
  const ui = await startUi(["--base-url", site.origin], { cwd: project(), env: { TMPDIR: temporary } });
  const page = await connect(ui.url);
  expect(page.now.suite).toMatchObject({ tests: [], folder: "playbooks" });
  expect(page.now.suite.problem).toBeUndefined();
  writeFiles(page.now.suite.root, { "playbooks/bad.yaml": opens("Away") });
  await expect.poll(() => page.now.suite.tests).toHaveLength(1);
  await page.runToPause("playbooks/bad.yaml");
  const started = descendants(ui.child.pid!);
  expect(started.length).toBeGreaterThan(0);

  kill(ui.child.pid!, signal);
  await once(page.socket, "close");
  for (const { pid } of started) await ended(pid);
  const left = fs.readdirSync(temporary).filter((name) => name.startsWith("snapref-ui-"));
  expect([(await ui.done).code, left.length]).toEqual(signal === "SIGINT" ? [0, 0] : [null, 1]);
});
