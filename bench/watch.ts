// From saving a one-page playbook to reading its result, in watch mode.
import { writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { medianOf, scratch, SNAPREF, startNode, timed, type Figure } from "./measure.ts";

const TARGET_MS = 500;
/** A person does not save again the moment a result shows. */
const THINK_MS = 700;

export async function watch(origin: string): Promise<Figure[]> {
  const playbook = (name: string): string =>
    `name: ${name}\nsteps:\n  - navigate: /\n  - assert_text: status\n    equals: 0 open\n`;
  const folder = scratch({ "playbooks/one.yaml": playbook("first") });
  const { child, done } = startNode([SNAPREF, "watch", "--base-url", origin], folder);
  const passed = (name: string): Promise<unknown> =>
    Promise.race([
      done,
      new Promise<void>((resolve) =>
        child.stdout.on("data", (data: Buffer) => data.includes(`✓ ${name}`) && resolve()),
      ),
    ]);
  await passed("first");
  const ms = await medianOf(7, async (round) => {
    await pause(THINK_MS);
    return timed(() => {
      writeFileSync(path.join(folder, "playbooks/one.yaml"), playbook(`edit-${round}`));
      return passed(`edit-${round}`);
    });
  });
  child.kill("SIGINT");
  await done.catch(() => {});
  return [{ name: "watch mode, from save to result", result: `${Math.round(ms)} ms`, holds: ms < TARGET_MS }];
}
