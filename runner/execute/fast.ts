// Which attempts run under `--fast`, and what is said about that.
import { allSteps, type AttemptResult } from "../../dsl/index.ts";
import type { Project } from "../../project/index.ts";
import { passedOnlyWithoutFast } from "../../reporters/index.ts";
import type { Test } from "../plan/suite.ts";
import type { Job } from "../pool/protocol.ts";

const ONLY_WITHOUT =
  "it failed with --fast and passed without: look for a step that needs an animation to take time, such as a toast's countdown";
const FAILED_WITH = "it ran with --fast, which finishes CSS animations at once; --no-fast tries it without";
/** A few contexts that were not kept cost little, and are not worth a line. */
const NOTABLE_SHARE = 0.25;

/** Coverage must see each function compiled, and whoever holds a paused test may do anything to its context. */
export function fastOrder(project: Project, attemptNumber: number, { coverage, pause }: Job): Job["fast"] {
  return project.fast && attemptNumber === 1 ? { reuses: !coverage && !pause } : undefined;
}

/** Tests that begin at one page mostly load the same scripts, which a kept renderer compiles only once. */
export function firstPageOf({ project, playbook }: Test): string | undefined {
  const url = project.fast && allSteps(playbook?.steps ?? []).find(({ verb }) => verb === "navigate")?.fields.url;
  return typeof url === "string" ? url.replace(/[?#].*/s, "") : undefined;
}

export class FastTally {
  #passed = 0;
  readonly #reasons = new Map<string, number>();

  /** Takes a finished test's attempts, and adds a notice to those that `--fast` may explain. */
  note(attempts: AttemptResult[]): void {
    const [first] = attempts;
    if (!first?.fast) return;
    const { not_kept: reason } = first.fast;
    if (first.ok) this.#passed++;
    if (reason) this.#reasons.set(reason, (this.#reasons.get(reason) ?? 0) + 1);
    const failedAlone = attempts.length === 1 && !first.ok;
    const notice = passedOnlyWithoutFast(attempts) ? ONLY_WITHOUT : failedAlone ? FAILED_WITH : undefined;
    if (notice) for (const attempt of attempts) attempt.notices = [...(attempt.notices ?? []), notice];
  }

  get notices(): string[] {
    const lost = [...this.#reasons.values()].reduce((sum, times) => sum + times, 0);
    const [commonest] = [...this.#reasons].sort(([, one], [, other]) => other - one);
    if (!commonest || lost < this.#passed * NOTABLE_SHARE) return [];
    const because = this.#reasons.size > 1 ? "most often because" : "because";
    return [
      `--fast could not reuse the context of ${lost} of ${this.#passed} passed tests, ${because} ${commonest[0]}`,
    ];
  }
}
