// Tells the main thread of the steps that end. Waking it for each one costs about as much as a call to the page.
import type { Observer } from "../../dsl/index.ts";
import type { FromWorker, ReportedStep } from "../pool/protocol.ts";

const GATHER_MS = 100;

export class StepReports {
  readonly #send: (message: FromWorker) => void;
  readonly #gathered: ReportedStep[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(send: (message: FromWorker) => void) {
    this.#send = send;
  }

  /** Follows the job with this id. With `atOnce`, each of its steps is sent as it ends. */
  observer(id: number, atOnce: boolean): Observer {
    return {
      afterStep: ({ result: { captured: _captured, assert: _assert, also_matched: _matched, ...step } }) => {
        this.#gathered.push({ id, step });
        if (atOnce) this.flush();
        else this.#timer ??= setTimeout(() => this.flush(), GATHER_MS);
      },
    };
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#gathered.length > 0) this.#send({ type: "steps", steps: this.#gathered.splice(0) });
  }
}
