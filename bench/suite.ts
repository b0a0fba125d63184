// The same tests in snapref and in Playwright Test: whole processes, in turn, on one browser binary.
import { symlinkSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { resolveRuntime } from "../browser/runtimes/resolve.ts";
import { median, runNode, scratch, SNAPREF, timed, type Figure } from "./measure.ts";
import { peerModules, PLAYWRIGHT_TEST } from "./peers.ts";

const TASKS = ["Water plants", "Pay rent", "Call home"];

const PLAYBOOK = `steps:
  - navigate: /
  - assert_text: status
    equals: 0 open
${TASKS.map((task) => `  - fill: label "New task"\n    text: ${task}\n  - press: Enter\n  - assert_visible: text "${task}"`).join("\n")}
  - click: { role: checkbox, within: { role: listitem, has_text: Pay rent } }
  - { assert_text: status, equals: 2 open }
  - click: link "Open"
  - { assert_count: listitem, equals: 2 }
  - click: link "Done"
  - { assert_count: listitem, equals: 1 }
  - click: button "Clear done"
  - assert_hidden: text "Pay rent"
`;

const spec = (tests: number): string => `import { test, expect } from "@playwright/test";
for (let n = 0; n < ${tests}; n++) test("tasks " + n, async ({ page }) => {
  await page.goto("/");
  await expect(page.getByRole("status")).toHaveText("0 open");
  for (const task of ${JSON.stringify(TASKS)}) {
    await page.getByLabel("New task").fill(task);
    await page.keyboard.press("Enter");
    await expect(page.getByText(task)).toBeVisible();
  }
  await page.getByRole("listitem").filter({ hasText: "Pay rent" }).getByRole("checkbox").click();
  await expect(page.getByRole("status")).toHaveText("2 open");
  await page.getByRole("link", { name: "Open" }).click();
  await expect(page.getByRole("listitem")).toHaveCount(2);
  await page.getByRole("link", { name: "Done" }).click();
  await expect(page.getByRole("listitem")).toHaveCount(1);
  await page.getByRole("button", { name: "Clear done" }).click();
  await expect(page.getByText("Pay rent")).toBeHidden();
});`;

export function playbooks(tests: number): Record<string, string> {
  return Object.fromEntries(Array.from({ length: tests }, (_, n) => [`playbooks/${n}.yaml`, PLAYBOOK]));
}

/** `files` holds the playbooks, and the same tests for Playwright. */
export async function compare(
  name: string,
  origin: string,
  files: Record<string, string>,
  { rounds, withFast = false }: { rounds: number; withFast?: boolean },
): Promise<Figure[]> {
  const use = {
    baseURL: origin,
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: (await resolveRuntime({})).path },
  };
  const config = { fullyParallel: true, reporter: "dot", workers: os.availableParallelism(), use };
  const folder = scratch({
    ...files,
    "playwright.config.mjs": `export default ${JSON.stringify(config)}`,
  });
  const modules = peerModules(PLAYWRIGHT_TEST);
  symlinkSync(modules, path.join(folder, "node_modules"), "junction");
  const theirs: number[] = [];
  const ways = (withFast ? [[], ["--fast"]] : [[]]).map((flags: string[]) => ({ flags, ours: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    theirs.push(await timed(() => runNode([path.join(modules, "@playwright/test/cli.js"), "test"], folder)));
    for (const { flags, ours } of ways)
      ours.push(await timed(() => runNode([SNAPREF, "run", "--base-url", origin, ...flags], folder)));
  }
  const seconds = (times: number[]): string => `${(median(times) / 1000).toFixed(2)} s`;
  return ways.map(({ flags, ours }) => {
    const ratio = median(ours.map((time, round) => (theirs[round] ?? NaN) / time));
    const result = `${seconds(ours)}, Playwright Test ${seconds(theirs)}: ${ratio.toFixed(1)}x`;
    return { name: [name, ...flags].join(", with "), result };
  });
}

const tasks = (tests: number): Record<string, string> => ({ ...playbooks(tests), "tasks.spec.mjs": spec(tests) });

export const suite = (origin: string): Promise<Figure[]> =>
  compare("a suite of 40 tests", origin, tasks(40), { rounds: 3, withFast: true });
export const cold = (origin: string): Promise<Figure[]> =>
  compare("one test from a cold start", origin, tasks(1), { rounds: 5 });
