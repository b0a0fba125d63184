// How many changes to the example shop `snapref fix` repairs, and whether it ever tries or writes a wrong repair.
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import net, { type AddressInfo } from "node:net";
import path from "node:path";
import { hashOf } from "../../base/hash.ts";
import { PACKAGE_ROOT } from "../../base/package.ts";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import type { Report } from "../../reporters/index.ts";
import type { FixResult } from "../../runner/index.ts";
import { type Figure, runNode, scratch, SNAPREF, startNode } from "../measure.ts";
import { type Change, changedShop, type Edit } from "./changed-shop.ts";
import { HELD_OUT, KNOWN, type Subject } from "./subjects.ts";

const SEED = process.env.SNAPREF_BENCH_SEED ?? "1";
const MOVES: Edit[] = ["wrap", "move"];
const HARMS: Edit[] = ["remove", "swap", "break"];

const has = ({ edits }: Change, some: Edit[]): boolean => edits.some((edit) => some.includes(edit));

/** Six changes of each subject: two renames, a move, a removal, a look-alike, and a rename that also breaks it. */
function changesOf(subject: Subject, withRename: Edit[]): Change[] {
  const shuffled = <T>(items: T[]): T[] =>
    items.toSorted((a, b) => hashOf([SEED, subject.css, a]).localeCompare(hashOf([SEED, subject.css, b])));
  const [[one = "", other = ""], [lookAlike = ""]] = [shuffled(subject.renames), shuffled(subject.lookAlikes)];
  const changes: [Edit[], string][] = [
    [["rename"], one],
    [["rename", ...shuffled(withRename).slice(0, 1)], other],
    [[subject.moveTo ? "move" : "wrap"], ""],
    [["remove"], ""],
    [["swap"], lookAlike],
    [["rename", "break"], one],
  ];
  return changes.map(([edits, name]) => ({ subject, edits, name }));
}

async function startShop(): Promise<{ port: number; stop: () => void }> {
  const probe = net.createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  process.env.SHOP_PORT = String(port);
  const { child, done } = startNode(["examples/shop/server.js"], PACKAGE_ROOT);
  await Promise.race([once(child.stdout, "data"), done]);
  return { port, stop: () => void (done.catch(() => {}), child.kill()) };
}

/** Each change has its own copy of the playbook and its fragments, so that no repair helps another. */
function copyPlaybook(change: Change, folder: string): void {
  const { playbook, targets } = change.subject;
  for (const name of [playbook, "_steps", "_data"])
    cpSync(path.join(PACKAGE_ROOT, "playbooks", name), path.join(folder, name), { recursive: true });
  if (!has(change, MOVES) || change.edits.includes("rename")) return;
  for (const file of [playbook, "_steps/fill-checkout.yaml"].map((name) => path.join(folder, name)))
    writeFileSync(file, readFileSync(file, "utf8").replaceAll(...targets));
}

function projectFor(changes: Change[], origins: string[]): string {
  const login = (role: string): object => ({
    playbook: path.join(PACKAGE_ROOT, `playbooks/_logins/${role}.yaml`),
    maxAge: "1h",
  });
  const config = {
    ready: "html:not([data-hydrating])",
    vars: { password: "oolong-at-noon" },
    targets: { teas: { role: "listitem", within: 'list "Teas"' } },
    logins: { customer: login("customer"), editor: login("editor") },
    timeouts: { step: "3s" },
    trace: false,
    projects: origins.map((baseUrl, index) => ({ name: `change-${index}`, baseUrl, paths: `playbooks/${index}` })),
  };
  const folder = scratch({ "snapref.config.mjs": `export default ${JSON.stringify(config)};` });
  changes.forEach((change, index) => copyPlaybook(change, path.join(folder, "playbooks", String(index))));
  return folder;
}

/** What a command that exits with 1 printed as JSON. */
async function failing<Result>(args: string[], folder: string): Promise<Result> {
  const { child, done } = startNode([SNAPREF, ...args, "--json"], folder);
  let json = "";
  child.stdout.on("data", (data: Buffer) => (json += data.toString()));
  await done.catch(() => {});
  return JSON.parse(json) as Result;
}

async function measure(title: string, changes: Change[]): Promise<Figure[]> {
  // The logins that it saves must not land among the user's own.
  process.env.SNAPREF_CHROME = (await resolveRuntime({})).path;
  process.env.SNAPREF_HOME = scratch();
  const { port, stop } = await startShop();
  try {
    const shops = await Promise.all(changes.map((change) => changedShop(port, change)));
    const folder = projectFor(
      changes,
      shops.map(({ origin }) => origin),
    );
    await runNode([SNAPREF, "run", "--retries", "1"], folder);
    for (const shop of shops) shop.isChanged = true;
    const report = await failing<Report>(["run"], folder);
    for (const shop of shops) shop.touches = 0;
    const fixed = await failing<FixResult>(["fix", "--apply"], folder);
    const touches = shops.map((shop) => shop.touches);
    const after = await failing<Report>(["run", "--timeout-scale", "2", ...repairedPaths(fixed)], folder);
    const outcomes = changes.map((change, index) => {
      const isOwn = (id: string): boolean => id.endsWith(`@change-${index}`);
      const passes = ({ tests }: Report): boolean => tests.some(({ id, status }) => isOwn(id) && status === "passed");
      const isWritten = fixed.repairs.some(({ tests }) => tests.some(isOwn));
      const left = fixed.remaining.find(({ test }) => isOwn(test));
      const isReached = Boolean(touches[index]) || change.subject.css.includes("data-testid");
      const isTried = isWritten || Boolean(left?.tried.length) || Boolean(touches[index]);
      return {
        change,
        failed: !passes(report),
        repaired: isWritten && isReached && passes(after),
        wrong: has(change, ["remove", "swap"]) ? isTried : isWritten && (has(change, HARMS) || !isReached),
        why: left?.error?.meant?.doubt ?? left?.error?.hint ?? left?.why,
      };
    });
    const counted = outcomes.filter(({ failed }) => failed);
    const [harmless, harmful] = [false, true].map((isHarm) =>
      counted.filter(({ change }) => has(change, HARMS) === isHarm),
    );
    const [missed, wrong] = [harmless?.filter(({ repaired }) => !repaired) ?? [], counted.filter((each) => each.wrong)];
    for (const { change, why } of [...missed, ...wrong])
      console.log(`  ${change.subject.targets[0]}, ${change.edits.join(" and ")} ${change.name}: ${why ?? "written"}`);
    const all = harmless?.length ?? 0;
    return [
      {
        name: `repair, ${title}: renames and moves repaired`,
        result: `${all - missed.length} of ${all} (${outcomes.length - counted.length} more changes broke no test)`,
        holds: all - missed.length >= all * 0.85,
      },
      {
        name: `repair, ${title}: wrong repairs`,
        result: `${wrong.length}, with ${harmful?.length} removals, look-alikes and broken controls`,
        holds: wrong.length === 0,
      },
    ];
  } finally {
    stop();
  }
}

const repairedPaths = ({ repairs }: FixResult): string[] => [...new Set(repairs.flatMap(({ tests }) => tests))];

export const repair = (): Promise<Figure[]> =>
  measure(
    "known",
    KNOWN.flatMap((subject) => changesOf(subject, [])),
  );

/** Other elements, and renames that come with a new look or a new wrapper. */
export const repairHeldOut = (): Promise<Figure[]> =>
  measure(
    "held out",
    HELD_OUT.flatMap((subject) => changesOf(subject, ["restyle", "wrap"])),
  );
