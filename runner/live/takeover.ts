// A paused test in a person's hands.
import path from "node:path";
import { Deadline, REDACTED, SnaprefError, withoutUnset } from "../../base/index.ts";
import { type BrowserContext, durableTarget, type Page, pointedAt } from "../../browser/index.ts";
import { type Call, createCall, readStep, runStep, writeTarget } from "../../dsl/index.ts";
import { match, pick } from "./finding.ts";
import type { LiveView } from "./live-view.ts";
import type { Doer, TestCommands, TestNews } from "./messages.ts";
import { PersonInput } from "./person-input.ts";
import type { LiveState } from "./protocol.ts";
import { LiveRecording } from "./recording.ts";

const ANSWER_MS = 10_000;

const withDeadline = <T>(work: (deadline: Deadline) => Promise<T>): Promise<T> =>
  Deadline.run(ANSWER_MS, "the page", (deadline) => deadline.race(work(deadline)));

export class Takeover {
  readonly #call: Call;
  readonly #view: LiveView;
  readonly #tell: (news: TestNews) => void;
  /** The tab that each user's steps were in, to which they go back. */
  readonly #stepTabs: Map<BrowserContext, Page | undefined>;
  readonly #seen: Set<Page>;
  #input: PersonInput | undefined;
  #recording: LiveRecording | undefined;

  readonly commands: Doer<Omit<TestCommands, "film">> = {
    input: (events) => withDeadline(async (deadline) => (await this.#inputNow(deadline)).send(events, deadline)),
    pick: (point) => withDeadline((deadline) => pick(this.#view.page, point, this.#call, deadline)),
    match: (request) => withDeadline((deadline) => match(this.#view.page, request, this.#call, deadline)),
    showTab: ({ id }) => this.#view.show(id),
    go: (request) => this.#perform("url" in request ? { navigate: typedUrl(request.url) } : { verb: request.to }),
    answerDialog: ({ accept, text }) => withDeadline(() => this.#answerDialog(accept, text)),
    chooseFiles: ({ paths }) => {
      const files = paths.map((file) => path.resolve(this.#call.folder, file));
      return withDeadline(async (deadline) => this.#input?.chooseFiles(files, deadline));
    },
    chooseOption: ({ index }) => this.#chooseOption(index),
    addCheck: async ({ kind, at }) => {
      const pointed = await withDeadline((deadline) => pointedAt(this.#view.page, at, deadline));
      if (!pointed) throw new SnaprefError("usage", "there is no element at that place");
      await this.#recorder.check(kind, pointed.element);
    },
    undo: () => this.#recorder.undo(),
    record: async (place) => {
      this.#recording ??= await LiveRecording.start(this.#call, place, (error) => {
        this.#tell({ type: "written", error });
        this.#view.publish();
      });
    },
    endRecording: async () => {
      const recording = this.#recording;
      this.#recording = undefined;
      return (await recording?.end()) ?? [];
    },
  };

  constructor(call: Call, view: LiveView, tell: (news: TestNews) => void) {
    const contexts = [...call.session.contexts.values()];
    this.#call = call;
    this.#view = view;
    this.#tell = tell;
    this.#stepTabs = new Map(contexts.map((context) => [context, context.currentPage]));
    this.#seen = new Set(contexts.flatMap(({ pages }) => pages));
  }

  get state(): Partial<LiveState> {
    const { context } = this.#view;
    const { chooser, list } = this.#input && this.#input.page === context?.currentPage ? this.#input : {};
    const options = list?.options.map(({ label, selected, disabled }) => ({
      label: context?.show(label) ?? "",
      selected,
      disabled,
    }));
    return {
      chooser: chooser && { multiple: chooser.multiple },
      list: list && options && { box: list.box, options },
      recorded: this.#recording?.steps,
    };
  }

  /** A tab that the page opens comes to the front, as in a browser. */
  followNewTabs(): void {
    for (const page of this.#view.context?.pages.filter((open) => !this.#seen.has(open)) ?? []) {
      this.#seen.add(page);
      void page.prepared.then(() => {
        if (!this.#seen.has(page)) return;
        this.#view.show(page.id);
        page.context.changes.notify();
      });
    }
  }

  /** Gives the test back to its steps. */
  async end(): Promise<void> {
    this.#seen.clear();
    await this.#recording?.end().catch(() => {});
    await withDeadline(async (deadline) => this.#input?.end(deadline)).catch(() => {});
    for (const [context, page] of this.#stepTabs)
      if (page && !page.isClosed && page !== context.currentPage) context.select(page);
  }

  get #recorder(): LiveRecording["recorder"] {
    if (this.#recording) return this.#recording.recorder;
    throw new SnaprefError("usage", "nothing is being recorded");
  }

  async #inputNow(deadline: Deadline): Promise<PersonInput> {
    const { page } = this.#view;
    if (this.#input?.page === page) return this.#input;
    await this.#input?.end(deadline).catch(() => {});
    await page.drawWhole();
    return (this.#input = new PersonInput(page));
  }

  async #answerDialog(accept: boolean, text: string | undefined): Promise<void> {
    const { context } = this.#view;
    const dialog = context?.dialogs.current;
    // The person saw the default masked, and has left it so.
    if (dialog) await context.dialogs.answer(dialog, accept, text?.includes(REDACTED) ? undefined : text);
  }

  async #chooseOption(index: number | undefined): Promise<void> {
    const list = this.#input?.list;
    if (this.#input) this.#input.list = undefined;
    const option = index === undefined ? undefined : list?.options[index];
    if (!list || !option) return;
    const found = await withDeadline((deadline) => durableTarget(list.element, deadline));
    if (!found) throw new SnaprefError("product", "that list is no longer on the page");
    const hasTwin = list.options.some((other) => other !== option && other.label === option.label);
    const choice = hasTwin || option.label.trim() === "" ? { value: option.value } : { option: option.label };
    await this.#perform({ select: writeTarget(found.query), ...choice });
  }

  /** Runs a step that is no part of the test. */
  async #perform(written: Record<string, unknown>): Promise<void> {
    if (this.#recording) return this.#recording.recorder.perform(withoutUnset({ ...written, as: this.#view.user }));
    const { session, parent, policy, folder } = this.#call;
    const call = createCall(session, { parent, policy, folder, user: this.#view.user });
    const { error } = await runStep(readStep(written, session.verbs), call);
    if (error) throw error;
  }
}

function typedUrl(typed: string): string {
  if (!typed.includes(REDACTED)) return typed.trim();
  throw new SnaprefError("usage", "a part of this address is masked", { hint: "reload the page, or type that part" });
}
