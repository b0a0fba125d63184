// Keeps the recorder's code running in every document of a context, and calls into it.
import { Deadline, SnaprefError } from "../../base/index.ts";
import type { StartScript } from "../driver/browser.ts";
import type { ElementDriver } from "../driver/tab.ts";
import type { BrowserContext } from "../model/context.ts";
import type { Frame } from "../model/frame.ts";
import { type DurableTarget, ENTRY_NAME } from "../model/page-api.ts";
import { type ElementHandle, injectedSource, type World } from "../model/world.ts";
import { frameTarget, noteWords, provenInTab, showsPartOfSecret } from "./proof.ts";
import {
  type CheckKind,
  type PageStep,
  RECORDING_NAME,
  type RecordingApi,
  type RecordingReport,
  type Seen,
  type ToolbarState,
} from "./recording-api.ts";

/** A page that is busy for longer than this must not hold up the recording. */
const PATIENCE_MS = 3000;
/** A frame that a script fills runs no start script, and its arrival is no event of ours. */
const LOOK_MS = 250;

/** What `work` gives, or undefined if the page has gone, shows a dialog or does not answer. */
export function unlessStuck<T>(work: (deadline: Deadline) => Promise<T>): Promise<T | undefined> {
  return Deadline.run(PATIENCE_MS, "recording", (deadline) => deadline.race(work(deadline))).catch(() => undefined);
}

export class RecordingScript {
  readonly #context: BrowserContext;
  readonly #source: string;
  /** The document that each world was last started in. A popup's first world lives on in its next document. */
  readonly #started = new WeakMap<World, string | undefined>();
  readonly #holders = new WeakMap<Frame, Promise<DurableTarget | undefined>>();
  readonly #proofs = new Map<string, Promise<DurableTarget | undefined>>();
  #toolbar: ToolbarState | undefined;
  #isStopped = false;

  constructor(context: BrowserContext, toolbar: ToolbarState | undefined) {
    const options = { testIdAttribute: context.options.testIdAttribute, toolbar: toolbar !== undefined };
    this.#context = context;
    this.#toolbar = toolbar;
    this.#source = `if (!globalThis.${RECORDING_NAME}) { ${injectedSource("recording")} }
      ${RECORDING_NAME}.start(${JSON.stringify(options)});`;
  }

  async start(onReport: (report: RecordingReport, frame: Frame) => void): Promise<void> {
    const { changes } = this.#context;
    this.#context.onRecorded = (report, frame) =>
      "words" in report ? noteWords(frame, report.words) : onReport(report, frame);
    await Promise.all([
      this.#setScript("recording", { source: this.#source, world: "isolated" }),
      this.#setScript("history", { source: injectedSource("history"), world: "page" }),
    ]);
    await this.#startInNewDocuments();
    void (async () => {
      while (!this.#isStopped) {
        void this.#startInNewDocuments();
        await new Deadline(Infinity).atMost(LOOK_MS, changes.next());
      }
    })();
  }

  /** Resolves once each document has told of the step that was under way. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    await Promise.all([
      this.#setScript("recording", undefined),
      this.#setScript("history", undefined),
      ...this.#frames().map((frame) => this.#call(frame, "stop")),
    ]);
    this.#context.onRecorded = undefined;
  }

  /** Ends the step that is under way in each document but `spared`'s. */
  async interrupt(spared?: Frame): Promise<void> {
    await Promise.all(this.#frames().flatMap((frame) => (frame === spared ? [] : this.#call(frame, "interrupt"))));
  }

  showToolbar(state: ToolbarState): void {
    this.#toolbar = state;
    for (const frame of this.#frames()) void this.#call(frame, "showToolbar", state);
  }

  say(title: string, text: string): void {
    for (const { main } of this.#context.pages) void this.#call(main, "say", title, text);
  }

  async copy(text: string, frame: Frame): Promise<boolean> {
    return (await this.#call(frame, "copy", text)) === "true";
  }

  /** The check arrives as a report, before this resolves. */
  async check(kind: CheckKind, { world, node }: ElementHandle): Promise<void> {
    const source = `function(kind, node) { return ${RECORDING_NAME}.check(kind, ${ENTRY_NAME}.element(node)) }`;
    const refusal = await world.run(source, kind, node);
    if (refusal !== undefined) throw new SnaprefError("usage", refusal);
  }

  watchFiles(input: () => Promise<ElementDriver | undefined>): void {
    void unlessStuck(async () => (await input())?.call(`(input) => ${RECORDING_NAME}.watchFiles(input)`, []));
  }

  /** Where each of the step's files is on this machine, if the browser knows. */
  filePaths({ id, files = [] }: PageStep, frame: Frame): Promise<(string | undefined)[]> {
    const source = `(step, index) => ${RECORDING_NAME}.file(step, index)`;
    const pathOf = async (index: number): Promise<string | undefined> =>
      frame.currentWorld?.driver.filePath?.(source, [id, index]);
    return Promise.all(files.map((_, index) => unlessStuck(() => pathOf(index))));
  }

  /** Whether the field that the step filled waits for keys to be let go, and so would not notice a `fill`. */
  async needsKeys({ id }: PageStep, frame: Frame): Promise<boolean> {
    const types = await unlessStuck(async () => {
      const field = await frame.currentWorld?.driver.element(`(step) => ${RECORDING_NAME}.field(step)`, [id]);
      return field?.listenerTypes?.().finally(() => field.release());
    });
    return types !== undefined && types.includes("keyup") && !types.includes("input");
  }

  /** Call this at once: the page is changing. */
  prove({ id, targets }: Seen, frame: Frame): Promise<DurableTarget | undefined> {
    const proof =
      this.#proofs.get(id) ??
      unlessStuck((deadline) => provenInTab(targets, frame, this.#holderOf(frame), deadline)).then(
        (proven) => proven ?? targets.find(({ query }) => !showsPartOfSecret(query, frame)),
      );
    this.#proofs.set(id, proof);
    return proof;
  }

  /** The frame may be gone by the time that this is needed, so the last answer stands in for a missing one. */
  #holderOf(frame: Frame): Promise<DurableTarget | undefined> | undefined {
    if (!frame.parent) return undefined;
    const earlier = this.#holders.get(frame);
    const holder = unlessStuck((deadline) => frameTarget(frame, deadline)).then((found) => found ?? earlier);
    this.#holders.set(frame, holder);
    return holder;
  }

  #setScript(name: string, script: StartScript | undefined): Promise<unknown> {
    return unlessStuck(() => this.#context.driver.setStartScript(name, script));
  }

  #frames(): Frame[] {
    return this.#context.pages.flatMap((page) => (page.ended ? [] : page.frames.all()));
  }

  async #startInNewDocuments(): Promise<void> {
    if (this.#context.dialogs.current) return;
    const starting = this.#frames().map(async (frame) => {
      const world = frame.currentWorld ?? (frame.pending ? undefined : await unlessStuck(() => frame.world()));
      if (!world || this.#isStopped || (this.#started.has(world) && this.#started.get(world) === frame.documentId))
        return;
      this.#started.set(world, frame.documentId);
      await unlessStuck(() => world.run(`function() { ${this.#source} }`));
      if (this.#toolbar && !this.#isStopped) await this.#call(frame, "showToolbar", this.#toolbar);
      void this.#holderOf(frame);
    });
    await Promise.all(starting);
  }

  #call<Method extends keyof RecordingApi>(
    { currentWorld: world }: Frame,
    method: Method,
    ...args: Parameters<RecordingApi[Method]>
  ): Promise<string | undefined> {
    const source = `(method, args) => globalThis.${RECORDING_NAME}?.[method](...args)`;
    return unlessStuck(async () => world?.run(source, method, args));
  }
}
