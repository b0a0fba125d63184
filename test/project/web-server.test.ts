import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { Deadline } from "../../base/time/deadline.ts";
import { ownerOf, ownerState } from "../../base/process/owner.ts";
import { Redactor } from "../../base/secrets/redactor.ts";
import { startCommand } from "../../project/web-server/command.ts";
import { serveFolder } from "../../project/web-server/folder.ts";
import { project, startSnapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";

async function unusedUrl() {
  const { origin, server } = await serve({});
  await once(server.close(), "close");
  return origin;
}

test("a folder serves its own files and nothing else", async () => {
  const root = project({
    "site/index.html": "home",
    "site/about.html": "about",
    "site/docs/index.html": "docs",
    "site/a b.js": "0123456789",
    "site/.env": "hidden",
    "private.txt": "outside",
  });
  fs.symlinkSync(path.join(root, "private.txt"), path.join(root, "site/link.txt"));
  const server = await serveFolder({ folder: path.join(root, "site"), fallback: "index.html" });
  onTestFinished(() => server.stop());
  async function get(rawPath: string, headers = {}) {
    const [response] = await once(http.get(server.url, { path: rawPath, headers }), "response");
    return `${response.statusCode} ${response.headers.location ?? (await text(response))}`;
  }
  expect(await Promise.all(["/", "/about", "/docs?x=1", "/docs/", "/a%20b.js?v=2"].map((url) => get(url)))).toEqual([
    "200 home",
    "200 about",
    "302 /docs/?x=1",
    "200 docs",
    "200 0123456789",
  ]);
  for (const url of [
    "/../private.txt",
    "/%2e%2e%2fprivate.txt",
    "/..\\private.txt",
    "/link.txt",
    "/.env",
    "/%00",
    "/%",
  ]) {
    expect(await get(url), url).toBe("404 Not Found");
  }
  expect(await get("/a%20b.js", { range: "bytes=2-4" })).toBe("206 234");
  expect(await get("/orders/7", { accept: "text/html" })).toBe("200 home");
  expect(await get("/", { host: "elsewhere.test" })).toBe("403 Forbidden");
});

test("a command that fails or never answers is explained, without its secrets", async () => {
  const start = async (script: string, timeout: string) => {
    const app = { command: "node app.js", cwd: project({ "app.js": script }), env: { DB_PASSWORD: "hunter2!" } };
    return startCommand({ ...app, url: await unusedUrl(), timeout }, new Deadline(Infinity), new Redactor());
  };
  await expect(start(`console.error("refused", process.env.DB_PASSWORD); process.exit(4)`, "60s")).rejects.toThrow(
    /exited with code 4 before .* answered\n {2}\| refused \[redacted\]$/,
  );
  await expect(start("setInterval(() => {}, 1000)", "200ms")).rejects.toThrow(/did not answer at .* within 200ms/);
});

test("an application that crashes after it started says how", async () => {
  const url = await unusedUrl();
  const cwd = project({
    "app.cjs": `require("http").createServer(({ url }, response) => url === "/" ? response.end() : (console.error("out of tea"), process.exit(9)))
      .listen(${new URL(url).port}, "127.0.0.1");`,
  });
  const server = await startCommand({ command: "node app.cjs", cwd, url }, new Deadline(Infinity), new Redactor());
  onTestFinished(() => server.stop());
  expect(server.crash?.()).toBeUndefined();
  await expect(fetch(`${url}/fatal`)).rejects.toThrow("fetch failed");
  await vi.waitFor(() => expect(server.crash?.()).toMatch(/exited with code 9\n {2}\| out of tea/), 30_000);
});

test("a server that is already up is used only when that is allowed", async () => {
  const { origin } = await serve({ "/": "up" });
  const start = (reuseExisting: boolean) =>
    startCommand({ command: "exit 1", url: origin, reuseExisting }, new Deadline(Infinity), new Redactor());
  expect(await start(true)).toMatchObject({ url: origin, reused: true });
  await expect(start(false)).rejects.toThrow("something already answers");
});

test("the application and all that it started end when the runner is killed", async () => {
  const url = await unusedUrl();
  const cwd = project({
    "snapref.config.mjs": `export default { webServer: { command: "node app.cjs", url: "${url}" } };`,
    "app.cjs": `process.on("SIGTERM", () => {});
      const helper = require("child_process").spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { detached: true });
      require("fs").writeFileSync("pids", process.pid + " " + helper.pid);
      require("http").createServer((_, response) => response.end()).listen(${new URL(url).port}, "127.0.0.1");`,
    "playbooks/a.yaml": 'steps:\n  - navigate: /\n  - {wait: "#never", timeout: 100s}',
  });
  const { child, printed } = startSnapref(["run"], { cwd });
  await printed(/RUN/);
  const started = fs
    .readFileSync(path.join(cwd, "pids"), "utf8")
    .split(" ")
    .map((pid) => ownerOf(Number(pid)));
  expect(started.map(ownerState)).toEqual(["running", "running"]);
  child.kill("SIGKILL");
  await vi.waitFor(() => expect(started.map(ownerState)).toEqual(["ended", "ended"]), 30_000);
});
