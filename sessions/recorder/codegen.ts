// `snapref codegen`: records in a window of its own until that is closed.
import { existsSync } from "node:fs";
import path from "node:path";
import { Deadline, hashOf, quote, shownPath, SnaprefError, unusedPath } from "../../base/index.ts";
import { type Call, loadPlaybookFile, type Playbook } from "../../dsl/index.ts";
import { createRegistry, type Project, unknownLogin } from "../../project/index.ts";
import type { JournalData } from "../export/journal.ts";
import { stepText } from "../export/playbook-text.ts";
import { RecordedFile } from "./recorded-file.ts";
import { Recorder } from "./recorder.ts";
import { afterSteps } from "./stage.ts";

export interface CodegenOrder {
  project: Project;
  file: string;
  /** A line of the entry of `tests` to add to. */
  line?: number;
  append: boolean;
  url?: string;
  name?: string;
  login?: string;
  /** Ends the recording. */
  signal: AbortSignal;
}

export interface CodegenEvents {
  /** The playbook can be recorded to, and nothing has been started yet. It may throw. */
  starting(hasSteps: boolean): void;
  ready(): void;
  picked(target: string): void;
  /** The recording goes on. `what` says what follows from it. */
  trouble(error: SnaprefError, what: string): void;
}

export interface Generated {
  /** Absolute. Another file than was asked for, if that could not take the steps. */
  file: string;
  recorded: JournalData;
}

async function playbookToFollow({ project, file, line, login }: CodegenOrder, isNew: boolean): Promise<Playbook> {
  const unknown = login === undefined ? undefined : unknownLogin(project, login);
  if (unknown) throw unknown;
  const nothing = { tags: [], vars: {}, secrets: [], steps: [], teardown: [] };
  if (isNew) return { file, source: "yaml", name: "Recording", hash: hashOf(""), login, ...nothing };
  const { limits, secrets, vars, verbs, cwd } = project;
  const { playbooks, errors } = await loadPlaybookFile(file, { verbs: createRegistry(verbs), limits, secrets, vars });
  const playbook = playbooks.findLast(({ entry, row }) => !row?.index && (!entry || entry.line <= (line ?? Infinity)));
  if (!playbook) throw SnaprefError.fromData(errors[0] ?? { class: "usage", message: `${file} has no test` });
  if (login === undefined || login === playbook.login) return playbook;
  throw new SnaprefError("usage", `${shownPath(cwd, file)} does not start from the login ${quote(login)}`, {
    hint: "leave out --login, or write it in the playbook",
  });
}

/** Resolves when no tab is left, the browser has gone, or the signal comes. */
async function untilEnded({ session }: Call, signal: AbortSignal): Promise<void> {
  const context = await session.browser();
  const waiting = new Deadline(Infinity);
  waiting.endOn(signal, () => new SnaprefError("usage", "interrupted"));
  const closed = context.changes.until(waiting, () => context.pages.every(({ ended }) => ended));
  await Promise.race([closed.catch(() => {}), context.browser.closed]);
}

/** Without a URL, it starts where the playbook's own steps have left the tab, or else at the base URL. */
async function openStart(
  recorder: Recorder,
  { session }: Call,
  current: string,
  url: string | undefined,
): Promise<void> {
  const { baseUrl } = session.settings;
  const wanted = url ?? (current === "about:blank" ? baseUrl : undefined);
  const isThere = wanted !== undefined && URL.canParse(wanted, baseUrl) && new URL(wanted, baseUrl).href === current;
  if (wanted !== undefined && !isThere) await recorder.perform({ navigate: wanted });
}

function saveBeside(file: string, recorded: JournalData, name: string | undefined): string {
  const { dir, name: own, ext } = path.parse(file);
  // A run leaves out files whose names begin with an underscore.
  const spare = unusedPath((number) => path.join(dir, `_${own}.recorded${number > 1 ? `-${number}` : ""}${ext}`));
  try {
    new RecordedFile(spare, { name, append: false }).write(recorded);
    return spare;
  } catch (thrown) {
    const steps = recorded.steps.map((step) => stepText(step)).join("");
    throw SnaprefError.fromData({ ...SnaprefError.from(thrown).toData(), hint: `save the steps yourself:\n${steps}` });
  }
}

export async function codegen(order: CodegenOrder, events: CodegenEvents): Promise<Generated> {
  const { project, file, line, append, name, login, signal } = order;
  const output = new RecordedFile(file, { name, append, line, limits: project.limits });
  const playbook = await playbookToFollow(order, output.isNew);
  const starting = new Deadline(Infinity);
  const started = starting.endOn(signal, () => new SnaprefError("usage", "interrupted"));
  let refusal: SnaprefError | undefined;
  function write(recorded: JournalData): void {
    try {
      output.write({ ...recorded, login });
      refusal = undefined;
    } catch (thrown) {
      const error = SnaprefError.from(thrown);
      if (error.message !== refusal?.message)
        events.trouble(error, "the steps are kept, and written once that is mended");
      refusal = error;
    }
  }

  let generated: Generated = { file, recorded: { steps: [], secrets: [] } };
  events.starting(playbook.steps.length > 0);
  const lateErrors = await afterSteps(playbook, project, starting, async (call) => {
    starting.throwIfEnded();
    const failure = call.log.results().find(({ ok }) => !ok)?.error;
    if (failure)
      events.trouble(SnaprefError.fromData(failure), "the page is not where the playbook's last step would leave it");
    const page = await (await call.session.browser()).page(starting);
    const recorder = await Recorder.start(call.session, {
      toolbar: true,
      onChange: write,
      onLost: (error) => events.trouble(error, "a step may be missing"),
      onPick: (target) => events.picked(target),
    });
    await starting.race(openStart(recorder, call, page.url, order.url));
    started();
    events.ready();
    await untilEnded(call, signal);
    const recorded = await recorder.stop();
    if (recorded.steps.length > 0 || existsSync(file)) write(recorded);
    generated = { recorded, file: refusal ? saveBeside(file, { ...recorded, login }, name) : file };
  });
  for (const error of lateErrors) events.trouble(error, "the teardown did not finish");
  return generated;
}
