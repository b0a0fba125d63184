// Gets a session to where a recording begins, just as a run would: the servers, the config's setup, the logins, and the
// steps that the playbook already has.
import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { Deadline, SnaprefError } from "../../base/index.ts";
import { type Page, unlessStuck } from "../../browser/index.ts";
import type { Call, Observer, Playbook } from "../../dsl/index.ts";
import {
  Application,
  attemptPlaybook,
  BrowserSource,
  createRegistry,
  Logins,
  type Project,
  RunHooks,
  type RunSidePlaybook,
} from "../../project/index.ts";

const FIRST_TAB_MS = 60_000;

const fit = (page: Page): Promise<(() => Promise<unknown>) | undefined> =>
  unlessStuck(() => page.prepared.then(() => page.driver.fitWindow?.()));

/** The window is measured while its first tab is empty, so that no page sees its size change. */
const SIZES_WINDOW: Observer = {
  async contextOpened(context) {
    const unfit = await fit(
      await Deadline.run(FIRST_TAB_MS, "opening the first tab", (deadline) => context.page(deadline)),
    );
    await unfit?.();
  },
};

/** Keeps each tab's whole viewport in sight while a person has the window. */
async function inSight(call: Call, use: (call: Call) => Promise<void>): Promise<void> {
  const context = await call.session.browser(undefined, call.observers);
  let fitted: ReturnType<typeof fit>[] | undefined = [];
  context.onPage((page) => void fitted?.push(fit(page)));
  try {
    await use(call);
  } finally {
    const all = fitted;
    fitted = undefined;
    await Promise.all(all.map((one) => unlessStuck(async () => (await one)?.())));
  }
}

/**
 * Runs the playbook in a window, and calls `use` before its teardown, whether its steps passed or not. Gives what went
 * wrong after that.
 */
export async function afterSteps(
  playbook: Playbook,
  project: Project,
  starting: Deadline,
  use: (call: Call) => Promise<void>,
): Promise<SnaprefError[]> {
  const [application, verbs] = [new Application(project), createRegistry(project.verbs)];
  const files = mkdtempSync(path.join(os.tmpdir(), "snapref-codegen-"));
  const sources: BrowserSource[] = [];
  try {
    await application.start(starting);
    const { origins } = application.setup(files);
    // The config's choice is for runs, and this one has no window.
    const runtime = project.runtime === "headless-shell" ? project.given.runtime : project.runtime;
    const unseen = BrowserSource.of({ ...project, headful: false }, { origins });
    const seen = BrowserSource.of({ ...project, runtime, headful: true }, { origins });
    sources.push(unseen, seen);
    // A browser that cannot be had is reported before the setup has made anything.
    await starting.race(seen.link());
    const runSide =
      (parent: Deadline): RunSidePlaybook =>
      (side, extras) =>
        attemptPlaybook(
          { playbook: side, setup: { ...application.setup(project.output), trace: false }, ...extras },
          { parent, verbs, browsers: unseen },
        );
    const hooks = new RunHooks(application, runSide);
    try {
      if (!(await hooks.setUp(starting))) throw hooks.errors[0] ?? starting.reason;
      const logins = await new Logins(application).of(playbook, { run: runSide(starting) });
      const setup = { ...application.setup(files), trace: false };
      const errors = await runUpTo(
        use,
        { playbook, setup, ...logins },
        { parent: starting, verbs, browsers: seen, observers: [SIZES_WINDOW] },
      );
      hooks.errors.push(...errors);
    } finally {
      await hooks.tearDown();
    }
    return hooks.errors;
  } finally {
    await Promise.all([application.close(), ...sources.map((source) => source.close())]);
    rmSync(files, { recursive: true, force: true });
  }
}

async function runUpTo(
  use: (call: Call) => Promise<void>,
  ...[order, parts]: Parameters<typeof attemptPlaybook>
): Promise<SnaprefError[]> {
  let used: Promise<void> | undefined;
  let stepsBefore = 0;
  async function hold({ call }: { call: Call }): Promise<void> {
    stepsBefore = call.log.length;
    // Its error waits until the teardown has run.
    await (used = inSight(call, use)).catch(() => {});
  }
  const { attempt } = await attemptPlaybook(order, {
    ...parts,
    pausingOf: () => ({ onFailure: true, atEnd: true, hold }),
  });
  const errors = attempt.steps.slice(stepsBefore).flatMap(({ error }) => (error ? SnaprefError.fromData(error) : []));
  if (!used) throw errors[0];
  await used;
  return errors;
}
