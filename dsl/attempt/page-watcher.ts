import path from "node:path";
import { Deadline } from "../../base/time/deadline.ts";
import { messageOf, SnaprefError } from "../../base/errors.ts";
import { shownPath, writeWhole } from "../../base/files/files.ts";
import type { BrowserContext } from "../../browser/model/context.ts";
import type { ConsoleEntry, PageEvidence } from "../../browser/evidence/evidence.ts";
import { maskEvidence, maskText } from "../results/masking.ts";
import type { Playbook } from "../playbook/playbook.ts";
import type { AttemptResult } from "../results/result.ts";
import type { Session } from "../engine/session.ts";
import type { SessionSettings } from "../step/verb.ts";

/** A page that does not answer within this is not waited for. */
const LOOK_MS = 5000;
const MOST_WARNINGS = 20;
const LONGEST_WARNING = 500;

/** Watches the pages of a session while a playbook runs: uncaught errors, pictures, and the evidence of a failure. */
export class Observer {
  /** The user of the latest step, whose page is the one to show. */
  user: string | undefined;
  readonly #session: Session;
  readonly #settings: SessionSettings;
  readonly #pageErrors: Playbook["pageErrors"];
  readonly #seenErrors = new WeakSet<ConsoleEntry>();
  readonly #warnings: string[] = [];
  #failure: { evidence?: PageEvidence; screenshot?: string } | undefined;

  constructor(session: Session, settings: SessionSettings, pageErrors: Playbook["pageErrors"]) {
    this.#session = session;
    this.#settings = settings;
    this.#pageErrors = pageErrors;
    // A named session's earlier errors are not this playbook's.
    this.#takePageErrors();
  }

  /** Under `page_errors: fail`, throws for an uncaught error since the last look. */
  async checkPageErrors(): Promise<void> {
    if (this.#pageErrors !== "fail") return;
    const settling = [...this.#session.contexts.values()].map((context) =>
      Deadline.run(LOOK_MS, "the page", (deadline) => context.settle(deadline)),
    );
    await Promise.allSettled(settling);
    const [first, ...others] = this.#takePageErrors();
    if (first === undefined) return;
    this.#warnings.push(...others);
    throw new SnaprefError("product", first, { hint: "fix the page, or set page_errors: warn" });
  }

  /** Keeps what the page looked like at the first failure. */
  async noteFailure(withPicture: boolean): Promise<void> {
    if (this.#failure) return;
    const screenshot = withPicture ? await this.savePicture("failure.png") : undefined;
    this.#failure = { screenshot, evidence: this.#context()?.evidence() };
  }

  /** The absolute path of a picture of the viewport, if one could be taken. */
  async savePicture(name: string): Promise<string | undefined> {
    const context = this.#context();
    if (!context || context.broken) return undefined;
    const picture = await Deadline.run(LOOK_MS, "the picture", (deadline) => context.picture(deadline)).catch(
      () => undefined,
    );
    if (!picture) return undefined;
    const file = path.join(this.#settings.artifactFolder, name);
    try {
      writeWhole(file, picture);
      return file;
    } catch (error) {
      this.#warnings.push(messageOf(error));
      return undefined;
    }
  }

  /** What was seen, masked by every secret known by now. */
  findings(): Pick<AttemptResult, "warnings" | "evidence" | "failure_screenshot"> {
    const { redactor, contexts } = this.#session;
    const pageErrors = this.#pageErrors === "ignore" ? [] : this.#takePageErrors();
    const all = [
      ...new Set([
        ...[...contexts.values()].flatMap((context) => context.warnings()),
        ...this.#warnings,
        ...pageErrors,
      ]),
    ];
    const warnings = all.slice(0, MOST_WARNINGS).map((warning) => maskText(warning, redactor, LONGEST_WARNING));
    if (all.length > warnings.length) warnings.push(`… and ${all.length - warnings.length} more warnings`);
    const evidence = this.#failure?.evidence ?? this.#context()?.evidence();
    const screenshot = this.#failure?.screenshot;
    return {
      warnings,
      ...(evidence && { evidence: maskEvidence(evidence, redactor) }),
      ...(screenshot && { failure_screenshot: shownPath(this.#settings.outputFolder, screenshot) }),
    };
  }

  #context(): BrowserContext | undefined {
    const { contexts } = this.#session;
    return contexts.get(this.user) ?? [...contexts.values()][0];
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
