// What workers that adapt gain over a fixed two per core, on a suite that mostly waits for its server.
import { workerRange } from "../runner/pool/capacity.ts";
import { type Figure, medianOf, runNode, scratch, SNAPREF, timed } from "./measure.ts";
import { serveFiles } from "./site.ts";

const ANSWER_MS = 1000;
const WANTED_GAIN = 1.5;

const PAGE = `<!doctype html><title>Orders</title><button onclick="fetch('/').then(() => this.after('Ordered'))">Order</button>`;
const PLAYBOOK = `steps:\n  - navigate: /\n  - click: button "Order"\n  - wait_text: Ordered\n`;

export async function workers(): Promise<Figure[]> {
  const { usual } = workerRange();
  const [origin, folder] = [await serveFiles({ "/": PAGE }, ANSWER_MS), scratch({ "playbooks/order.yaml": PLAYBOOK })];
  const command = [SNAPREF, "run", "--base-url", origin, "--repeat", String(usual * 10)];
  const time = (...flags: string[]): Promise<number> =>
    medianOf(3, () => timed(() => runNode([...command, ...flags], folder)));
  const [fixed, adaptive] = [await time("--workers", String(usual)), await time()];
  const result = `${(adaptive / 1000).toFixed(2)} s, with --workers ${usual} ${(fixed / 1000).toFixed(2)} s: ${(fixed / adaptive).toFixed(1)}x`;
  return [{ name: `${usual * 10} tests that wait for a slow server`, result, holds: fixed / adaptive >= WANTED_GAIN }];
}
