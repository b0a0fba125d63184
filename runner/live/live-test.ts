// The worker's end of a test that a person follows: it tells what happens, and takes commands while the test is paused.
import { BroadcastChannel } from "node:worker_threads";
import { Queue, SnaprefError } from "../../base/index.ts";
import type { BrowserContext } from "../../browser/index.ts";
import { type Call, maskError, type Observer, type Outcome, type ReadyStep, stepTitle } from "../../dsl/index.ts";
import { textsEnteredBy } from "../repair/step-targets.ts";
import { failedStep } from "./failed-step.ts";
import { LiveView } from "./live-view.ts";
import type { FromTest, ToTest } from "./messages.ts";
import { Takeover } from "./takeover.ts";

export class LiveTest implements Observer {
  readonly #channel: BroadcastChannel;
  readonly #commands = new Queue();
  #test: { call: Call; view: LiveView } | undefined;
  #takeover: Takeover | undefined;
  #wantsFilm = false;
  /** A film that began in the middle of this step might not conceal what it types. */
  #isTyping = false;
  #isClosed = false;

  constructor(channel: string) {
    this.#channel = new BroadcastChannel(channel);
    this.#channel.onmessage = ({ data }) => void this.#answer(data as ToTest);
  }

  readonly #tell = (message: FromTest): void => (this.#isClosed ? undefined : this.#channel.postMessage(message));

  beforePlaybook(call: Call): void {
    this.#test = { call, view: new LiveView(call.session, this.#tell, () => this.#takeover?.state ?? {}) };
    this.#test.view.publish();
  }

  contextOpened(context: BrowserContext): void {
    void this.#follow(context);
  }

  async beforeStep(ready: ReadyStep, call: Call): Promise<void> {
    // Teardown follows a pause that was ended.
    await this.#giveBack();
    if (!this.#test || call.inner) return;
    const { step, verb, fields, user } = ready;
    const begun = { verb: verb.name, title: stepTitle(verb, step, fields), position: step.position };
    const { index, title, position } = call.log.preview({ ...begun, ok: true, duration_ms: 0 });
    this.#tell({ type: "began", step: { index, title, position } });
    this.#test.view.user = user;
    await this.#refresh();
    this.#isTyping = textsEnteredBy(ready).length > 0;
  }

  async afterStep(outcome: Outcome, call: Call): Promise<void> {
    if (call.inner) return;
    this.#isTyping = false;
    if (outcome.error && !outcome.result.inner) this.#tell({ type: "failed", step: await failedStep(outcome, call) });
    void this.#refresh();
  }

  async afterPlaybook(): Promise<void> {
    this.#wantsFilm = false;
    await this.#giveBack();
    await this.#test?.view.film(false);
  }

  paused(): void {
    if (!this.#test) return;
    this.#takeover ??= new Takeover(this.#test.call, this.#test.view, this.#tell);
    void this.#refresh();
  }

  async resuming<T>(work: () => Promise<T>): Promise<T> {
    await this.#giveBack();
    return work().catch((refusal: unknown) => {
      this.paused();
      throw refusal;
    });
  }

  close(): void {
    this.#isClosed = true;
    this.#channel.close();
  }

  async #giveBack(): Promise<void> {
    const takeover = this.#takeover;
    if (!takeover) return;
    await this.#commands.inTurn(() => {
      this.#takeover = undefined;
      return takeover.end();
    });
  }

  async #follow({ changes }: BrowserContext): Promise<void> {
    for (await changes.next(); !this.#isClosed; await changes.next()) {
      this.#takeover?.followNewTabs();
      void this.#refresh();
    }
  }

  async #refresh(): Promise<void> {
    const view = this.#test?.view;
    view?.publish();
    if (!this.#isTyping) await view?.film(this.#wantsFilm);
    if (this.#takeover) await view?.measure().then(() => view.publish());
  }

  async #answer({ id, command, request }: ToTest): Promise<void> {
    try {
      this.#tell({ type: "answer", id, result: await this.#do({ id, command, request }) });
    } catch (thrown) {
      const [error, redactor] = [SnaprefError.from(thrown).toData(), this.#test?.call.session.redactor];
      this.#tell({ type: "answer", id, error: redactor ? maskError(error, redactor) : error });
    }
    void this.#refresh();
  }

  async #do({ command, request }: ToTest): Promise<unknown> {
    if (command === "film") return void (this.#wantsFilm = (request as { on: boolean }).on);
    const work = async (): Promise<unknown> => {
      if (this.#takeover) return this.#takeover.commands[command](request as never);
      throw new SnaprefError("usage", "the test is running", { hint: "its page takes input only while it is paused" });
    };
    // The command that opened a dialog may be waiting for its answer.
    return command === "answerDialog" ? work() : this.#commands.inTurn(work);
  }
}
