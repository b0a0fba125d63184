import { rmSync } from "node:fs";
import path from "node:path";
import { Deadline, messageOf, shownPath, SnaprefError, writeWhole } from "../../base/index.ts";
import type { BrowserContext, ConsoleEntry, PageEvidence } from "../../browser/index.ts";
import type { Call } from "../engine/call.ts";
import type { Observer, Outcome } from "../engine/observer.ts";
import { awaitWork } from "../engine/page-work.ts";
import type { Session } from "../engine/session.ts";
import type { Playbook } from "../playbook/playbook.ts";
import { maskEvidence, maskText } from "../results/masking.ts";
import type { AttemptResult } from "../results/result.ts";

/** A page that does not answer within this is not waited for. */
const LOOK_MS = 5000;
const MOST_WARNINGS = 20;
const LONGEST_WARNING = 500;

/** Watches the pages of a session while a playbook runs: uncaught errors, pictures, and the evidence of a failure. */
export class PageWatcher implements Observer {
  /** The user of the latest step, whose page is the one to show. */
  #user: string | undefined;
  readonly #session: Session;
  readonly #pageErrors: Playbook["pageErrors"];
  readonly #seenErrors = new WeakSet<ConsoleEntry>();
  readonly #warnings: string[] = [];
  #failure: { evidence?: PageEvidence; screenshot?: string } | undefined;

  constructor(session: Session, pageErrors: Playbook["pageErrors"]) {
    this.#session = session;

    this.#pageErrors = pageErrors;
    // A named session's earlier errors are not this playbook's.
    this.#takePageErrors();
  }

  /** Under `page_errors: fail`, throws for an uncaught error since the last look. */
  async checkStep({ teardown, inner }: Call): Promise<void> {
    if (this.#pageErrors !== "fail" || teardown || inner) return;
    const settling = [...this.#session.contexts.values()].map((context) =>
      Deadline.run(LOOK_MS, "the page", (deadline) => context.settle(deadline)),
    );
    await Promise.allSettled(settling);
    const [first, ...others] = this.#takePageErrors();
    if (first === undefined) return;
    this.#warnings.push(...others);
    throw new SnaprefError("product", first, { hint: "fix the page, or set page_errors: warn" });
  }

  /** The last action's work may still throw, and no later step would see it. */
  async checkLateErrors(call: Call, deadline: Deadline): Promise<void> {
    await awaitWork({ call, user: this.#user, deadline }, { forAbsence: true });
    await this.checkStep(call);
  }

  /** Keeps what the page looked like at the first failure, and under `--trace` after each step. */
  async afterStep(outcome: Outcome, { settings, log }: Call): Promise<void> {
    const { result } = outcome;
    // A verb may catch the failure of an inner step.
    if (result.inner) return;
    if ("user" in outcome) this.#user = outcome.user;
    const save = (name: string): Promise<string | undefined> =>
      this.#savePicture(path.join(settings.artifactFolder, name));
    if (!result.ok && !this.#failure) {
      const [screenshot] = await Promise.all([save("failure.png"), this.#readErrors()]);
      this.#failure = { screenshot, evidence: this.#context()?.evidence() };
    }
    const picture =
      settings.trace === true && !result.skipped ? await save(`trace/step-${result.index}.png`) : undefined;
    if (picture) log.attach(result.index, { role: "trace", path: picture });
  }

  /** The test has been resumed, so its next failure is the first. */
  forgetFailure(): void {
    if (this.#failure?.screenshot) rmSync(this.#failure.screenshot, { force: true });
    this.#failure = undefined;
  }

  async #readErrors(): Promise<void> {
    const requests = this.#context()?.requests;
    await Deadline.run(LOOK_MS, "the answers", async (deadline) => requests?.finishReadingBodies(deadline)).catch(
      () => {},
    );
  }

  /** Returns `file`, if a picture of the viewport could be taken. */
  async #savePicture(file: string): Promise<string | undefined> {
    const context = this.#context();
    if (!context || context.broken) return undefined;
    const picture = await Deadline.run(LOOK_MS, "the picture", (deadline) => context.picture(deadline)).catch(
      () => undefined,
    );
    if (!picture) return undefined;

    try {
      writeWhole(file, picture);
      return file;
    } catch (error) {
      this.#warnings.push(messageOf(error));
      return undefined;
    }
  }

  /** What was seen, masked by every secret known by now. */
  findings({ settings }: Call): Pick<AttemptResult, "warnings" | "evidence" | "failure_screenshot"> {
    const { redactor, contexts } = this.#session;
    if (this.#pageErrors !== "ignore") this.#warnings.push(...this.#takePageErrors());
    const all = [...new Set([...[...contexts.values()].flatMap((context) => context.warnings()), ...this.#warnings])];
    const warnings = all.slice(0, MOST_WARNINGS).map((warning) => maskText(warning, redactor, LONGEST_WARNING));
    if (all.length > warnings.length) warnings.push(`… and ${all.length - warnings.length} more warnings`);
    const evidence = this.#failure?.evidence ?? this.#context()?.evidence();
    const screenshot = this.#failure?.screenshot;
    return {
      warnings,
      ...(evidence && { evidence: maskEvidence(evidence, redactor) }),
      ...(screenshot && { failure_screenshot: shownPath(settings.outputFolder, screenshot) }),
    };
  }

  #context(): BrowserContext | undefined {
    const { contexts } = this.#session;
    return contexts.get(this.#user) ?? [...contexts.values()][0];
  }

  #takePageErrors(): string[] {
    const fresh = [...this.#session.contexts.values()]
      .flatMap((context) => context.pageErrors)
      .filter((entry) => !this.#seenErrors.has(entry));
    for (const entry of fresh) this.#seenErrors.add(entry);
    return fresh.map(
      ({ text, url, line }) => `the page threw: ${text}${url && !text.includes(url) ? ` (${url}:${line})` : ""}`,
    );
  }
}
