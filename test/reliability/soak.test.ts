import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ownerOf, ownerState, type Owner } from "../../base/process/owner.ts";
import { project, readJson, readReceipts, startSnapref } from "../support/cli.ts";
import { descendants, kill, listProcesses } from "../support/processes.ts";
import { FULL } from "../support/sample.ts";
import { serve } from "../support/site.ts";

const PLAYBOOKS = FULL ? 2000 : 24;
/** Kills follow the run's progress, not the clock, so a slow machine gets as many: one every few seconds. */
const PAGES_PER_KILL = FULL ? 25 : 5;
const WORKERS = 4;
/** In turn. The browser's own process has no type. */
const VICTIMS = [/^(?!.*--type=).*--remote-debugging-/, /--type=renderer/, /--type=/];

const isSabotaged = (number: number) => number % 8 === 7;
// No assertion follows the click, so a pass rests on the steps having been done.
const playbook = (number: number) => `steps:
  - {navigate: "/?${number}${isSabotaged(number) ? "&disabled" : ""}", timeout: 10s}
  - {fill: label "Order", text: order ${number}}
  - {click: button "Send"${isSabotaged(number) ? ", timeout: 200ms" : ""}}
`;
// The page repeats its report, which is lost when the process that is killed is the network's.
const FORM = `<label>Order <input id=order></label><button id=send onclick="report(clicks++ ? 'again' : order.value)">Send</button>
  <script>send.disabled = location.search.includes("disabled"); let clicks = 0;
  function report(what) { for (let tries = 0; tries < 50; tries++) try { return saw(what); } catch {} }</script>`;

test(
  "a run whose browser processes keep being killed ends with every result true",
  { timeout: 3_600_000 },
  async () => {
    const numbers = Array.from({ length: PLAYBOOKS }, (_, number) => number);
    const cwd = project(Object.fromEntries(numbers.map((number) => [`playbooks/${number}.yaml`, playbook(number)])));
    const temporary = project();
    const started = new Map<number, Owner>();
    let [pages, kills] = [0, 0];
    function killOne() {
      const own = descendants(run.child.pid!);
      for (const { pid } of own) started.set(pid, ownerOf(pid));
      const victims = own.filter(({ command }) => VICTIMS[(pages / PAGES_PER_KILL) % VICTIMS.length]!.test(command));
      if (victims.length > 0 && kill(victims[(pages % 7) % victims.length]!.pid)) kills++;
    }
    const site = await serve({
      "/": ({ html }) => {
        html(FORM);
        if (++pages % PAGES_PER_KILL === 0) killOne();
      },
    });
    const args = ["run", "--workers", String(WORKERS), "--base-url", site.origin, "--reporter", "junit"];
    const run = startSnapref(args, { cwd, env: { TMPDIR: temporary } });
    onTestFinished(() => void run.child.kill("SIGKILL"));
    const { code, text } = await run.done;

    const output = path.join(cwd, "snapref-results");
    const receipts = readReceipts(output);
    const passed = receipts.filter(({ ok }) => ok).map(({ plan }) => Number(plan));
    const failures = receipts.filter(({ ok }) => !ok).map(({ plan, steps }) => ({ plan, ...steps.at(-1) }));
    const lost = failures.filter(({ plan }) => !isSabotaged(Number(plan)));
    if (FULL) console.log({ kills, passed: passed.length, lost: lost.length });

    expect(code, text.slice(-2000)).toBe(1);
    expect(receipts.map(({ plan }) => Number(plan)).sort((a, b) => a - b)).toEqual(numbers);
    expect(readJson(output, "report.json").tests).toHaveLength(PLAYBOOKS);
    expect(fs.readFileSync(path.join(output, "junit.xml"), "utf8").match(/<testcase /g)).toHaveLength(PLAYBOOKS);
    expect(passed.filter((number) => !site.seen.includes(`order ${number}`))).toEqual([]);
    expect(site.seen).not.toContain("again");
    expect(failures.filter((step) => step.ok || step.error_class === "internal")).toEqual([]);
    expect(kills).toBeGreaterThan(PLAYBOOKS / PAGES_PER_KILL / 3);
    expect(lost.length).toBeLessThanOrEqual(kills * WORKERS);

    const left = () => [
      ...[...started.values()].filter((owner) => ownerState(owner) === "running"),
      ...listProcesses().filter(({ command }) => command.includes(temporary)),
    ];
    await expect.poll(left, { timeout: 30_000 }).toEqual([]);
    expect(fs.readdirSync(temporary).filter((name) => name.startsWith("snapref"))).toEqual([]);
  },
);

test.runIf(process.platform === "linux")("a browser that can start no more pages is replaced", async () => {
  let pages = 0;
  const site = await serve({
    "/": ({ html }) => {
      const own = ++pages === 1 ? descendants(run.child.pid!) : [];
      for (const { pid, command } of own) if (/--type=(zygote|renderer)/.test(command)) kill(pid);
      html("");
    },
  });
  const cwd = project({ "playbooks/a.yaml": "steps:\n  - { navigate: /, timeout: 8s }\n" });
  const run = startSnapref(["run", "--workers", "1", "--repeat", "4", "--base-url", site.origin], { cwd });
  const { text } = await run.done;
  expect(readJson(cwd, "snapref-results/report.json").counts, text).toMatchObject({ failed: 1, passed: 3 });
});
