import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { readJson, writeFiles } from "../support/cli.ts";
import { ended } from "../support/processes.ts";
import { serve } from "../support/site.ts";
import { readEvents } from "../support/telemetry.ts";
import { ownHome } from "./home.ts";

const { origin } = await serve({
  "/sign-in": ({ html }) => html("", 200, { "set-cookie": ["kept=1; Max-Age=3600", "visit=2; HttpOnly"] }),
  "/cookies": ({ html, request }) => html(`<h1>${request.headers.cookie?.split("; ").sort().join()}</h1>`),
});
const recordOf = (home: string, name: string) => readJson(home, "sessions", `${name}.snapref.json`);

test("racing opens give one session, behind a private socket, however long the home's path", async () => {
  const { home, run, json } = ownHome({}, { homeName: "long".repeat(40) });
  const opens = await Promise.all([1, 2, 3].map(() => run("open", "desk")));
  expect(opens.map(({ code }) => String(code)).sort()).toEqual(["0", "2", "2"]);
  expect(opens.map(({ stderr }) => stderr).join()).toContain("already open");
  expect(await json("list")).toMatchObject([{ name: "desk", alive: true, idle_timeout: "10m" }]);

  const { socket, browser } = recordOf(home, "desk");
  if (process.platform !== "win32") expect(fs.statSync(path.dirname(socket)).mode & 0o777).toBe(0o700);
  if (process.platform === "linux")
    expect(fs.readFileSync(`/proc/${browser.pid}/cmdline`, "utf8")).not.toContain("debugging-port");
  expect(await json("close", "desk", "--purge-profile")).toEqual({ name: "desk", closed: true, profile_purged: true });
  await ended(browser.pid);
  expect([fs.existsSync(socket), fs.readdirSync(path.join(home, "profiles"))]).toEqual([false, []]);
  expect(fs.readdirSync(path.join(home, "sessions"))).toEqual([]);
  expect(readEvents(home).map(({ command }) => command.command)).toEqual(["open", "open", "open", "list", "close"]);
});

test("cookies outlive a killed holder and an idle timeout, and gc takes only what is dead and ours", async () => {
  const { home, run, json } = ownHome();
  writeFiles(home, { "profiles/desk/Cookies": "", "profiles/other.snapref/Cookies": "", "sessions/desk.json": "{}" });
  const { pid, profile_dir } = await json("open", "desk", "--keep-alive");
  const { browser } = recordOf(home, "desk");
  await json("exec", "desk", "navigate", `${origin}/sign-in`);
  await json("exec", "desk", "navigate", "about:blank");
  expect((await json("gc", "--older-than", "0", "--apply")).dead_profiles).toEqual([]);

  process.kill(pid, "SIGKILL");
  await Promise.all([ended(pid), ended(browser.pid)]);
  expect(await json("list")).toMatchObject([{ name: "desk", alive: false }]);
  expect((await run("exec", "desk", "back")).stderr).toMatch(/^snapref: transport: .*has died/);
  expect(await json("gc")).toMatchObject({ dead_sessions: [], dead_profiles: [] });
  expect(await json("gc", "--older-than", "0")).toMatchObject({ dead_sessions: ["desk"], dead_profiles: ["desk"] });

  await ended((await json("open", "desk", "--idle-timeout", "100ms")).pid);
  expect(await run("exec", "desk", "back")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("profile is kept"),
  });
  await json("open", "desk");
  await json("exec", "desk", "navigate", `${origin}/cookies`);
  expect(await json("exec", "desk", "text", "h1")).toEqual({ text: "kept=1,visit=2" });

  process.kill(recordOf(home, "desk").holder.pid, "SIGKILL");
  await ended(recordOf(home, "desk").holder.pid);
  await json("gc", "--older-than", "0", "--apply");
  await json("close", "other", "--purge-profile");
  expect(fs.existsSync(profile_dir)).toBe(false);
  expect(["profiles", "sessions"].map((folder) => fs.readdirSync(path.join(home, folder)))).toEqual([
    ["desk", "other.snapref"],
    ["desk.json"],
  ]);
});

test("a session whose browser dies ends, and frees its name", async () => {
  const { home, json } = ownHome();
  const { pid } = await json("open", "desk");
  process.kill(recordOf(home, "desk").browser.pid, "SIGKILL");
  await ended(pid);
  expect(await json("list")).toEqual([]);
});

test("what cannot be opened is explained, and leaves nothing", async () => {
  const { home, run, json } = ownHome({ "home/sessions/torn.snapref.json": '{"format":"snapref.sess' });
  const cases = [
    [2, "not a session name", "../desk"],
    [2, "has no unit", "desk", "--idle-timeout", "5"],
    [2, "has no manifest.json", "desk", "--extension", "."],
    [2, 'no login named "admin"', "desk", "--login", "admin"],
    [3, "is damaged", "torn"],
  ] as const;
  for (const [code, words, ...args] of cases) {
    expect(await run("open", ...args)).toMatchObject({ code, stderr: expect.stringContaining(words) });
  }
  const profiles = path.join(home, "profiles");
  expect([await json("list"), fs.existsSync(profiles) ? fs.readdirSync(profiles) : []]).toEqual([[], []]);
});
