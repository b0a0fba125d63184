// A named session from the shell: what one `exec` costs, and how a snapshot's time grows with the page.
import type { Snapshot } from "../browser/reading/snapshot.ts";
import { medianOf, runNode, scratch, SNAPREF, timed, type Figure } from "./measure.ts";

type Exec = (...args: string[]) => Promise<string>;

async function inSession(work: (exec: Exec) => Promise<Figure[]>): Promise<Figure[]> {
  const [name, folder] = [`bench-${process.pid}`, scratch()];
  await runNode([SNAPREF, "open", name], folder);
  try {
    return await work((...args) => runNode([SNAPREF, "exec", name, ...args], folder));
  } finally {
    await runNode([SNAPREF, "close", name, "--purge-profile"], folder);
  }
}

export const exec = (origin: string): Promise<Figure[]> =>
  inSession(async (run) => {
    await run("navigate", origin);
    const ours = await medianOf(11, () => timed(() => run("click", 'link "All"')));
    const bare = await medianOf(11, () => timed(() => runNode(["-e", ""], ".")));
    return [
      {
        name: "`exec click` from the shell",
        result: `${Math.round(ours)} ms, of which starting Node is ${Math.round(bare)} ms`,
      },
    ];
  });

export const snapshot = (origin: string): Promise<Figure[]> =>
  inSession(async (run) => {
    const figures: Figure[] = [];
    for (const controls of [100, 1000, 10_000]) {
      await run("navigate", `${origin}/table/${controls}`);
      const ms = await medianOf(5, async () => {
        const { matched, duration_ms } = JSON.parse(await run("snapshot")) as Snapshot;
        if (matched !== controls) throw new Error(`the snapshot found ${matched} of ${controls} controls`);
        return duration_ms;
      });
      figures.push({ name: `a snapshot of ${controls.toLocaleString("en")} controls`, result: `${ms} ms` });
    }
    return figures;
  });
