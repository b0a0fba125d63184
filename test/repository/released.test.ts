// The files in released/ were written by release 0.1.0, and every later release must open them whole. Never edit them.
// Only the folder and the site's origin were replaced in them, by $ROOT and $ORIGIN.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import { createCheckpointLedger } from "../../index.ts";
import { host } from "../agent/embedding/host.ts";
import { project, readJson, snapref, writeFiles } from "../support/cli.ts";
import { serve } from "../support/site.ts";
import { ALL_STORED, STORED_STATE_ROUTES } from "../support/stored-state.ts";

const RELEASED = fileURLToPath(new URL("released", import.meta.url));
const browser = (await resolveRuntime()).path;

/** A copy of the released files, and the site that they were made on. It has no page for signing in. */
async function released() {
  const cart = fs.readFileSync(path.join(RELEASED, "cart.html"), "utf8");
  const site = await serve({ "/cart.html": cart, "/show": STORED_STATE_ROUTES["/show"]! });
  const root = project();
  fs.cpSync(RELEASED, root, { recursive: true });
  for (const name of fs
    .readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".json"))) {
    const text = fs.readFileSync(path.join(root, name), "utf8");
    writeFiles(root, {
      [name]: text.replaceAll("$ROOT", JSON.stringify(root).slice(1, -1)).replaceAll("$ORIGIN", site.origin),
    });
  }
  const [cwd, home] = [path.join(root, "project"), path.join(root, "home")];
  const env: Record<string, string | undefined> = { SNAPREF_HOME: home, SNAPREF_CHROME: browser };
  const run = (...args: string[]) => snapref(args, { cwd, env });
  const passes = async (...args: string[]) => {
    const { code, text, stdout } = await run(...args);
    expect(code, text).toBe(0);
    return stdout;
  };
  return { root, cwd, home, env, site, run, passes };
}

test("a report is merged with all its tests, receipts and pictures", async () => {
  const { cwd, run } = await released();
  const { code, text } = await run("merge", "results", "--output", "merged", "--reporter", "html");
  expect(code, text).toBe(1);
  const { tests, counts, runtime } = readJson(cwd, "results/report.json");
  expect(readJson(cwd, "merged/report.json")).toMatchObject({ tests, counts, runtime, warnings: [], errors: [] });
  const files = tests.flatMap(({ receipt, attempts }) => [
    receipt,
    ...attempts.flatMap((each) => each.failure_screenshot ?? []),
  ]);
  expect(files).toHaveLength(5);
  for (const file of files)
    expect(fs.readFileSync(path.join(cwd, "merged", file)), file).toEqual(
      fs.readFileSync(path.join(cwd, "results", file)),
    );
  expect(fs.readFileSync(path.join(cwd, "merged/report.html"), "utf8")).toContain("prices are examples");
});

test("an output folder says what failed last, and the next run clears it", async () => {
  const { cwd, site, run } = await released();
  const { code, text } = await run("run", "--last-failed", "--output", "results", "--base-url", site.origin);
  expect(code, text).toBe(1);
  expect(readJson(cwd, "results/report.json").tests.map(({ name }) => name)).toEqual(["wrong"]);
  expect(fs.readdirSync(path.join(cwd, "results/receipts"))).toHaveLength(1);
});

test("an outline matches its page and no other, and a receipt keeps its fields and its hash", async () => {
  const { cwd, env, site, run, passes } = await released();
  env.CI = "1";
  const args = ["run", "playbooks/cart.yaml", "--base-url", site.origin, "--output", "new"];
  await passes(...args);
  const name = "receipts/cart-ef945797.json";
  const lasting = (key: string, value: unknown) =>
    /_at$|^(run_id|session|duration_ms|build_version)$/.test(key) ? typeof value : value;
  const [before, after] = ["results", "new"].map((folder) =>
    JSON.parse(fs.readFileSync(path.join(cwd, folder, name), "utf8"), lasting),
  );
  expect(after).toEqual(before);

  site.routes["/cart.html"] = "<h1>Empty</h1>";
  writeFiles(cwd, {
    "playbooks/cart.yaml": "steps: [navigate: /cart.html, { assert_snapshot: cart, timeout: 500ms }]",
  });
  expect(await run(...args)).toMatchObject({ code: 1, text: expect.stringContaining("outline differs") });
});

test("a saved login is used without signing in again, with all that it stored", async () => {
  const { root, cwd, home, site, passes } = await released();
  // The file's name and its recipe are hashes of texts that hold the folder, so both are made again as the release made them.
  const hash = (value: unknown) => createHash("sha256").update(JSON.stringify(value)).digest("hex");
  const name = `ada-${hash([path.join(cwd, "snapref.config.mjs"), site.origin, "ada"]).slice(0, 24)}.json`;
  const saved = readJson(home, "logins/ada-94555c2d92aac478f3984d5c.json");
  const login = { ...saved, recipe: hash(readJson(root, "login-recipe.json")), saved_at: new Date().toISOString() };
  writeFiles(home, { [`logins/${name}`]: JSON.stringify(login) });
  await passes("run", "playbooks/account.yaml", "--base-url", site.origin);
  expect(site.seen).toEqual([ALL_STORED]);
});

// The installed "browser" is a shell script that starts the real one.
test.skipIf(process.platform === "win32")("an installed runtime is listed, verified and launched", async () => {
  const { home, env, site, passes } = await released();
  Object.assign(env, { SNAPREF_CHROME: undefined, REAL_BROWSER: browser });
  const folder = path.join(home, "runtimes/snapref-headless-shell-140.0.10.1");
  const { executable, modified_ms, kind, version, acceptance } = readJson(folder, "snapref-runtime.json");
  const file = path.join(folder, executable);
  fs.utimesSync(file, new Date(modified_ms), new Date(modified_ms));
  expect(JSON.parse(await passes("runtime", "list", "--json"))).toMatchObject([
    { kind, version, acceptance, path: file },
  ]);
  await passes("runtime", "verify", "--all");
  expect(JSON.parse(await passes("doctor", "--json"))).toMatchObject({ managed: true, path: file });
  await passes("run", "playbooks/cart.yaml", "--base-url", site.origin);
});

test("a profile opens with its session cookies", async () => {
  const { site, run, passes } = await released();
  onTestFinished(() => run("close", "desk"));
  expect(JSON.parse(await passes("open", "desk")).profile_created).toBe(false);
  await passes("exec", "desk", "navigate", `${site.origin}/show`);
  await passes("exec", "desk", "wait_text", "Shown");
  expect(site.seen).toEqual(["user=ada"]);
});

test("a checkpoint ledger is read whole, and its page still verifies", async () => {
  const { root, site } = await released();
  const saved = readJson(root, "ledger.json");
  const ledger = createCheckpointLedger({ saved });
  expect([ledger.get("one"), ledger.standing("one")]).toEqual([saved.checkpoints.one, "resumed"]);
  const { manager, run } = host({ allowOrigins: [site.origin], ledger });
  await run("one").open(`${site.origin}/cart.html`);
  expect(await manager.verify("one")).toBe(true);
});
