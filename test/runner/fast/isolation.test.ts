import fc from "fast-check";
import { expect, test } from "vitest";
import type { Report } from "../../../reporters/index.ts";
import { project, readJson, snapref } from "../../support/cli.ts";
import { FULL, SEED } from "../../support/sample.ts";
import { type Kind, NOT_WIPED, PLACES, serveTraces, WIPED } from "./traces.ts";

const site = await serveTraces();
const [wiped, notWiped] = [WIPED, NOT_WIPED].map((kinds) => Object.keys(kinds)) as [Kind[], Kind[]];

interface Visit {
  place: string;
  leave?: Kind[];
  look?: Kind[];
  removes?: boolean;
}

/** A step whose value is each kind that it found. */
const visit = ({ place, ...order }: Visit, equals: Kind[] = []) => ({
  eval: `visit(${JSON.stringify(place)}, ${JSON.stringify(order)}).then(String)`,
  equals: equals.join(),
  timeout: "30s",
});

/** Runs the playbooks in turn, and gives what became of each one's context. */
async function runInTurn(playbooks: object[], config = {}) {
  const files = playbooks.map((playbook, n) => [`playbooks/${1000 + n}.json`, JSON.stringify(playbook)]);
  const settings = { baseUrl: site.origin, fast: true, workers: 1, waitForWork: false, ...config };
  const cwd = project({
    ...Object.fromEntries(files),
    "snapref.config.mjs": `export default ${JSON.stringify(settings)}`,
  });
  const { code, text } = await snapref(["run"], { cwd });
  expect(code, text).toBe(0);
  const report: Report = readJson(cwd, "snapref-results/report.json");
  return report.tests.map(({ attempts }) => attempts[0]!.fast!);
}

const OPEN = { navigate: "/" };
const lookAt = (place: string) => visit({ place, look: [...wiped, ...notWiped], removes: !place.includes("popup") });

test("each trace is found while it is there, and none in the next test", async () => {
  // Each popup has a sessionStorage of its own.
  const places = PLACES.filter((place) => !place.includes("popup"));
  const leaving = (place: string) => [visit({ place, leave: wiped }), visit({ place, look: wiped }, wiped)];
  const playbooks = places.flatMap((place) => [{ steps: [OPEN, ...leaving(place)] }, { steps: [OPEN, lookAt(place)] }]);
  expect(await runInTurn(playbooks)).toEqual(playbooks.map((_, n) => ({ reused: n > 0 })));
});

test("tests that leave traces of random kinds in random places find none of an earlier test", async () => {
  const visits = fc.record({
    place: fc.constantFrom(...PLACES),
    leave: fc.subarray(wiped, { minLength: 1 }),
  });
  const tests = fc.sample(fc.array(visits, { minLength: 1, maxLength: 2 }), { seed: SEED, numRuns: FULL ? 60 : 8 });
  const playbooks = [...tests, []].map((own, n) => {
    const looks = (tests[n - 1] ?? []).map(({ place }) => lookAt(place));
    // Removing a popup or a frame often costs the context. Left to chance, some seeds would reuse almost none.
    const removes = n % 3 === 2;
    return { steps: [OPEN, ...looks, ...own.map((each) => visit({ ...each, removes }))] };
  });
  const contexts = await runInTurn(playbooks);
  expect(contexts.filter(({ reused }) => reused).length).toBeGreaterThan(tests.length / 3);
});

test("requests to open a database that are still queued when a test ends do not bring it back", async () => {
  const queue = { eval: `for (let n = 0; n < 500; n++) indexedDB.open("a")` };
  const playbooks = [0, 1, 2, 3].map(() => ({ steps: [OPEN, visit({ place: "", look: ["database"] }), queue] }));
  expect((await runInTurn(playbooks)).filter(({ reused }) => reused)).not.toEqual([]);
});

test("a context is not kept after what cannot be wiped", async () => {
  const playbooks = [...notWiped.map((kind) => [kind]), []].map((leave) => ({
    steps: [OPEN, lookAt(""), visit({ place: "", leave })],
  }));
  expect(await runInTurn(playbooks)).toEqual([
    { reused: false, not_kept: "an address held a username or a password" },
    { reused: false, not_kept: "the browser remembers the header accept-ch" },
    { reused: false, not_kept: "a request that can outlive its page had no answer yet" },
    { reused: false, not_kept: "a request that can outlive its page had no answer yet" },
    { reused: false, not_kept: "it had both a web worker and a database, cache or file" },
    { reused: false, not_kept: "a page called fetchLater" },
    { reused: false },
  ]);
});
